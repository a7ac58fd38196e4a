format: 2
seed: 5
problems:
  - id: near
    model: models/student.yaml
    vary: {near: 20%, distinct: true}
    parts:
      - {id: a, question: "P(L=strong)"}
      - {id: b, question: "P(I=high | L=strong)", uses: [a]}
      - {id: c, text: Why?, essay: Bayes' rule.}
  - id: ranges
    model: models/sprinkler.yaml
    question: P(R=t | W=t)
    vary: {tables: [C], ranges: {"P(W=t | R=t)": 0.8..0.95}}
  - id: values
    model: models/diagnostic-test.yaml
    question: P(D=yes | T=pos)
    vary: {values: {p: 0.01..0.09, s: 0.8..0.95 step 0.05, c: [0.9]}}
  - id: graph
    model: {variables: [a, b, c, d, e], graph: []}
    question: separated(<x>; <y> | <z>)
    vary: {edges: 5, collider: true, trails: 2}
