# A malformed model gets its file, its line and the cause, and exit status 2.
# RUN: %python %s

from pathlib import Path

from harness.tools import GBT, run

TREE = "features\n A\n  optional\n   B\n"
RULE = TREE + "constraints\n "
XML = '<featureModel><struct><and name="A"/></struct>\n<constraints><rule>%s'
XML += "</rule></constraints></featureModel>"
DEEP = 5000

UVL = [
    (TREE + "   B\n", 5, "'B' is already declared at m.uvl:4"),
    (TREE + "   Sun roof\n", 5, "needs double quotes"),
    (TREE + "\t\t\tC\n", 5, "tabs and spaces"),
    ("features\n    A\n  optional\n", 3, "matches no line above"),
    (TREE + "  C\n", 5, "expected 'mandatory', 'optional'"),
    (TREE + "   optional\n", 5, "expected a feature, not a group"),
    (TREE + "  or\n", 5, "this group is empty"),
    (TREE + "  [2..1]\n   C\n", 5, "exceeds the upper bound"),
    (TREE + " C\n", 5, "a second root"),
    (TREE + '   "C\n', 5, 'the closing " is missing'),
    (TREE + "   C {a 1,\n", 5, "'{' is never closed"),
    (TREE + "   C {a 1, a 2}\n", 5, "'a' is given twice"),
    (TREE + "/* open\n", 5, "has no '*/'"),
    (TREE + "   caf\udce9\n", 5, "not UTF-8"),
    (TREE + "   x.C\n", 5, "no import is called 'x'"),
    (TREE + "constraint\n B\n", 5, "not 'constraint'"),
    (RULE + "A => b", 6, "unknown feature 'b'; did you mean 'B'?"),
    (RULE + "A -> B", 6, "expected '&', '|', '=>' or '<=>', not '-'"),
    (RULE + "A &", 6, "before the line ends"),
    ("imports\n gone\n" + TREE, 2, "'gone.uvl' is missing"),
    ("imports\n m\n" + TREE, 2, "run in a circle"),
    ("include\n Arithmetic.*\n" + TREE, 2, "level 'Arithmetic.*'"),
    (TREE + "   Integer C\n", 5, "level 'Type'"),
    (TREE + "   C cardinality [1..2]\n", 5, "'Arithmetic.feature-cardinality'"),
    (RULE + "B.price > 3", 6, "level 'Arithmetic'"),
    (RULE + "sum(price) > 3", 6, "level 'Arithmetic.aggregate-function'"),
    (RULE + "B == 'x'", 6, "level 'Type.string-constraints'"),
    (RULE + "(" * DEEP + "A" + ")" * DEEP, 6, "more than 256 deep"),
    (RULE + " => ".join("A" * DEEP), 6, "more than 256 deep"),
    (TREE + "   C {a " + "[" * DEEP, 5, "more than 256 deep"),
    ("".join(" " * i + "A\n" for i in range(600)), 514, "more than 256 deep"),
    ("", 0, "the model has no root"),
]
DIMACS = [
    ("1 2 0\n", 1, "the header 'p cnf VARIABLES CLAUSES'"),
    ("p cnf 2\n", 1, "the header must read"),
    ("p cnf 2 1\n1 x 0\n", 2, "'x' is no literal"),
    ("p cnf 2 1\n-2147483648 0\n", 2, "is no literal"),
    ("p cnf 2 2\n1 0\n2", 3, "does not end with 0"),
    ("c 1 A\nc 2 A\np cnf 2 0\n", 2, "already declared"),
    ("c 1 A\nc 1 B\np cnf 2 0\n", 2, "is named 'B' here"),
    ("p cnf 2000000000 0\n", 1, "the limit is 1000000 variables"),
]
FEATURE_IDE = [
    ("<featureModel>\n<struct>\n</featureModel>", 3, "malformed XML"),
    ("<feature_model/>", 1, "SXFM"),
    ("<featureModel/>", 1, "one root feature"),
    ("<featureModel><struct>\n<and/></struct></featureModel>", 2, "no name"),
    (XML % "<var>Zebra</var>", 2, "unknown feature 'Zebra'"),
    (XML % "<imp><var>A</var></imp>", 2, "takes two operands, and has 1"),
    (XML % "<xor/>", 2, "not <xor>"),
    (XML % ("<not>" * DEEP + "</not>" * DEEP), 2, "more than 256 deep"),
]
OTHER = [("Dear reader", 0, "no feature model"), ("\0\1", 0, "not text")]

for name, cases in [
    ("m.uvl", UVL),
    ("m.cnf", DIMACS),
    ("m.xml", FEATURE_IDE),
    ("m", OTHER),
]:
    for text, line, cause in cases:
        Path(name).write_text(text, errors="surrogateescape")
        result = run([GBT, "features", "check", name], check=False)
        start = f"{name}:{line}: error: " if line else f"{name}: error: "
        assert (result.returncode, result.stdout) == (2, ""), (cause, result)
        assert result.stderr.startswith(start), (start, result.stderr)
        assert cause in result.stderr, (cause, result.stderr)

# Tools do write wrong headers.
Path("m.cnf").write_text("p cnf 1 3\n1 -2 0\n")
warnings = run([GBT, "features", "check", "m.cnf"]).stderr
assert "m.cnf:1: warning: the header states 3 clauses" in warnings
assert "a clause uses variable 2" in warnings
