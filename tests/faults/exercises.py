"""The questions that are asked under each fault: every kind, and more that reach the less trodden code."""

import itertools
import random

import every_question
from every_question import DATA

DIAMONDS = "a -> c <- b; c -> d -> f; c -> e -> f; f -> g; h -> e"
LOOPS = "a -- b -- c -- d -- e -- a; c -- f -- g -- d; g -- h"
LAWN = "variables: {C: [t, f], S: [t, f], R: [t, f], W: [t, f]}\ngraph: []"
TIED = "variables: [a, b, c]\nfactors: {'f(a, b)': 1 + a*b + (1-a)*(1-b), 'g(b, c)': 1 + b*c + (1-b)*(1-c)}"
COIN = "variables: {t: [0, 1], x: real}\nconditionals: {P(t): [1/3, 2/3], P(x | t): 'normal(2*t, 4)'}"
FORMULA = "(a | ~b | c) & (~a | d) & (b | d | ~e) & (~c | ~d)"


def _grid(side, states, digits):
    """A Markov network that is dear enough for the kernel's fast paths."""
    chance = random.Random(1)
    cells = list(itertools.product(range(side), repeat=2))
    lines = ["variables:", *(f"  x{i}{j}: {list(range(states))}" for i, j in cells), "factors:"]
    for (i, j), (k, m) in itertools.combinations(cells, 2):
        if abs(i - k) + abs(j - m) == 1:
            lines.append(f"  f{i}{j}{k}{m}(x{i}{j}, x{k}{m}):")
            rows = itertools.product(range(states), repeat=2)
            lines += [f"    {a}, {b}: {chance.randrange(10**digits)}" for a, b in rows]
    return "\n".join(lines)


def _on(model, *questions, **options):
    return [(model, question, options) for question in questions]


