"""Questions about causes: interventions, adjustment, identification and counterfactuals."""
