format: 2
title: Structured probabilistic models
course: Deep learning
due: 2027-02-03
text: |
  The problems follow chapter 16 of *Deep Learning*. Your numbers and graphs are your own, so discuss **methods** with
  others, and not answers. You may show your work, with one equality on each line.
seed: 2026
students: students.csv
credit: {rounding: 75%, too-few-digits: 75%, rounded-early: 75%, lines: 1/2}
problems:
  - id: q1
    text: Alice, Bob and Carol run a relay race in that order. Each finishing time is recorded as one of 100 values.
    model: relay-race
    question: parameters
  - id: q2
    text: A disease $D$ has the prevalence <p>. A test $T$ for it has the sensitivity <s> and the specificity <c>.
    model: diagnostic-test
    question: P(D=yes | T=pos)
    points: 2
    vary:
      values: {p: 0.01..0.1, s: 0.8..0.95 step 0.05, c: 0.8..0.95 step 0.05}
    credit: {not-normalized: 1/2, reversed-conditional: 1/4}
  - id: q3
    text: Clouds $C$ affect the sprinkler $S$ and the rain $R$, and either of those may wet the grass $W$.
    model: sprinkler
    vary: {tables: [C, S, R], near: 0.1, denominator: 20}
    rounding: 3 decimals
    credit: {not-normalized: 1/2, evidence-ignored: 1/3}
    parts:
      - {id: a, question: "P(W=t)"}
      - {id: b, question: "P(R=t, W=t)"}
      - {id: c, question: "P(R=t | W=t)", uses: [a, b]}
      - id: d
        text: The grass is wet. Why does rain become less likely when you learn that the sprinkler was on?
        essay: Explaining away. Observing the collider $W$ makes its causes dependent, and one cause is enough.
  - id: q4
    model: {variables: [a, b, c, d, e, f], graph: []}
    question: separated(<x>; <y> | <z>)
    vary: {edges: 6, collider: true}
  - id: q5
    model: {variables: [a, b, c, d, e, f], graph: "a -> c <- b -> d -> e <- c, e -> f <- a"}
    question: blanket(<x>)
  - id: q6
    model: {variables: [a, b, c, d, e, f], graph: "a -> c <- b -> d -> e <- c, e -> f <- a"}
    question: moralize
  - id: q7
    model: a -- b -- c -- d -- e -- a
    question: triangulate
  - id: q8
    model:
      variables: [a, b, c]
      factors: {"phi1(a, b)": table, "phi2(b, c)": table}
    question: Z
    points: 2
    vary: {tables: all, denominator: 5}
  - id: q9
    text: The probability of a state is proportional to $e^{-E}$, where $E$ is the energy below.
    model:
      variables: {s1: [-1, 1], s2: [-1, 1]}
      parameters: {w: real}
      energy: {"E(s1, s2)": -w*s1*s2}
    question: P(s1=1 | s2=1)
    points: 2
  - id: q10
    text: Rain $R$ is hidden. Each day you see whether an umbrella $U$ is carried.
    model: umbrella
    question: filter(<u>, <v>)
    points: 2
    vary:
      values: {u: [t, f], v: [t, f]}
      mistakes: [not-normalized, evidence-ignored]
