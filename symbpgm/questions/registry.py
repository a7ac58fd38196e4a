"""Every kind of question. Of the kinds that share a name, the first that applies to the model is the one asked."""

import functools
import pkgutil
from typing import TypeVar

from symbpgm.questions.question import Question

Q = TypeVar("Q", bound=type[Question])

# Each kind with its names. Its module is imported when one of them is asked for, which keeps the command quick to start.
_BUILT_IN = {
    "decisions.chances.ChanceUnderDecisions": "P p Pr",
    "causal.intervention.Intervention": "P p Pr",
    "bayes.predictive.MarginalLikelihood": "P p Pr",
    "bayes.summaries.PosteriorMoment": "expectation E variance",
    "gaussian.kalman.KalmanBelief": "filter predict smooth posterior",
    "gaussian.conditioning.GaussianPosterior": "posterior",
    "gaussian.conditioning.GaussianMoment": "variance covariance expectation E",
    "gaussian.precision.GaussianIndependence": "independent",
    "gaussian.precision.GaussianMeanField": "mean_field",
    "bayes.posterior.Posterior": "posterior",
    "bayes.predictive.Predictive": "predictive",
    "bayes.estimates.Mode": "mode",
    "bayes.estimates.MaximumLikelihood": "mle MLE",
    "bayes.divergence.Divergence": "kl KL",
    "bayes.mixture.MixtureEm": "em",
    "continuous.densities.Density": "P p Pr density",
    "continuous.densities.ContinuousPartition": "Z",
    "continuous.densities.ContinuousExpectation": "expectation E",
    "discrete.scopes.ProbabilityOnScopes": "P p Pr",
    "discrete.scopes.PartitionOnScopes": "Z",
    "discrete.scopes.MaximumOnScopes": "map mpe MAP MPE",
    "energies.boltzmann.MachinePartition": "Z",
    "energies.boltzmann.Factorial": "factorial",
    "discrete.probability.ProbabilityQuestion": "P p Pr",
    "discrete.partition.Partition": "Z",
    "discrete.maximum.MaximumQuestion": "map mpe MAP MPE",
    "discrete.expectation.ExpectationQuestion": "expectation E",
    "algebra.formula.FormulaQuestion": "formula",
    "algebra.moments.Moment": "variance covariance",
    "algebra.information.Uncertainty": "entropy mutual_information",
    "algebra.solving.SolveFor": "solve_for",
    "algebra.implication.Implication": "holds",
    "algebra.identity.Identity": "holds",
    "discrete.sensitivity.Sensitivity": "sensitivity",
    "discrete.messages.Marginals": "marginals",
    "discrete.messages.Message": "message",
    "discrete.tasks.PointDensity": "density",
    "discrete.tasks.Impute": "impute",
    "discrete.tasks.Denoise": "denoise",
    "energies.energy.Energy": "energy",
    "energies.energy.FreeEnergy": "free_energy",
    "energies.energy.Gradient": "gradient",
    "temporal.hidden_markov.Belief": "filter predict smooth",
    "temporal.hidden_markov.Likelihood": "likelihood",
    "temporal.hidden_markov.Viterbi": "viterbi",
    "temporal.hidden_markov.Stationary": "stationary",
    "temporal.markov_chains.Irreducible": "irreducible",
    "temporal.markov_chains.Period": "period",
    "temporal.markov_chains.Reversible": "reversible",
    "temporal.markov_chains.HittingTime": "hitting_time",
    "temporal.backward.Backward": "backward",
    "temporal.baum_welch.BaumWelch": "baum_welch",
    "graphs.relatives.RelativesQuestion": "neighbours neighbors parents children ancestors descendants",
    "graphs.relatives.Paths": "paths trails",
    "graphs.relatives.Cycles": "cycles",
    "graphs.relatives.IsDag": "dag acyclic",
    "graphs.relatives.OrderQuestion": "topological_order",
    "graphs.relatives.Cliques": "cliques",
    "graphs.relatives.GraphOfFactors": "graph",
    "graphs.factorization.FactorizationQuestion": "factorization factorisation",
    "graphs.parameters.Parameters": "parameters",
    "graphs.parameters.Cost": "cost",
    "graphs.separated.SeparationQuestion": "separated d_separated d_sep dsep",
    "graphs.shielding.BlanketQuestion": "blanket markov_blanket",
    "graphs.shielding.Separator": "separator minimal_separator smallest_separator",
    "graphs.independence.IndependenceQuestion": "independent",
    "graphs.markov_lists.Independences": "independences independencies",
    "graphs.markov_lists.OrderedMarkov": "ordered_markov",
    "graphs.markov_lists.LocalMarkov": "local_markov",
    "graphs.markov_lists.PairwiseMarkov": "pairwise_markov",
    "graphs.equivalence.Cpdag": "cpdag essential_graph",
    "graphs.equivalence.EquivalenceClass": "equivalence_class",
    "graphs.width.IsPolytree": "polytree",
    "graphs.width.Treewidth": "treewidth",
    "graphs.reduction.ConditionOn": "condition_on",
    "graphs.reduction.SumOut": "sum_out",
    "graphs.reversal.Reverse": "reverse",
    "graphs.story.BuildTheModel": "model",
    "graphs.moralization.ImmoralitiesQuestion": "immoralities v_structures",
    "graphs.moralization.Moralize": "moralize moralise",
    "graphs.triangulation.IsChordal": "chordal",
    "graphs.triangulation.Triangulate": "triangulate minimal_triangulation",
    "graphs.triangulation.Direct": "direct",
    "graphs.triangulation.Junction": "junction_tree",
    "graphs.independence_maps.IsMap": "imap perfect_map",
    "graphs.independence_maps.MinimalMapQuestion": "minimal_imap",
    "graphs.independence_maps.IsEquivalent": "equivalent",
    "graphs.independence_maps.Complete": "complete",
    "graphs.conversion.ToMarkov": "to_markov to_factor_graph",
    "graphs.conversion.ToChordal": "to_chordal",
    "graphs.conversion.ToBayesian": "to_bayesian",
    "graphs.conversion.FactorGraph": "factor_graph",
    "causal.criteria.BackDoor": "backdoor back_door",
    "causal.criteria.FrontDoor": "frontdoor front_door",
    "causal.adjustment_sets.AdjustmentSets": "adjustment_sets",
    "causal.identify.Identifiable": "identifiable",
    "causal.identify.Identify": "identify",
    "causal.counterfactual.Counterfactual": "counterfactual",
    "decisions.utility.ExpectedUtility": "expected_utility EU",
    "decisions.utility.BestExpectedUtility": "meu MEU",
    "decisions.utility.ValueOfInformation": "vpi VPI",
    "decisions.policy.BestPolicy": "policy",
    "sampling.by_hand.Trace": "sample",
    "sampling.by_hand.Weight": "weight",
    "sampling.metropolis.Acceptance": "acceptance",
    "sampling.metropolis.MetropolisTrace": "metropolis",
    "sampling.particles.ParticleFilter": "particles",
    "sampling.efficiency.AcceptanceRate": "acceptance_rate",
    "sampling.efficiency.WeightVariance": "weight_variance",
    "sampling.gibbs.Transition": "gibbs transition_matrix",
    "sampling.gibbs.FullConditional": "gibbs",
    "approximate.iterations.MeanField": "mean_field",
    "approximate.iterations.LoopyPropagation": "loopy_bp loopy",
    "learning.latent.LogMarginal": "log_marginal",
    "learning.latent.Elbo": "elbo",
    "learning.latent.DepthQuestion": "depth",
    "learning.latent.WithoutLatent": "without_latent",
    "learning.fitting.FitTables": "fit",
    "learning.log_likelihood.LogLikelihood": "log_likelihood",
    "learning.structure.GraphScore": "score",
    "learning.structure.Structure": "structure",
    "learning.chow_liu.ChowLiu": "chow_liu",
    "sat.formulas.Satisfiable": "satisfiable",
    "sat.formulas.Count": "count",
    "sat.formulas.Reduce": "reduction",
    "sat.formulas.ToCnf": "to_cnf",
}
# None of these is for a model of plain tables, unless the question intervenes. So they need not be imported to be ruled out.
_NOT_FOR_PLAIN_TABLES = (
    "decisions.chances",
    "causal.intervention",
    "bayes.predictive.Marginal",
    "continuous.",
    "discrete.scopes",
)
_NAMES = frozenset(name for names in _BUILT_IN.values() for name in names.split())
_registered: list[type[Question]] = []


