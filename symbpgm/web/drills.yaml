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
  - id: message
    model: {variables: [a, b, c], factors: {"f(a)": table, "g(a, b)": table, "h(b, c)": table}}
    question: message(h -> c)
    vary: {tables: all, denominator: 6}
  - id: filtering
    model: umbrella
    question: filter(<u>, <v>)
    vary: {near: 0.2, denominator: 10, values: {u: [t, f], v: [t, f]}}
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
