"""Interventions, adjustment, identification and counterfactuals."""