def register(kind: Q) -> Q:
    """Add a kind from outside the package. It comes before any other of its name."""
    _registered.insert(0, kind)
    return kind


def _imported(path: str) -> type[Question]:
    module, _, name = path.rpartition(".")
    kind: type[Question] = pkgutil.resolve_name(f"symbpgm.questions.{module}:{name}")
    return kind


@functools.lru_cache(maxsize=500)
def _built_in(name: str, is_plain: bool) -> list[type[Question]]:
    paths = [path for path, names in _BUILT_IN.items() if name in names.split()]
    usual = [path for path in paths if not (is_plain and path.startswith(_NOT_FOR_PLAIN_TABLES))]
    return list(map(_imported, usual or paths))


def named(name: str, is_plain: bool = False) -> list[type[Question]]:
    """`is_plain` says that the model has only tables of numbers, and that the question has no do(...)."""
    return [kind for kind in _registered if name in kind.names] + _built_in(name, is_plain)


def is_a_name(word: str) -> bool:
    return word in _NAMES or any(word in kind.names for kind in _registered)


def names() -> list[str]:
    built_in = (name for names in _BUILT_IN.values() for name in names.split())
    return [*(name for kind in _registered for name in kind.names), *built_in]


def kinds() -> list[type[Question]]:
    return [*_registered, *map(_imported, _BUILT_IN)]