CASES = [
    *every_question.CASES,
    *_on("X <- A -> B -> Y, X -> M -> Y, X -> Y, X -> D", "adjustment_sets(X; Y)", "backdoor(X; Y | A, D)"),
    *_on("X -> M -> Y, X -> Y", "frontdoor(X; Y | M)"),
    *_on(every_question.FORECAST.replace("rain): p", "rain): 4/9"), "policy"),
    *_on("burglary", "P(B=t or E=t)", "P(J=t | not (B=t and E=f))", "P(A | B!=t, M=t)", "mpe(J=t, M=t)"),
    *_on("burglary", "map(B | J=t, M=t)", "B ⊥ E", "independent(B; E | A=t)", "minimal_imap(undirected)"),
    *_on("burglary", "minimal_imap", order="M,J,A,B,E"),
    *_on(
        "student",
        "P(I | G=C, L=weak)",
        "mpe(L=weak)",
        "map(D, I | L=strong)",
        "marginals(| S=high)",
        "parameters",
        "to_bayesian",
    ),
    *_on("student", "P(D | S=high, L=weak)", method="messages"),
    *_on("sprinkler", "P(C | W=t)", "P(R | S=f, W=t)", "P(W | C=t)", "mpe(W=t)", method="elimination"),
    *_on("sprinkler", "P(C | W=t)", method="junction-tree"),
    *_on("four-friends", "P(A, C | B=1)", "Z(A=0)", "mpe", "map(A, B)", "parameters", "gibbs(A)", "mean_field(2)"),
    *_on("four-friends", "independent(A; C | B, D)", "perfect_map(A -- B -- C -- D -- A)", "loopy_bp(3)"),
    *_on("diagnostic-test", "P(D | T=pos)", "P(T=neg)"),
    *_on("ising", "Z", "gradient", "energy"),
    *_on(TIED, "mpe", "map(a)", "Z"),
    *_on("variables: [a, b, c]\nfactors: {'f(a, b)': 1 + a + 2*b}", "Z", "P(c)"),
    *_on(_grid(3, 3, 2), "Z", "P(x11 | x00=1)", "mpe(x22=0)"),
    *_on(_grid(4, 8, 12), "Z"),
    *_on(DIAMONDS, "a ⊥ b | g", "a ⊥ h | c", "a ⊥ h | f", "d ⊥ e | c", "a ⊥ g | d, e", "d ⊥ h | g, e", "blanket(e)"),
    *_on(DIAMONDS, "ancestors(f)", "descendants(c)", "paths(a; g)", "trails(a; h)", "topological_order", "moralize"),
    *_on(DIAMONDS, "immoralities", "junction_tree", "minimal_separator(a; g)", "smallest_separator(d; h)", "cost"),
    *_on(DIAMONDS, "independences", "factorization", "parameters(3)", "triangulate"),
    *_on("a -> b -> c -> d; a -> c", "immoralities", "independences(all)", "equivalent(a -> b -> c <- d; a -> c)"),
    *_on("a -> b -> c", "equivalent(a <- b -> c)", "equivalent(a -> b <- c)", "imap(a -> c; b -> c)"),
    *_on("a -> b -> c -> a", "dag", "cycles"),
    *_on(LOOPS, "chordal", "triangulate", "minimal_triangulation", "direct", "junction_tree", "cliques", "cycles"),
    *_on(LOOPS, "a ⊥ h | c, d", "a ⊥ h | c", "smallest_separator(a; h)", "minimal_separator(a; h)", "blanket(c)"),
    *_on(LOOPS, "triangulate", "minimal_triangulation", order="d,c,a,b,e,f,g,h"),
    *_on("a -- b -- c -- a; c -- d", "chordal", "parameters"),
    *_on("umbrella", "predict(R4 | t, f)", "smooth(R2 | t, f, t, t)", "viterbi(t, f, f, t)", "filter(f, ?, t)"),
    *_on(
        "hmm: {steps: 3, hidden: {X: [a, b]}, prior: [1, 0], transition: {a: [0.9, 0.1], b: [0.4, 0.6]}}", "stationary"
    ),
    *_on(COIN, "P(t | x=3)", "expectation(x^2)", "density(x)"),
    *_on("variables: {x: positive}\nenergy: {E(x): 3*x}", "Z", "expectation(x)"),
    *_on("variables: {x: real, y: real}\nenergy: {'E(x, y)': x^2 + x*y + y^2 - x}", "Z", "density(x)"),
    *_on("sprinkler", "sample(0.6, 0.2, 0.9, 0.3, 0.1, 0.05, 0.5, 0.95 | W=t)", method="rejection"),
    *_on("sprinkler", "sample(0.6, 0.2, 0.9 | W=t)", method="likelihood-weighting"),
    *_on("four-friends", "sample(0.3, 0.8, 0.1, 0.6; A=0, B=1, C=0, D=1)", method="gibbs"),
    *_on("sprinkler", "fit", "fit(R=t | C=t)", "score(bic)", "structure(bic)", data=DATA / "lawn.csv"),
    *_on(LAWN, "structure(bdeu)", data=DATA / "lawn.csv"),
    *_on("hidden-cause", "fit(steps=2)", "log_likelihood", data=DATA / "symptoms.csv"),
    *_on(FORMULA, "count", "satisfiable", "reduction"),
    *_on(DIAMONDS, "cpdag", "treewidth"),
    *_on("a -> b -> c; a -> c", "equivalence_class"),
    *_on(LOOPS, "holds(a ⊥ b | c => b ⊥ a)"),
    *_on(every_question.DIE, "posterior(w | x=(r, r, g))"),
    *_on("umbrella", "particles(f, f, t; 0.2, 0.9, 0.9, 0.1, 0.75, 0.6 | t)"),
    *_on(every_question.TOSSES, "mle(p | x=(1, 0, 1))"),
    *_on("four-friends", "metropolis(0.1, 0.99, 0.4, 0.99, 0.9, 0.99; A=0, B=1, C=1, D=0)"),
    *_on("sprinkler", "mutual_information(S; R | W)"),
    *_on(every_question.HEIGHTS.replace("normal(mu,", "normal(0,"), "mle(sigma | x=(1, 2, 4, 7))"),
    *_on("variables: {x: real}\nfactors: {'f(x)': 1/(1 + x^2)}", "Z"),
    *_on(FORMULA, "count", method="sat"),
    *_on("(a | b) & ~a & ~b", "satisfiable"),
]
