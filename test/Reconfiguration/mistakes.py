# Each mistake in a specification gets its file, its line and its cause.
# RUN: %python %s

from pathlib import Path

from harness.tools import GBT, run

ROOT = "features\n A {stages {static ['build'], dynamic ['run']}}\n  optional\n"
ITEM = ROOT + "   B {abstract,\n    %s}\n"
MODEL = (
    ROOT
    + "   B {n {min 1, max 3}, e {values ['x', 'y']}, price 3}\n"
    + "   C {n {min 0, max 999}, e {values 'y'}, w {min 0, max 9999}}\n"
)
RULE = MODEL + "constraints\n "
MODELS = [
    ("features\n A {stages {}}", 2, "there is no stage"),
    ("features\n A {stages {statik 'a'}}", 2, "did you mean 'static'?"),
    ("features\n A {stages {static 'a', dynamic 'a'}}", 2, "listed twice"),
    ("features\n A {stages {static [1, 2]}}", 2, "needs names in quotes"),
    (ITEM % "stages {static 'build'}", 5, "differ from those of the root"),
    (ITEM % "binding 'rum'", 5, "unknown stage 'rum'; did you mean 'run'?"),
    (ITEM % "binding []", 5, "'B' has no stage"),
    (ITEM % "resettable, persistent", 5, "either persistent or resettable"),
    (ITEM % "resettable 'yes'", 5, "no value but true or false"),
    (ITEM % "n {min 3, max 1}", 5, "the domain of 'B.n' is empty"),
    (ITEM % "n {values []}", 5, "the domain of 'B.n' is empty"),
    (ITEM % "n {min 3}", 5, "either 'min' and 'max', or 'values'"),
    (ITEM % "n {min 0, max 0.5}", 5, "'max' needs a whole number"),
    (ITEM % "n {values [1, 'a']}", 5, "'values' needs a whole number"),
    (ITEM % "n {values 1, binding 'boot'}", 5, "unknown stage 'boot'"),
    (
        "imports\n part\n" + ROOT + "   part.P {binding 'run'}",
        6,
        "belong in the imported file",
    ),
    (RULE + "D.n > 1", 7, "unknown feature 'D'"),
    (RULE + "B.m > 1", 7, "unknown attribute 'm'"),
    (RULE + "B.price > 1", 7, "'B.price' has no domain"),
    (RULE + "B > 1", 7, "the feature 'B' has no value"),
    (RULE + "B.n = 1", 7, "'B.n' is not true or false"),
    (RULE + "B -> C", 7, "expected '&', '|', '=>' or '<=>', not '-'"),
    (RULE + "B.binding == 'rum'", 7, "unknown stage 'rum'"),
    (RULE + "B.binding == run", 7, "needs single quotes"),
    (RULE + 'B.binding == "run"', 7, "needs single quotes"),
    (RULE + "B.binding > 0", 7, "'B.binding' is no number"),
    (RULE + "B.e == 'z'", 7, "unknown value 'z'"),
    (RULE + "B.e < C.e", 7, "list different values"),
    (RULE + "B.e + 1 > 0", 7, "'+' needs numbers"),
    (RULE + "B.n == 'x'", 7, "can only be compared with"),
    (RULE + "B.n > 1.5", 7, "expected a whole number"),
    (RULE + "B.n >", 7, "before the line ends"),
    (RULE + "B.n / 0 > 1", 7, "always divides by zero"),
    (RULE + "B.n * 900000000000000000 > 1", 7, "can exceed 10^18"),
    (RULE + "C.n * C.n > 1", 7, "1000000 pairs of values"),
    (RULE + "C.w + 1 > 1", 7, "has 10000 values"),
    (RULE + "+".join("1" * 300) + " > 1", 7, "more than 256 deep"),
    (RULE + "avg(n) > 1", 7, "the only function is 'sum'"),
    (RULE + "sum(m) > 1", 7, "no feature has an attribute 'm'"),
    (RULE + "sum(e) > 1", 7, "'B.e' is none"),
]

START = "version: 1\ninitial: S\nstates:\n  S: "
EDGE = START + "[B]\ntransitions:\n  - "
AUTOMATA = [
    ("", 1, "the version is missing"),
    ("version: 2", 1, "reads version 1, and not 2"),
    ("version: 1\nstate: []", 2, "did you mean 'states'?"),
    ("version: 1\ninitial: S", 1, "has no state"),
    ("version: 1\nstates: [S]", 2, "'states' needs entries such as"),
    ("version: 1\nstates: {S: B}", 1, "has no initial state"),
    ("version: 1\nstates: {S: B}\ninitial: T", 3, "unknown state 'T'"),
    (START + "[D]", 4, "unknown feature 'D'"),
    (START + "[B.n]", 4, "compare it under 'where'"),
    (START + "{where: B.m > 1}", 4, "unknown attribute 'm'"),
    (START + "{where: 'B }'}", 4, "expected the end of the line"),
    (START + "\n    where: !B\n", 5, "quotes"),
    (START + "B\n  S: C", 5, "'S'"),
    (EDGE + "{from: S, to: T}", 6, "unknown state 'T'"),
    (EDGE + "{from: S}", 6, "needs both 'from' and 'to'"),
    (EDGE + "S -> S", 6, "entries such as 'from: ...'"),
]

STAGES = "version: 1\nstages:\n  "
CONFIGURATIONS = [
    (STAGES + "boot: {A: true}", 3, "unknown stage 'boot'"),
    (STAGES + "run:\n  build:", 4, "'build' comes before 'run'"),
    (STAGES + "build: [A]", 3, "entries such as 'FEATURE: true'"),
    (STAGES + "build: {D: true}", 3, "unknown feature 'D'"),
    (STAGES + "build: {A: 2}", 3, "'A' needs true or false"),
    (STAGES + "build: {B.n: 4}", 3, "from 1 to 3, not '4'"),
    (STAGES + "build: {B.e: z}", 3, "one of x, y, not 'z'"),
]


def refuses(start: str, cause: str, *arguments: str) -> None:
    result = run([GBT, "features", *arguments], check=False)
    assert (result.returncode, result.stdout) == (2, ""), (cause, result)
    assert result.stderr.startswith(start), (start, result.stderr)
    assert cause in result.stderr, (cause, result.stderr)


Path("part.uvl").write_text("features\n P\n")
Path("good.uvl").write_text(MODEL)
for name, cases, before in [
    ("m.uvl", MODELS, ["--feature-model"]),
    ("a.yaml", AUTOMATA, ["good.uvl", "--automaton"]),
    ("c.yaml", CONFIGURATIONS, ["good.uvl", "--configuration"]),
]:
    for text, line, cause in cases:
        Path(name).write_text(text)
        refuses(f"{name}:{line}:", cause, "check", *before, name)

refuses("gbt:", "cannot read", "check", "good.uvl", "--automaton=gone.yaml")
refuses("a.yaml:", "'stages'", "check", "part.uvl", "--automaton=a.yaml")
refuses("good.uvl:5:", "at most 4096", "export", "good.uvl")

for text, line, cause in [
    (ITEM % "resetable", 5, "did you mean 'resettable'?"),
    ("features\n A {stages ['a']}", 2, "write the stages as in"),
]:
    Path("m.uvl").write_text(text)
    warning = run([GBT, "features", "check", "m.uvl"]).stderr
    assert warning.startswith(f"m.uvl:{line}: warning:") and cause in warning
