# An assignment to start from. Try it, hand it out and grade it:
#   symbpgm sheet THIS.yaml --dry-run
#   symbpgm sheet THIS.yaml -o sheets --format pdf
#   symbpgm grade THIS.yaml sheets/answers.csv -o graded
format: 2                    # Prose is Markdown, with $maths$ and ![images](file.png).
title: Homework 1
course: Graphical models
# due: 2027-02-03
lang: en                     # Or zh.
seed: 1                      # Another seed gives other variants. Leave it alone once the sheets are out.
students: [s001, s002, s003] # Or a CSV file, such as the export of a Canvas or Moodle gradebook.
attempts: latest             # Of several submissions: latest, first, best or each.
credit: {rounding: 75%}      # A share of the points for a known mistake, here in every problem.
text: |
  Your numbers are your own, so discuss **methods** with others, and not answers.

problems:
  - id: q1
    text: Clouds $C$ affect the sprinkler $S$ and the rain $R$, and either may wet the grass $W$.
    model: sprinkler         # One of `symbpgm examples`, a file beside this one, or a model written in place.
    vary: {near: 0.1, distinct: true}   # Each student gets tables within 0.1 of the model's own.
    rounding: 3 decimals
    parts:                   # They share one variant, and their columns are q1a, q1b and so on.
      - {id: a, question: "P(W=t)"}
      - {id: b, question: "P(R=t, W=t)"}
      # With `uses`, a slip in (a) or (b) is charged only there.
      - {id: c, question: "P(R=t | W=t)", points: 2, uses: [a, b]}
      - {id: d, question: "S _|_ R | W", require: reason}
      - id: e
        text: The grass is wet. Why does rain become less likely when you learn that the sprinkler was on?
        essay: The sprinkler explains the wet grass away.   # Only the marker sees this.

  - id: q2
    text: A disease $D$ has the prevalence <p>. A test $T$ for it has the sensitivity <s> and the specificity <c>.
    model: diagnostic-test   # Its parameters are p, s and c. A gap such as <p> shows what was drawn.
    question: P(D=yes | T=pos)
    points: 2
    vary:
      values: {p: 0.01..0.05, s: 0.8..0.95 step 0.05, c: [0.9, 0.95]}
    credit: {not-normalized: 1/2}

  - id: q3
    model: {variables: [a, b, c, d, e, f], graph: []}
    question: separated(<x>; <y> | <z>)   # These gaps are filled with variables.
    vary: {edges: 6, collider: true}      # A graph for each student, in which a collider decides the answer.
    space: 3                              # Lines to write on.
