# 可由此改写的作业。试运行、发题、批改：
#   symbpgm sheet THIS.yaml --dry-run
#   symbpgm sheet THIS.yaml -o sheets --format pdf
#   symbpgm grade THIS.yaml sheets/answers.csv -o graded
format: 2                    # 题干为 Markdown，可含 $公式$ 和 ![图片](file.png)。
title: 第一次作业
course: 概率图模型
# due: 2027-02-03
lang: zh                     # 或 en。
seed: 1                      # 换种子即换题。发题之后请勿再改。
students: [s001, s002, s003] # 也可以是 CSV 文件，如 Canvas 或 Moodle 成绩册的导出。
attempts: latest             # 多次提交时取哪一次：latest、first、best 或 each。
credit: {rounding: 75%}      # 已知错误可得的分数比例，此处对所有题目有效。
text: |
  每人的数据各不相同，可以讨论**方法**，请勿对答案。

problems:
  - id: q1
    text: 多云 $C$ 影响洒水器 $S$ 和降雨 $R$，二者都可能使草地变湿 $W$。
    model: sprinkler         # 内置示例（见 symbpgm examples）、同目录下的文件，或直接写出的模型。
    vary: {near: 0.1, distinct: true}   # 每名学生的表格与原表相差不超过 0.1。
    rounding: 3 decimals
    parts:                   # 各小题共用一个变体，对应的列为 q1a、q1b 等。
      - {id: a, question: "P(W=t)"}
      - {id: b, question: "P(R=t, W=t)"}
      # 有了 uses，(a) 或 (b) 的错误只在该小题扣分。
      - {id: c, question: "P(R=t | W=t)", points: 2, uses: [a, b]}
      - {id: d, question: "S _|_ R | W", require: reason}
      - id: e
        text: 已知草地是湿的。为什么得知洒水器开过之后，下雨的可能性变小了？
        essay: 洒水器已经解释了草地为何是湿的。   # 仅评阅人可见。

  - id: q2
    text: 某疾病 $D$ 的患病率为 <p>。检测 $T$ 的灵敏度为 <s>，特异度为 <c>。
    model: diagnostic-test   # 其参数为 p、s 和 c。<p> 这样的空位会填入抽到的值。
    question: P(D=yes | T=pos)
    points: 2
    vary:
      values: {p: 0.01..0.05, s: 0.8..0.95 step 0.05, c: [0.9, 0.95]}
    credit: {not-normalized: 1/2}

  - id: q3
    model: {variables: [a, b, c, d, e, f], graph: []}
    question: separated(<x>; <y> | <z>)   # 这些空位会填入变量。
    vary: {edges: 6, collider: true}      # 每名学生一张图，且答案取决于对撞节点。
    space: 3                              # 留出的作答行数。
