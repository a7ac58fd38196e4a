"""At least one use of every kind of question, for the tests that must cover them all."""

import functools
from pathlib import Path

import symbpgm

DATA = Path(__file__).parents[1] / "examples" / "data"
SQUARE = "a -- b -- c -- d -- a"
FRONT_DOOR = "X -> M -> Y, X <-> Y"
FORECAST = """
variables: {W: [sun, rain], F: [good, bad]}
parameters: {p: probability}
conditionals:
  P(W=rain): p
  P(F=good | W): {sun: 0.9, rain: 0.2}
decisions: {Hike: [go, stay]}
utilities:
  U(Hike, W): {"go, sun": 10, "go, rain": -6, "stay, sun": 2, "stay, rain": 4}
"""
FEVER = """
variables: {Cold: [t, f], Flu: [t, f], Fever: [t, f], Both: [t, f]}
conditionals:
  P(Cold): [0.2, 0.8]
  P(Flu): [0.1, 0.9]
  P(Fever | Cold, Flu): noisy_or(0.4, 0.8; leak=0.01)
  P(Both | Cold, Flu): equals(Cold and Flu)
"""
TOSSES = (
    "{plates: {i: n}, variables: {x_i: [0, 1]}, parameters: {p: probability}, conditionals: {P(x_i): bernoulli(p)}}"
)
HEIGHTS = """
plates: {i: n}
variables: {x_i: real}
parameters: {mu: real, sigma: positive}
conditionals: {P(x_i): "normal(mu, sigma^2)"}
"""
WEIGHINGS = """
plates: {i: n}
variables: {mu: real, x_i: real}
conditionals: {P(mu): "normal(0, 4)", P(x_i | mu): "normal(mu, 2)"}
"""
DIE = """
plates: {i: n}
variables: {w: simplex(3), x_i: [r, g, b]}
conditionals: {P(w): "dirichlet(2, 2, 3)", P(x_i | w): categorical(w)}
"""
CALLS = """
plates: {i: n}
variables: {rate: positive, x_i: natural}
conditionals: {P(rate): "gamma(3, 2)", P(x_i | rate): poisson(rate)}
"""
MIXTURE = """
plates: {i: n}
variables: {z_i: [a, b], x_i: real}
conditionals: {P(z_i): [0.5, 0.5], P(x_i | z_i): {a: "normal(0, 1)", b: "normal(4, 2)"}}
"""
PRECISION = "gaussian: {variables: [x, y, z], mean: [1, 0, -1], precision: [[2, -1, 0], [-1, 2, -1], [0, -1, 2]]}"
LINEAR = """
variables: {x: real, y: real, z: real}
conditionals: {P(x): "normal(1, 4)", P(y | x): "normal(x/2 - 3, 4)", P(z | y): "normal(1 - y, 3)"}
"""
WALK = "kalman: {prior: [0, 1], transition: [2, 4], emission: [1, 3]}"
RING = """
markov_chain:
  steps: 5
  state: {S: [a, b, c, d]}
  initial: [1, 0, 0, 0]
  transition: {a: [0, 2/3, 0, 1/3], b: [1/4, 0, 3/4, 0], c: [0, 1/2, 0, 1/2], d: [1/2, 0, 1/2, 0]}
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
    # Its own integral converges for every r, and Z only for some.
    (
        "variables: {x: real, y: real}\nparameters: {r: real}\nenergy: {'E(x, y)': x^2 + y^2 + 2*r*x*y}",
        "P(x | y=2)",
        {},
    ),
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
    *(("coin", question, {}) for question in ["posterior(theta | x)", "P(x=(1, 0, 1))", "variance(theta | x=(1, 0))"]),
    *(
        (CALLS, f"{asked} | x=(2, 0, 4))", {})
        for asked in ["posterior(rate", "predictive(x=1", "mode(rate", "P(rate > 1"]
    ),
    *((WEIGHINGS, f"{asked} | x=(2.5, -1))", {}) for asked in ["posterior(mu", "predictive(x"]),
    (DIE, "mode(w | x=(r, r, g))", {}),
    *((TOSSES, question, {}) for question in ["mle(p | x)", "mle(p | x=(0, 0))", "kl(gamma(2, 1); gamma(3, 2))"]),
    (HEIGHTS, "mle(sigma | x=(1, 2, 4, 7))", {}),
    (MIXTURE, "em(x=(0, 1, 2.5, 5))", {}),
    *(
        (PRECISION, question, {})
        for question in ["posterior(x, y | z=1)", "independent(x; z | y)", "mean_field(2 | z=1)"]
    ),
    *((LINEAR, question, {}) for question in ["posterior(x | z=1)", "covariance(x, y | z=2)"]),
    *((WALK, question, {}) for question in ["predict(2.5)", "smooth(x1 | 2.5, ?, 3)"]),
    ("tracking", "filter(2, 3.5)", {}),
    *((RING, question, {}) for question in ["irreducible", "period", "reversible", "hitting_time(a -> c)"]),
    *(("umbrella", question, {}) for question in ["backward(R1=t | t, f, t)", "baum_welch(R2=f | R1=t; t, f)"]),
    ("umbrella", "particles(t, t, f; 0.2, 0.9, 0.5, 0.1, 0.95, 0.6 | t)", {}),
    ("four-friends", "acceptance(A=0, B=0, C=0, D=0 -> B=1; forward=1/2, backward=1/4)", {}),
    ("four-friends", "metropolis(0.3, 0.8, 0.6, 0.001; A=0, B=0, C=0 | D=1)", {}),
    *(("sprinkler", question, {}) for question in ["acceptance_rate(S=t, W=t)", "weight_variance(S=t, W=t)"]),
    ("sprinkler", "fit(C=t | W=t; prior=1)", {"data": DATA / "lawn.csv"}),
    *(
        ("kidney-stones", question, {})
        for question in ["P(Success=t | do(Surgery=open))", "P(Success | do(Surgery), Stone=small)"]
    ),
    *(
        (FRONT_DOOR, question, {})
        for question in ["frontdoor(X; Y | M)", "backdoor(M; Y | X)", "adjustment_sets(M; Y)"]
    ),
    *((FRONT_DOOR, question, {}) for question in ["identify(Y | do(X))", "identifiable(Y | do(M), X)"]),
    ("burglary", "sensitivity(B=t | J=t, M=t)", {}),
    ("X -> Y, X <-> Y", "identify(Y | do(X))", {}),
    (FEVER, "counterfactual(Both=t | Both=f; do(Flu=t))", {}),
    *(
        ("oil-wildcatter", question, {})
        for question in ["meu", "policy", "vpi(Oil)", "expected_utility(Test=no)", "P(Oil | Test=yes, Result=open)"]
    ),
    *((FORECAST, question, {}) for question in ["vpi(F)", "policy"]),
]


@functools.cache
def model(name):
    return symbpgm.load(name) if name in symbpgm.examples() else symbpgm.loads(name)


@functools.cache
def solutions():
    return [symbpgm.solve(model(name), question, **options) for name, question, options in CASES]
