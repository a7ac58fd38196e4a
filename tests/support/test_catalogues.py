import ast
import re
import tomllib
from pathlib import Path

import symbpgm
from symbpgm.proof import rules
from symbpgm.proof.steps import Rule
from symbpgm.support.wording import LANGUAGES, catalogue

PACKAGE = Path(symbpgm.__file__).parent
TREES = [ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")]
TERMS = """有向模型 无向模型 贝叶斯网络 马尔可夫随机场 因子图 团 团势能 未归一化概率函数 配分函数 能量函数
不道德 道德化 弦 弦图 三角形化图 原始采样 拓扑排序 潜变量 结构学习 近似推断"""


def slots(sentence):
    return set(re.findall(r"\{(\w+)\}", sentence))


def test_every_sentence_is_in_every_language_with_the_same_slots():
    for key, entry in catalogue().items():
        assert set(LANGUAGES) <= set(entry), key
        assert all(slots(entry[language]) == slots(entry["en"]) for language in LANGUAGES), key


def test_no_key_is_defined_twice():
    files = [
        tomllib.loads(path.read_text(encoding="utf-8")) for path in (PACKAGE / "support" / "wording").glob("*.toml")
    ]
    assert sum(map(len, files)) == len(catalogue())


def keys(node):
    if isinstance(node, ast.IfExp):
        return keys(node.body) + keys(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def test_every_key_in_the_code_has_its_sentence_and_fills_its_slots():
    for call in (node for tree in TREES for node in ast.walk(tree) if isinstance(node, ast.Call)):
        given = {keyword.arg for keyword in call.keywords}
        for key in keys(call.args[0]) if getattr(call.func, "id", "") == "say" and None not in given else ():
            assert slots(catalogue()[key]["en"]) <= given, key


def test_no_sentence_is_unused():
    nodes = [node for tree in TREES for node in ast.walk(tree)]
    literal = {node.value for node in nodes if isinstance(node, ast.Constant)}
    templates = "".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.html"))
    literal |= set(re.findall(r'sentence\("(.*?)"\)', templates))
    stems = tuple(each for each in literal if isinstance(each, str) and re.fullmatch("[a-z-]+-", each) and each != "-")
    assert [key for key in catalogue() if key not in literal and not key.startswith(stems)] == []


def test_the_chinese_uses_the_terms_of_the_textbook():
    chinese = "".join(entry["zh"] for entry in catalogue().values())
    assert [term for term in TERMS.split() if term not in chinese] == []


def test_every_step_opens_with_a_sentence_of_its_rule():
    """Also in the branches that no other test reaches."""
    known = [rule for rule in vars(rules).values() if isinstance(rule, Rule)]
    sentences = [key for rule in known for key in rule.sentences]
    assert len(set(sentences)) == len(sentences)
    assert set(sentences) <= set(catalogue())
    assert len({rule.id for rule in known}) == len(known)
    functions = (node for tree in TREES for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    checked = 0
    for function in functions:
        said = {}
        for node in sorted(ast.walk(function), key=lambda each: getattr(each, "lineno", 0)):
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                said[node.targets[0].id] = node.value
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "step":
                sentence = said.get(getattr(node.args[1], "id", ""), node.args[1])
                if getattr(getattr(sentence, "func", None), "id", "") == "say" and hasattr(node.args[0], "attr"):
                    assert set(keys(sentence.args[0])) <= set(getattr(rules, node.args[0].attr).sentences), node.lineno
                    checked += 1
    assert checked > 100
