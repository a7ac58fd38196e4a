"""Slips that a programmer could make. Each replaces a piece of the source, and gives wrong answers with no error."""

from typing import NamedTuple


class Fault(NamedTuple):
    file: str
    name: str
    right: str
    wrong: str


def _in(file, *faults):
    return [Fault(file, *fault) for fault in faults]


EVENTS = [
    *_in(
        "model/happening.py",
        ("`or` is read as `and`", "return any(holds", "return all(holds"),
        ("`and` is read as `or`", "return all(holds", "return any(holds"),
        ("`not` is ignored", "return not holds", "return holds"),
    ),
    *_in(
        "inference/discrete/marginal.py",
        ("compound evidence is dropped", "[self._indicator(event) for event in loose]", "[]"),
        ("evidence picks the first state", "self.model.variables[name].index(state) for", "0 for"),
    ),
]

KERNEL = [
    *_in(
        "kernel/tables.py",
        ("a sum takes the largest term", ".sum(axis=1)", ".max(axis=1)"),
        ("a product keeps one denominator", "denominator *= table.denominator", "denominator = table.denominator"),
        ("a matrix product is added", "cells = left_stack @ right_stack", "cells = left_stack @ right_stack + 1"),
        ("a quotient is upside down", "Rational(numerator, denominator)", "Rational(denominator, numerator or 1)"),
        (
            "a variable in no factor counts twice",
            "return Table(tuple(scope), np.ones(",
            "return Table(tuple(scope), 2 * np.ones(",
        ),
        ("symbolic entries are lowered backwards", "array(numerators, cells", "array(numerators[::-1], cells"),
    ),
    *_in(
        "kernel/executor.py",
        ("max-product takes minima", "pick = max if", "pick = min if"),
        ("residues lose their common factor", "digits[last].times(numerator)", "digits[last].times(numerator + 1)"),
    ),
    *_in(
        "kernel/sweep.py",
        ("the sweep leaves out one of its tables", "np.multiply, aligned)", "np.multiply, aligned[:2])"),
    ),
    *_in("kernel/residues.py", ("too few primes are used", "(bits + 2) * 10 // 219 + 1", "bits * 10 // 300 + 1")),
    *_in("kernel/plan.py", ("a step leaves out one of its tables", "if held in live])", "if held in live][:2])")),
]

INFERENCE = [
    *_in(
        "inference/discrete/marginal.py",
        ("enumeration keeps one term of a sum", "self.joint.summed(self.hidden)", "self.joint.restricted(dict.fromkeys(self.hidden, 0))"),
    ),
    *_in(
        "inference/discrete/posterior.py",
        ("a posterior is off by one part in its total", "kernel.value(cell * above, below)", "kernel.value(cell * above, below + 1)"),
    ),
    *_in(
        "inference/discrete/maxima.py",
        ("an mpe is not maximal", "if kernel.is_zero(product - best):", "if state == 0:"),
        ("only the first tie is kept", "self._ties(), MOST_TIES + 1)", "self._ties(), 1)"),
        ("the least likely state is picked", "return max(cells)", "return min(cells)"),
    ),
    *_in(
        "inference/discrete/propagation.py",
        ("a factor is left out of the junction tree", "held[home].append(number)", "held[home] += [number][:number]"),
        ("a factor is counted twice in the junction tree", "held[home].append(number)", "held[home] += [number] * 2"),
    ),
    *_in("inference/temporal/chains.py", ("the transition matrix is transposed", "cells[:, i]", "cells[i, :]")),
    *_in(
        "inference/continuous/integrals.py",
        ("a Gaussian integral is doubled", "normalizer = sympy.sqrt(", "normalizer = 2 * sympy.sqrt("),
        ("the completed square has the wrong mean", "factored(-b / (2 * a))", "factored(b / (2 * a))"),
        ("the completed square loses its constant", "c - b**2 / (4 * a)", "c"),
        ("a second moment has no variance", " + (k - 1) * moments[-2] / square.precision", ""),
        ("an integral by sympy is doubled", "powsimp(constant * value", "powsimp(2 * constant * value"),
    ),
    *_in(
        "inference/approximate/fixed_points.py",
        ("mean field averages the entries, and not their logarithms", "entry.ln()", "entry"),
        ("a message is echoed back", " if number != beyond)]", ")]"),
    ),
    *_in(
        "sampling/transitions.py",
        ("a Gibbs update is not normalized", "tidy(self._weights[each] / total,", "tidy(self._weights[each],"),
        ("a sweep runs backwards", "One}\n                for place in self.scan:", "One}\n                for place in self.scan[::-1]:"),
    ),
    *_in(
        "sat/reduction.py",
        ("a formula's count is not scaled", "math.prod(totals, start=Fraction(1))", "Fraction(1)"),
        ("the encoding forgets the evidence", "[(indicator[pair],) for pair in evidence.items()]", "[]"),
    ),
]  # fmt: skip

