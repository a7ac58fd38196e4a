"""At least one use of every kind of question, for the tests that must cover them all."""

import functools
from pathlib import Path

import symbpgm

DATA = Path(__file__).parents[1] / "examples" / "data"
SQUARE = "a -- b -- c -- d -- a"
FEVER = """
variables: {Cold: [t, f], Flu: [t, f], Fever: [t, f], Both: [t, f]}
conditionals:
  P(Cold): [0.2, 0.8]
  P(Flu): [0.1, 0.9]
  P(Fever | Cold, Flu): noisy_or(0.4, 0.8; leak=0.01)
  P(Both | Cold, Flu): equals(Cold and Flu)
"""
CASES = [
    *(
        ("burglary", question, {})
        for question in ["P(B | J=t)", "P(B=t, E=t | J=t or M=t)", "map(B, E | J=t)", "mpe", "factorization"]
    ),
    *(
        ("burglary", question, {})
        for question in ["B ⊥ E | J", "J ⊥ M | A", "independent(B; E)", "independent(J; M)", "blanket(B)"]
    ),
    *(
        ("burglary", question, {})
        for question in ["separator(J; M)", "independences", "immoralities", "moralize", "junction_tree"]
    ),
    *(
        ("burglary", question, {})
        for question in ["parameters(k)", "cost", "factor_graph", "to_markov", "to_chordal", "minimal_imap"]
    ),
    *(
        ("burglary", question, {})
        for question in ["parents(A)", "trails(B; J)", "dag", "topological_order", "graph", "complete"]
    ),
    *(
        (SQUARE, question, {})
        for question in ["cycles", "cliques", "chordal", "triangulate", "direct", "P(a)", "Z", "mpe"]
    ),
    *((SQUARE, question, {}) for question in ["imap(a -- b)", "equivalent(a -> b)"]),
    *(("four-friends", question, {}) for question in ["Z", "expectation(A*B | C=1)", "to_bayesian"]),
    *(("(x1 | ~x2 | x3) & (~x1 | x4)", question, {}) for question in ["count", "satisfiable", "reduction"]),
    ("sprinkler", "to_cnf(W=t)", {}),
    *(("six-experts", question, {}) for question in ["energy", "gradient(w)"]),
    *(("rbm", question, {}) for question in ["factorial", "Z", "free_energy"]),
    *(
        ("noisy-sensor", question, {})
        for question in ["P(S | y=2)", "density(x | y=2, S=sound)", "expectation(x | y=2)"]
    ),
    ("variables: {x: real}\nparameters: {beta: real}\nenergy: {E(x): beta*x^2}", "Z", {}),
    *(("burglary", "P(B | J=t)", {"method": method}) for method in ["messages", "junction-tree"]),
    ("burglary", "mpe(J=t)", {"method": "messages"}),
    *(
        ("burglary", question, {})
        for question in ["marginals(| J=t)", "message(f_A -> B | J=t)", "mean_field(2 | J=t)"]
    ),
    *(("umbrella", question, {}) for question in ["filter(t, t)", "smooth(R1 | t, t)", "likelihood(t, ?, f)"]),
    *(("umbrella", question, {}) for question in ["viterbi(t, t, f)", "stationary"]),
    *(("sprinkler", question, {}) for question in ["sample(0.3, 0.8, 0.1, 0.5)", "weight(C=t, R=t | S=t, W=t)"]),
    *(("sprinkler", question, {}) for question in ["gibbs(R | C=t, S=f, W=t)", "gibbs(| S=t, W=t)", "loopy_bp(| W=t)"]),
    *(("pixels", question, {}) for question in ["density(110/110/110)", "impute(110/1?0/?10)"]),
    ("pixels", "denoise(110/100/110; flip=1/4)", {}),
    *(("hidden-cause", question, {}) for question in ["log_marginal(S1=1, S2=0)", "elbo(H: [1/2, 1/2] | S1=1)"]),
    *(("hidden-cause", question, {}) for question in ["depth", "without_latent"]),
    *(
        ("sprinkler", question, {"data": DATA / "lawn.csv"})
        for question in ["fit(prior=1)", "log_likelihood", "score(bdeu)"]
    ),
    ("variables: {C: [t, f], S: [t, f], R: [t, f], W: [t, f]}\ngraph: []", "structure", {"data": DATA / "lawn.csv"}),
    ("hidden-cause", "fit(S1; steps=1)", {"data": DATA / "symptoms.csv"}),
    ("diagnostic-test", "P(D=yes | T=pos)", {"method": "enumeration"}),
    ("burglary", "mpe(J=t)", {"method": "max-sum", "order": ["B"]}),
    ("burglary", "P(J=t | A=t, B=t)", {}),
    ("a -> b -> c <- d", "P(b | a, c, d)", {}),
    *(("burglary", question, {}) for question in ["P(B=t | J=t) / P(B=f | J=t)", "entropy(A | B)"]),
    *(("four-friends", question, {}) for question in ["covariance(A, B | C=1)", "P(A + B >= 1)", "log(Z)"]),
    ("sprinkler", "mutual_information(S; R | W=t)", {}),
    ("noisy-sensor", "P(x > 0 | S=sound)", {}),
    ("diagnostic-test", "solve_for(p; P(D=yes | T=pos) = 1/2)", {}),
    *(("a -> b -> c", f"holds(P(c | a, b) = P(c | {given}))", {}) for given in "ab"),
    *(("sprinkler", f"holds(P(S, R | {given}) = P(S | {given}) P(R | {given}))", {}) for given in "CW"),
    (SQUARE, "holds(a ⊥ b | c and a ⊥ c => a ⊥ b, c)", {}),
    (SQUARE, "holds(a ⊥ b and a ⊥ c => a ⊥ b, c)", {}),
    *(("sprinkler", question, {}) for question in ["cpdag", "equivalence_class", "polytree", "reverse(S -> W)"]),
    *(("sprinkler", question, {}) for question in ["ordered_markov", "local_markov", "chow_liu", "model"]),
    *((SQUARE, question, {}) for question in ["treewidth", "condition_on(a)", "sum_out(a)", "pairwise_markov"]),
    ("blankets: {a: [b], b: [a, c], c: [b]}", "factorization", {}),
    (FEVER, "P(Cold | Fever=t, Both=f)", {}),
]


@functools.cache
def model(name):
    return symbpgm.load(name) if name in symbpgm.examples() else symbpgm.loads(name)


@functools.cache
def solutions():
    return [symbpgm.solve(model(name), question, **options) for name, question, options in CASES]
