# The built-in drills. The title of each is the sentence drill-ID of the wording.
format: 2
problems:
  - id: bayes
    model: diagnostic-test
    question: P(D=yes | T=<t>)
    vary: {values: {p: 0.01..0.2, s: 0.7..0.99, c: 0.7..0.99}}
  - id: elimination
    model: sprinkler
    vary: {near: 0.2, denominator: 10}
    parts:
      - {id: a, question: "P(W=t)"}
      - {id: b, question: "P(R=t, W=t)"}
      - {id: c, question: "P(R=t | W=t)", uses: [a, b]}
  - id: table
    model: {variables: {A: [t, f], B: [t, f], C: [t, f]}, graph: "A -> B -> C"}
    question: P(A | C=<c>)
    vary: {tables: all, distinct: true}
  - id: mpe
    model: {variables: {A: [t, f], B: [t, f], C: [t, f]}, graph: "A -> C <- B"}
    question: mpe(C=<c>)
    vary: tables
  - id: sensitivity
    model: {variables: {A: [t, f], B: [t, f]}, graph: "A -> B"}
    question: sensitivity(A=t | B=<b>)
    vary: {tables: all, distinct: true}
  - id: factorization
    model: {variables: [a, b, c, d, e], graph: []}
    question: factorization
    vary: {edges: 5}
  - id: parameters
    model: {variables: {a: [0, 1], b: [0, 1, 2], c: [0, 1], d: [0, 1, 2], e: [0, 1]}, graph: []}
    question: parameters
    vary: {edges: 5}
  - id: separation
    model: {variables: [a, b, c, d, e, f], graph: []}
    question: separated(<x>; <y> | <z>)
    vary: {edges: 6, collider: true}
  - id: blanket
    model: {variables: [a, b, c, d, e, f, g], graph: []}
    question: blanket(<x>)
    vary: {edges: 8}
  - id: moralize
    model: {variables: [a, b, c, d, e, f], graph: []}
    question: moralize
    vary: {edges: 8}
  - id: cpdag
    model: {variables: [a, b, c, d, e], graph: []}
    vary: {edges: 5}
    parts:
      - {id: a, question: cpdag}
      - {id: b, question: equivalence_class}
  - id: markov
    model: {variables: [a, b, c, d, e], graph: []}
    vary: {edges: 5}
    parts:
      - {id: a, question: ordered_markov}
      - {id: b, question: polytree}
  - id: reduction
    model: {variables: [a, b, c, d, e, f], graph: "a -- b"}
    vary: {edges: 8}
    parts:
      - {id: a, question: condition_on(<x>)}
      - {id: b, question: sum_out(<x>)}
      - {id: c, question: treewidth}
  - id: reversal
    model: {variables: [a, b, c, d, e], graph: []}
    question: reverse(<x> -> <y>)
    vary: {edges: 6}
  - id: story
    model:
      variables: {R: [t, f], S: [t, f], W: [t, f]}
      parameters: {r: probability, s: probability}
      conditionals: {P(R=t): r, P(S=t): s, "P(W | R, S)": equals(R or S)}
    text: >
      It rains (R) on a share <r> of all days. A timer, which knows nothing of the weather, runs the sprinkler (S) on a
      share <s> of them. The grass is wet (W) exactly when there has been rain or sprinkling.
    question: model(tables)
    vary: {values: {r: 0.1..0.6, s: 0.1..0.6}}
  - id: odds
    model: sprinkler
    question: P(R=t | S=<s>) / P(R=f | S=<s>)
    vary: {near: 0.2, denominator: 10}
  - id: moments
    model: {variables: {x: [0, 1, 2], y: [0, 1]}, graph: "x -> y"}
    vary: {tables: all, distinct: true}
    parts:
      - {id: a, question: "P(x + y >= 2)"}
      - {id: b, question: "variance(x)"}
      - {id: c, question: "covariance(x, y)"}
  - id: information
    model: {variables: {A: [t, f], B: [t, f]}, graph: "A -> B"}
    vary: {tables: all, distinct: true}
    parts:
      - {id: a, question: "entropy(B | A)"}
      - {id: b, question: "mutual_information(A; B)"}
  - id: solving
    model: diagnostic-test
    question: solve_for(p; P(D=yes | T=pos) = 1/2)
    vary: {values: {s: 0.7..0.99, c: 0.7..0.99}}
  - id: identity
    model: {variables: [a, b, c, d], graph: []}
    question: holds(P(<x> | <y>, <z>) = P(<x> | <z>))
    vary: {edges: 3}
  - id: noisy-or
    model:
      variables: {Cold: [t, f], Flu: [t, f], Fever: [t, f]}
      parameters: {c: probability, k: probability}
      conditionals: {P(Cold): [0.2, 0.8], P(Flu): [0.1, 0.9], "P(Fever | Cold, Flu)": "noisy_or(c, k; leak=0.1)"}
    question: P(Fever=t | Cold=t)
    vary: {values: {c: 0.2..0.6, k: 0.5..0.9}}
  - id: chow-liu
    model: sprinkler
    question: chow_liu
    vary: {tables: all, distinct: true}
  - id: triangulate
    model: {variables: [a, b, c, d, e, f, g], graph: "a -- b"}
    question: triangulate
    vary: {edges: 9}
  - id: junction-tree
    model: {variables: [a, b, c, d, e, f], graph: "a -- b"}
    question: junction_tree
    vary: {edges: 7}
  - id: partition
    model: {variables: [a, b, c], factors: {"phi1(a, b)": table, "phi2(b, c)": table}}
    vary: {tables: all, denominator: 6}
    parts:
      - {id: a, question: Z}
      - {id: b, question: "P(a=1)", uses: [a]}
  - id: energy
    model:
      variables: {s1: [-1, 1], s2: [-1, 1]}
      parameters: {w: real, h: real}
      energy: {"E(s1, s2)": -w*s1*s2 - h*s1}
    vary: {values: {w: -9..9, h: 1..9}}
    parts:
      - {id: a, question: "P(s1=1 | s2=<s>)"}
      - {id: b, question: "free_energy(s1=1)"}
  - id: boltzmann
    model:
      rbm: {visible: 2, hidden: 1, weights: [[u], [w]], visible_bias: [0, 0], hidden_bias: [c]}
      parameters: {u: real, w: real, c: real}
    vary: {values: {u: 1..4, w: -4..-1, c: -2..2}}
    parts:
      - {id: a, question: "P(h1=1 | v1=1, v2=<v>)"}
      - {id: b, question: "free_energy(v1=1, v2=<v>)"}
  - id: factor-graph
    model: {variables: [a, b, c, d, e], graph: []}
    question: factor_graph
    vary: {edges: 5}
  - id: message
    model: {variables: [a, b, c], factors: {"f(a)": table, "g(a, b)": table, "h(b, c)": table}}
    question: message(h -> c)
    vary: {tables: all, denominator: 6}
  - id: filtering
    model: umbrella
    question: filter(<u>, <v>)
    vary: {near: 0.2, denominator: 10, values: {u: [t, f], v: [t, f]}}
  - id: ancestral
    model: sprinkler
    question: sample(<a>, <b>, <c>, <d>)
    vary: {values: {a: [0.15, 0.35, 0.65, 0.85], b: [0.05, 0.35, 0.75], c: [0.15, 0.55, 0.95], d: [0.25, 0.65, 0.95]}}
  - id: gibbs
    model: sprinkler
    question: gibbs(R | C=<c>, S=t, W=<w>)
    vary: {near: 0.2, denominator: 10}
  - id: weighting
    model: sprinkler
    question: weight(C=<c>, R=<r> | S=t, W=t)
    vary: {near: 0.2, denominator: 10}
  - id: gaussian
    model:
      variables: {x: real, y: real}
      parameters: {m: real, v: positive}
      conditionals: {P(x): "normal(m, v)", P(y | x): "normal(x, 1)"}
    question: P(x | y=<o>)
    vary: {values: {m: 0..5, v: 1..4, o: 1..9}}
  - id: conjugate
    model: coin
    vary: {values: {a: 1..6, b: 1..6, u: [0, 1], v: [0, 1], w: [0, 1]}}
    parts:
      - {id: a, question: "posterior(theta | x=(1, <u>, 1, <v>, 0, <w>))"}
      - {id: b, question: "predictive(x=1 | x=(1, <u>, 1, <v>, 0, <w>))"}
      - {id: c, question: "mode(theta | x=(1, <u>, 1, <v>, 0, <w>))"}
  - id: estimate
    model:
      plates: {i: n}
      variables: {x_i: real}
      parameters: {mu: real, v: positive}
      conditionals: {P(x_i): "normal(mu, v)"}
    vary: {values: {r: 0..3, s: 2..6, t: 4..9, u: 5..12}}
    parts:
      - {id: a, question: "mle(mu | x=(<r>, <s>, <t>, <u>))"}
      - {id: b, question: "mle(v | x=(<r>, <s>, <t>, <u>))"}
  - id: divergence
    model: {variables: [a], graph: []}
    question: kl(normal(<m>, <v>); normal(0, <w>))
    vary: {values: {m: 1..4, v: 1..3, w: 2..6}}
  - id: mixture
    model:
      plates: {i: n}
      variables: {z_i: [1, 2], x_i: real}
      conditionals: {P(z_i): [0.5, 0.5], P(x_i | z_i): {1: "normal(0, 1)", 2: "normal(2, 1)"}}
    question: em(x=(<r>, 1, <s>))
    vary: {values: {r: -1..0.5, s: 1.5..3}}
  - id: conditioning
    model:
      parameters: {m: real, c: real}
      gaussian: {variables: [x, y], mean: [m, 1], covariance: [[4, c], [c, 5]]}
    question: posterior(x | y=<o>)
    vary: {values: {m: 0..5, c: [-3, -2, -1, 1, 2, 3], o: 2..6}}
  - id: kalman
    model:
      parameters: {q: positive, r: positive}
      kalman: {prior: [0, 1], transition: [1, q], emission: [1, r]}
    vary: {values: {q: 1..4, r: 1..4, u: 1..6, v: 1..6}}
    parts:
      - {id: a, question: "filter(<u>)"}
      - {id: b, question: "filter(<u>, <v>)"}
  - id: chain
    model:
      markov_chain:
        steps: 2
        state: {S: [a, b, c]}
        initial: [1, 0, 0]
        transition: {a: [0.5, 0.5, 0], b: [0.2, 0.4, 0.4], c: [0.1, 0.6, 0.3]}
    vary: {tables: [S2], denominator: 10}
    parts:
      - {id: a, question: "hitting_time(a -> c)"}
      - {id: b, question: reversible}
  - id: baum-welch
    model:
      hmm:
        steps: 3
        hidden: {W: [sun, rain]}
        observed: {U: [t, f]}
        initial: [0.5, 0.5]
        transition: {sun: [0.7, 0.3], rain: [0.4, 0.6]}
        emission: {sun: [0.2, 0.8], rain: [0.8, 0.2]}
    vary: {near: 0.1, denominator: 10, values: {u: [t, f]}}
    parts:
      - {id: a, question: "backward(W1=sun | t, <u>, f)"}
      - {id: b, question: "baum_welch(W2=rain | W1=sun; t, <u>, f)"}
  - id: intervention
    model: {variables: {Z: [t, f], X: [t, f], Y: [t, f]}, graph: "Z -> X -> Y, Z -> Y"}
    vary: {tables: all, denominator: 10, distinct: true, values: {x: [t, f]}}
    parts:
      - {id: a, question: "P(Y=t | X=<x>)"}
      - {id: b, question: "P(Y=t | do(X=<x>))"}
  - id: back-door
    model: "A -> X -> M -> Y, A -> C <- B -> Y, C -> X, C -> D, A <- F -> Y"
    vary: {values: {p: [A, B, C, D], q: [F, M], r: [X, C, A]}}
    parts:
      - {id: a, question: "backdoor(X; Y | <p>, <q>)"}
      - {id: b, question: "adjustment_sets(<r>; Y)"}
  - id: identification
    model: "Z -> X -> M -> Y, Z -> Y, M -> W, X <-> Y, X <-> W, Y -> V, Z <-> V"
    vary: {values: {p: [X, Z, M], q: [Y, W, V]}}
    parts:
      - {id: a, question: "identifiable(<q> | do(<p>))"}
      - {id: b, question: "identify(<q> | do(<p>))"}
  - id: counterfactual
    model:
      variables: {Storm: [t, f], Rot: [t, f], Branch: [t, f], Overload: [t, f], Outage: [t, f]}
      parameters: {s: probability, r: probability, v: probability}
      conditionals:
        P(Storm=t): s
        P(Rot=t): r
        P(Overload=t): v
        P(Branch | Storm, Rot): equals(Storm and Rot)
        P(Outage | Branch, Overload): equals(Branch or Overload)
    question: counterfactual(Outage=f | Outage=t; do(Rot=f))
    vary: {values: {s: 0.1..0.9, r: 0.1..0.9, v: 0.1..0.5}}
  - id: decision
    model:
      variables: {Market: [up, down], Report: [good, bad]}
      parameters: {gain: positive, loss: positive}
      conditionals:
        P(Market): [0.5, 0.5]
        P(Report | Market): {up: [0.8, 0.2], down: [0.3, 0.7]}
      decisions: {Invest: ["yes", "no"]}
      utilities:
        U(Invest, Market): {"yes, up": gain, "yes, down": -loss, "no, up": 0, "no, down": 0}
    vary: {near: 0.1, denominator: 10, values: {gain: 60..140 step 10, loss: 60..140 step 10}}
    parts:
      - {id: a, question: "expected_utility(Invest=yes | Report=good)"}
      - {id: b, question: "meu(| Report=bad)"}
      - {id: c, question: vpi(Report)}
  - id: policy
    model:
      variables: {Roof: [sound, leaky], Finding: [dry, damp, unseen]}
      parameters: {fee: positive, loss: positive}
      conditionals:
        P(Roof): [0.7, 0.3]
        P(Finding | Inspect, Roof):
          yes, sound: [0.9, 0.1, 0]
          yes, leaky: [0.2, 0.8, 0]
          no, sound: [0, 0, 1]
          no, leaky: [0, 0, 1]
      decisions: {Inspect: ["yes", "no"], Buy(Finding): ["yes", "no"]}
      utilities:
        Cost(Inspect): [-fee, 0]
        Gain(Buy, Roof): {"yes, sound": 50, "yes, leaky": -loss, "no, sound": 0, "no, leaky": 0}
    vary: {values: {fee: 2..20, loss: 40..160 step 10}}
    parts:
      - {id: a, question: meu}
      - {id: b, question: policy}
  - id: particles
    model: umbrella
    question: particles(t, t, f; <p>, <q>, <r>, <s>, <u>, <v> | t)
    vary: {values: {p: 0.01..0.99, q: 0.01..0.99, r: 0.01..0.99, s: 0.01..0.99, u: 0.01..0.99, v: 0.01..0.99}}
  - id: metropolis
    model: {variables: [a, b, c], factors: {"f(a, b)": table, "g(b, c)": table}}
    question: acceptance(a=<r>, b=0, c=<s> -> b=1)
    vary: {tables: all, denominator: 9}
  - id: mean-field
    model: {variables: [a, b], factors: {"f(a)": table, "g(a, b)": table}}
    question: mean_field(1)
    vary: {tables: all, denominator: 9}
  - id: elbo
    model: {variables: {H: [t, f], V: [t, f]}, latent: [H], graph: "H -> V"}
    question: "elbo(H: [1/2, 1/2] | V=<v>)"
    vary: tables
  - id: count
    text: '$(a \lor \neg b \lor c) \land (\neg a \lor d) \land (b \lor \neg d \lor e) \land (\neg c \lor \neg e)$'
    model: "(a | ~b | c) & (~a | d) & (b | ~d | e) & (~c | ~e)"
    question: Z(<x>=<s>, <y>=<t>)
    rounding: exact