GRAPHS = [
    *_in(
        "graphs/separation.py",
        ("a collider is never open", "return node in opened", "return False"),
        ("a collider is always open", "return node in opened", "return True"),
        ("an observed node does not block", "return node not in observed", "return True"),
        ("a blanket lacks the other parents", "for node in {*nodes, *found} for parent", "for node in nodes for parent"),
        ("a minimal separator stands for the smallest", "    if not minimal:\n", "    if True:\n"),
        ("descendants count as non-descendants", ", *nx.descendants(graph, node)}", "}"),
    ),
    *_in(
        "graphs/moral.py",
        ("married parents are an immorality", "if not graph.has_edge(a, b) and not graph.has_edge(b, a):", "if True:"),
        ("the last child's parents stay unmarried", "for child in graph:", "for child in list(graph)[:-3]:"),
    ),
    *_in(
        "graphs/chordal.py",
        ("fill edges are forgotten at once", "around[other].update(neighbours)", "pass"),
        ("every graph is chordal", "return None if adds_edges else order", "return order"),
        ("no chord is ever needless", "if all(chordal.has_edge(*pair) for pair in itertools.combinations(common, 2)):", "if False:"),
        ("every clique hangs on the first", "edges.append((parent, home[node]))", "edges.append((0, home[node]))"),
        ("the arrows point the other way", "((parent, removal.node) for", "((removal.node, parent) for"),
    ),
    *_in(
        "graphs/maps.py",
        ("a minimal I-map keeps every parent", "            parents = fewer", "            pass"),
        ("an I-map is tested on one node", "        earlier.append(node)", "        return"),
    ),
    *_in(
        "graphs/basics.py",
        ("ancestors stop at the parents", "                pending.append(node)", "                pass"),
    ),
]  # fmt: skip

LEARNING = [
    *_in(
        "learning/estimation.py",
        ("a fitted entry is wrong", "_rounded(row) if is_rounded else row)", "_rounded(row) if is_rounded else row[::-1])"),
        ("the prior is left out", ", state), 0) + prior for", ", state), 0) for"),
        ("the E step ignores how often a row occurs", "+ weight * chance", "+ chance"),
        ("EM never leaves its start", "_completions(fit.model, seen", "_completions(model, seen"),
        ("a log-likelihood ignores the counts", "rational(count) * sympy.log(chance)", "sympy.log(chance)"),
    ),
    *_in(
        "learning/scores.py",
        ("BIC's penalty is doubled", "-self.free_parameters(name, parents)", "-2 * self.free_parameters(name, parents)"),
        ("a table has k free parameters in a row", "(self.model.sizes[name] - 1) *", "self.model.sizes[name] *"),
        ("BDeu gives each entry the row's prior", "beta = alpha / self.model.sizes[name]", "beta = alpha"),
    ),
    *_in("learning/data.py", ("each distinct row counts once", "found[part] + count if part in found else count", "count")),
]  # fmt: skip

ALGEBRA = [
    *_in(
        "graphs/equivalence.py",
        ("no arrow is ever forced", "return pattern, pattern.complete()", "return pattern, []"),
        ("a clique has too few orders", "math.factorial(len(part) - 1)", "len(part) - 2 or 1"),
    ),
    *_in(
        "graphs/width.py",
        ("a width leaves out a neighbour", "max(len(removal.neighbours) for", "max(len(removal.neighbours) - 1 for"),
    ),
    *_in(
        "questions/graphs/reduction.py",
        ("a sum joins no neighbours", "itertools.chain(graph.edges, fill)", "graph.edges"),
    ),
    *_in(
        "questions/graphs/reversal.py",
        (
            "a reversal shares no parents",
            "{*self.arrows.pred[a], *self.arrows.pred[b]} - {a}",
            "set(self.arrows.pred[a])",
        ),
    ),
    *_in(
        "questions/learning/chow_liu.py",
        ("the lightest tree is taken", "self._compared), reverse=True)", "self._compared))"),
    ),
    *_in(
        "inference/algebra/information.py",
        ("a conditional entropy ignores its condition", "self._terms(xz / z for", "self._terms(xz for"),
        ("a mutual information ignores its condition", "xyz * z / (xz * yz)", "xyz / (xz * yz)"),
    ),
    *_in(
        "inference/algebra/roots.py", ("a root has the wrong sign", "[tidy(-b / a, domain)]", "[tidy(b / a, domain)]")
    ),
    *_in(
        "inference/algebra/graphoid.py",
        ("a condition may be dropped", 'Triple(y, x, z), "symmetry"', 'Triple(y, x, frozenset()), "symmetry"'),
    ),
    *_in(
        "questions/algebra/moments.py",
        (
            "a covariance keeps its means",
            "tree.product(map(self._mean, (self.node.first, self.node.second)))",
            "tree.ZERO",
        ),
    ),
]

