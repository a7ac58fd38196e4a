"""Exact posteriors against pgmpy, pyAgrum and Lea: python tests/benchmarks/posteriors.py [NETWORK ...]

Each tool gets a fresh process and a query on another network, so that its imports are not timed. It then loads the
network and answers the same queries, once each. A time includes whatever the tool prepares for the network on its first
query. The run stops if two tools disagree.
"""

import statistics
import sys
from fractions import Fraction

from networks import NAMES, apart, bif, queries, question, timed

import symbpgm

QUERIES, ROUNDS, PATIENCE = 40, 3, 20
# It finishes on no other.
SMALL_ENOUGH_FOR_LEA = ("asia", "sachs")


def exact(value):
    return Fraction(int(value.p), int(value.q))


def with_symbpgm(path, asked):
    model, loading = timed(symbpgm.load, path)
    texts, solve = [question(*query) for query in asked], symbpgm.solve
    values, seconds = timed(lambda: [solve(model, text).value for text in texts])
    return [[exact(value) for value in table.values()] for table in values], seconds, loading


def with_pgmpy(path, asked):
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader

    model, loading = timed(lambda: BIFReader(str(path)).get_model())
    engine = VariableElimination(model)
    values, seconds = timed(lambda: [engine.query([name], seen, show_progress=False) for name, seen in asked])
    return [list(factor.values) for factor in values], seconds, loading


def with_pyagrum(path, asked):
    import pyagrum

    # Built from the tables, since its BIF reader refuses some of these files' state names.
    model, network = symbpgm.load(path), pyagrum.BayesNet()
    for name, states in model.variables.items():
        network.add(pyagrum.LabelizedVariable(name, name, len(states)))
    for name, factor in model.conditionals.items():
        for parent in reversed(factor.axes[:-1]):
            network.addArc(parent, name)
        network.cpt(name).fillWith([cell / factor.entries.denominator for cell in factor.entries.entries.flat])

    def posterior(name, seen):
        engine = pyagrum.VariableElimination(network)
        engine.setEvidence({other: model.variables[other].index(state) for other, state in seen.items()})
        engine.addTarget(name)
        return engine.posterior(name).tolist()

    return timed(lambda: [posterior(*query) for query in asked])


def with_lea(path, asked):
    import itertools

    import lea

    model, made = symbpgm.load(path), {}

    def variable(name):
        if name not in made:
            factor, states = model.conditionals[name], model.variables[name]
            parents, cells = factor.axes[:-1], factor.entries
            rows = [
                lea.pmf({state: Fraction(cell, cells.denominator) for state, cell in zip(states, row, strict=True)})
                for row in cells.entries.reshape(-1, len(states))
            ]
            cases = dict(zip(itertools.product(*(model.variables[each] for each in parents)), rows, strict=True))
            made[name] = lea.joint(*map(variable, parents)).switch(cases) if parents else rows[0]
        return made[name]

    def posterior(name, seen):
        found = made[name].given(*(made[other] == state for other, state in seen.items())).calc()
        return [found.p(state) for state in model.variables[name]]

    for name in model.variables:
        variable(name)
    return timed(lambda: [posterior(*query) for query in asked])


def warmed(tool, path, asked):
    tool(bif("cancer"), [("Smoker", {"Xray": "positive"})])
    return tool(path, asked)


def require_agreement(ours, theirs, tolerance):
    for mine, other in zip(ours, theirs, strict=True):
        assert all(abs(a - b) <= tolerance for a, b in zip(mine, other, strict=True)), (mine, other)


def measure(name):
    path = bif(name)
    asked = queries(symbpgm.load(path), QUERIES)
    # The median of several fresh processes, taken in turn so that a busy moment falls on both tools.
    ours, theirs = zip(
        *((apart(warmed, with_symbpgm, path, asked), apart(warmed, with_pgmpy, path, asked)) for _ in range(ROUNDS)),
        strict=True,
    )
    (seconds, loading), (pgmpy, reading) = (
        [statistics.median(run[column] for run, _ in runs) for column in (1, 2)] for runs in (ours, theirs)
    )
    values = ours[0][0][0]
    # pgmpy takes rounded rows as they stand, where we rescale them.
    require_agreement(values, theirs[0][0][0], 1e-5)
    others = []
    for peer, tolerance in (with_pyagrum, 1e-9), (with_lea, 0):
        is_tried = peer is not with_lea or name in SMALL_ENOUGH_FOR_LEA
        if run := is_tried and apart(warmed, peer, path, asked, seconds=PATIENCE):
            require_agreement(values, run[0][0], tolerance)
        others.append(seconds / run[0][1] if run else None)
    digits = max(len(str(value.denominator)) for table in values for value in table)
    cells = (
        f"{digits:,}",
        f"{1000 * seconds / len(asked):.2f}",
        f"{seconds / pgmpy:.2f}",
        *(f"{each:.2g}" if each else "–" for each in others),
    )
    print(
        "|", " | ".join([name, *cells, f"{loading / reading:.3f}", str(max(peak for _, peak in ours))]), "|", flush=True
    )
    return seconds / pgmpy, others[0]


if __name__ == "__main__":
    print("| Network | Digits | ms | ÷ pgmpy | ÷ pyAgrum | ÷ Lea | Loading ÷ pgmpy | Peak MB |\n" + "|---" * 8 + "|")
    ratios, to_pyagrum = zip(*map(measure, sys.argv[1:] or NAMES.split()), strict=True)
    print(f"Over pyAgrum: geometric mean {statistics.geometric_mean(filter(None, to_pyagrum)):.2f}.")
    print(f"Over pgmpy: geometric mean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.1f}.")
    print(f"– means that the queries were not done in {PATIENCE} s.")
