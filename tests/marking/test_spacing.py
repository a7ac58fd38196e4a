"""Chinese needs no spaces, and a keyboard gives it wide signs. Neither changes what an answer means."""

import every_question
import pytest

import symbpgm

SMART = "student", "P(I=high | S=high)"
RAIN = "sprinkler", "P(R=t | W=t)"


@pytest.mark.parametrize(
    ("problem", "text", "right", "wrong"),
    [
        (SMART, "先验为0.3。0.3×0.8=0.24。0.24/{}", "0.275", "0.375"),
        (SMART, "{}", "0。873", "0。783"),
        (SMART, "①P(S=high)=0.275。②P(I=high|S=high)={}", "0.873", "0.783"),
        (SMART, "设H表示高智商，T表示SAT高分。\nP（H，T）=0.24\nP（H|T）={}", "0.873", "0.783"),
        (RAIN, "记a=P(R=t,W=t)，b=P(R=f,W=t)。\na=0.4581\nb=0.189\n所求概率=a/(a+b)≈{}", "0.708", "0.807"),
        (RAIN, "a = 0.4581\nb = 0.189\nP(R=t | W=t) = \\frac{{a}}{{a+b}} = {}", "0.708", "0.807"),
        (RAIN, "P(R=t|W=t)≈{}。用0.369+0.0891=0.4581除以P(W=t)=0.6471即得。", "0.708", "0.807"),
        (RAIN, "I get {} (0.4581 divided by 0.6471).", "0.708", "0.807"),
        (("umbrella", "filter(t, f)"), "归一化得（{}）", "69/397，328/397", "328/397，69/397"),
        (("umbrella", "filter(t, f)"), "({})", "69/397,328/397", "328/397,69/397"),
        (("sprinkler", "P(C | S=t)"), "P(C|S=t)=α<0.5×0.1,0.5×0.5>=α<0.05,0.25>=<{}>", "1/6,5/6", "1/5,4/5"),
        (("burglary", "P(E | A=t)"), "-地震：{}\n-没有地震：0.769", "0.231", "0.321"),
        (("student", "map(G | L=weak)"), "最可能的成绩是{}（后验概率最大）", "C", "B"),
        (("a -> c <- b", "factorization"), "联合分布可分解为P(a)P(b)P(c|{})", "a,b", "a"),
    ],
)
def test_the_right_one_is_accepted_and_the_wrong_one_is_not(problem, text, right, wrong):
    name, question = problem
    verdict = symbpgm.check(every_question.model(name), question, text.format(right))
    assert verdict.accepted, verdict.feedback
    assert not symbpgm.check(every_question.model(name), question, text.format(wrong)).accepted