CONTINUOUS = [
    *_in(
        "inference/bayes/conjugacy.py",
        ("a power is taken for a parameter", "get(base, sympy.S.Zero) + 1", "get(base, sympy.S.Zero) + 2"),
        ("a precision is halved", "precision = -2 * square[1]", "precision = -square[1]"),
    ),
    *_in("inference/bayes/likelihood.py", ("a repeated row counts once", "[row] = count", "[row] = Fraction(1)")),
    *_in(
        "notation/plates.py",
        ("squares are summed as the values", "value.numerator**power", "value.numerator**min(power, 1)"),
    ),
    *_in("model/families.py", ("a beta's variance is wrong", "(a + b + 1))", "(a + b + 2))")),
    *_in(
        "inference/bayes/peaks.py",
        ("a peak is put at half its place", '(maxima[0], "one peak")', '(maxima[0] / 2, "one peak")'),
        ("a share is over the wrong total", "tidy(count / total, domain)", "tidy(count / (total + 1), domain)"),
    ),
    *_in(
        "questions/bayes/divergence.py",
        ("a rate is read as a scale", "- sympy.log(p.parameters[1])", "+ sympy.log(2 * p.parameters[1])"),
    ),
    *_in("learning/mixtures.py", ("a variance is about zero", "if about else mean", "if about else 0")),
    *_in("inference/gaussian/joint.py", ("conditioning adds variance", "asked)) - gain *", "asked)) + gain *")),
    *_in(
        "inference/gaussian/kalman.py",
        ("the motion has no noise", "self.A.transpose() + self.Q)", "self.A.transpose())"),
        ("the smoother keeps the filter's mean", "now.mean + gain * (later.mean - predicted.mean)", "now.mean"),
    ),
    *_in(
        "inference/temporal/walks.py",
        ("the period is always 1", "self.distances[old] + 1 - self.distances[new]", "1"),
        ("a step counts twice", "[1] * len(states)", "[2] * len(states)"),
    ),
    *_in(
        "inference/temporal/baum_welch.py",
        ("ξ has no β", "move * self.beta[time + 1][new]", "move * self.beta[time][new]"),
    ),
    *_in("sampling/metropolis.py", ("every move is accepted", "(keeps_every_move and ratio != 0)", "(ratio != 0)")),
    *_in(
        "sampling/particles.py",
        ("equal particles are weighed once", "particles.count(state) *", "(state in particles) *"),
    ),
]

CAUSES_AND_DECISIONS = [
    *_in(
        "kernel/circuits.py",
        ("a product is differentiated as a sum", "if gate.is_a_sum:", "if True:"),
    ),
    *_in(
        "inference/causal/surgery.py",
        ("doing is seeing", "if factor.child in names else factor", "if False else factor"),
    ),
    *_in(
        "inference/causal/adjustment.py",
        ("a descendant may be adjusted for", "descendants(graph, causes).isdisjoint(given) and ", ""),
        ("only the first adjustment set is found", "found.append(other)", "pass"),
        ("the front door may have a path around it", "path_around(graph, causes, effects, mediators) is None", "True"),
    ),
    *_in(
        "inference/causal/identification.py",
        ("rule 2 needs no separation", "return separation.separated(cut(", "return True or separation.separated(cut("),
    ),
    *_in(
        "inference/causal/formulas.py",
        (
            "a factor leaves the sum that it varies with",
            "(inside if varies else powers)[factor]",
            "(inside if varies and not inside else powers)[factor]",
        ),
    ),
    *_in(
        "questions/causal/counterfactual.py",
        ("the abduction is skipped", "background)), self.evidence,", "background)), (),"),
    ),
    *_in(
        "inference/decision/worth.py",
        ("the worst action is taken", "return (max(rivals),)", "return (min(rivals),)"),
        ("outcomes are not weighed", "so_far + chance * value", "so_far + value"),
    ),
    *_in(
        "inference/decision/rollback.py",
        ("a decision knows nothing", "waiting += observed", "waiting += ()"),
        ("only one tie is listed", "each.position.worth))]", "each.position.worth))][:1]"),
    ),
]

FAULTS = [*CAUSES_AND_DECISIONS, *CONTINUOUS, *ALGEBRA, *EVENTS, *KERNEL, *INFERENCE, *GRAPHS, *LEARNING]
