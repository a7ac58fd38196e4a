# The numbers are those of Koller and Friedman, Probabilistic Graphical Models.
# The difficulty of a course (D) and intelligence (I) decide the grade (G), on which the letter (L) rests.
# Intelligence also shows in the SAT score (S).
title: The student and the letter of recommendation
variables:
  D: [easy, hard]
  I: [low, high]
  G: [A, B, C]
  S: [low, high]
  L: [weak, strong]
conditionals:
  P(D): [0.6, 0.4]
  P(I): [0.7, 0.3]
  P(G | I, D):
    low, easy: [0.3, 0.4, 0.3]
    low, hard: [0.05, 0.25, 0.7]
    high, easy: [0.9, 0.08, 0.02]
    high, hard: [0.5, 0.3, 0.2]
  P(S=high | I): {low: 0.05, high: 0.8}
  P(L=strong | G): {A: 0.9, B: 0.6, C: 0.01}
words:
  D: [difficulty, course, class, 课程难度, 课程, 难度]
  D=easy: [an easy course, 课程容易, 容易, 简单]
  D=hard: [a hard course, difficult, 课程难, 困难]
  I: [intelligence, IQ, 智力, 智商]
  I=low: [low intelligence, unintelligent, 智力低, 低智力, 智商低, 低智商]
  I=high: [high intelligence, intelligent, smart, bright, clever, 智力高, 高智力, 智商高, 高智商, 聪明]
  G: [grade, 成绩]
  S: [SAT score, SAT, SAT成绩]
  S=low: [a low SAT score, SAT低, SAT低分, SAT成绩低, SAT分数低]
  S=high: [a high SAT score, SAT高, SAT高分, SAT成绩高, SAT分数高]
  L: [letter, recommendation, 推荐信]
  L=weak: [a weak letter, 弱推荐信, 推荐信弱]
  L=strong: [a strong letter, 强推荐信, 推荐信强]
