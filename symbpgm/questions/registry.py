"""Every kind of question. Of the kinds that share a name, the first that applies to the model is the one asked."""

from typing import TypeVar

from symbpgm.questions.approximate import iterations
from symbpgm.questions.continuous import densities
from symbpgm.questions.discrete import expectation, maximum, messages, partition, probability, scopes, tasks
from symbpgm.questions.energies import boltzmann, energy
from symbpgm.questions.graphs import (
    conversion,
    factorization,
    independence,
    independence_maps,
    moralization,
    parameters,
    relatives,
    separated,
    triangulation,
)
from symbpgm.questions.learning import fitting, latent, structure
from symbpgm.questions.question import Question
from symbpgm.questions.sampling import by_hand, gibbs
from symbpgm.questions.sat import formulas
from symbpgm.questions.temporal import hidden_markov

Q = TypeVar("Q", bound=type[Question])

KINDS: list[type[Question]] = [
    densities.Density,
    densities.ContinuousPartition,
    densities.ContinuousExpectation,
    scopes.ProbabilityOnScopes,
    scopes.PartitionOnScopes,
    scopes.MaximumOnScopes,
    boltzmann.MachinePartition,
    boltzmann.Factorial,
    probability.ProbabilityQuestion,
    partition.Partition,
    maximum.MaximumQuestion,
    expectation.ExpectationQuestion,
    messages.Marginals,
    messages.Message,
    tasks.PointDensity,
    tasks.Impute,
    tasks.Denoise,
    energy.Energy,
    energy.FreeEnergy,
    energy.Gradient,
    hidden_markov.Belief,
    hidden_markov.Likelihood,
    hidden_markov.Viterbi,
    hidden_markov.Stationary,
    relatives.RelativesQuestion,
    relatives.Paths,
    relatives.Cycles,
    relatives.IsDag,
    relatives.OrderQuestion,
    relatives.Cliques,
    relatives.GraphOfFactors,
    factorization.FactorizationQuestion,
    parameters.Parameters,
    parameters.Cost,
    separated.SeparationQuestion,
    separated.BlanketQuestion,
    separated.Separator,
    independence.IndependenceQuestion,
    independence.Independences,
    moralization.ImmoralitiesQuestion,
    moralization.Moralize,
    triangulation.IsChordal,
    triangulation.Triangulate,
    triangulation.Direct,
    triangulation.Junction,
    independence_maps.IsMap,
    independence_maps.MinimalMapQuestion,
    independence_maps.IsEquivalent,
    independence_maps.Complete,
    conversion.ToMarkov,
    conversion.ToChordal,
    conversion.ToBayesian,
    conversion.FactorGraph,
    by_hand.Trace,
    by_hand.Weight,
    gibbs.Transition,
    gibbs.FullConditional,
    iterations.MeanField,
    iterations.LoopyPropagation,
    latent.LogMarginal,
    latent.Elbo,
    latent.DepthQuestion,
    latent.WithoutLatent,
    fitting.FitTables,
    fitting.LogLikelihood,
    structure.GraphScore,
    structure.Structure,
    formulas.Satisfiable,
    formulas.Count,
    formulas.Reduce,
    formulas.ToCnf,
]


def register(kind: Q) -> Q:
    """Add a kind from outside the package. It comes before any other of its name."""
    KINDS.insert(0, kind)
    return kind


def named(name: str) -> list[type[Question]]:
    return [kind for kind in KINDS if name in kind.names]
