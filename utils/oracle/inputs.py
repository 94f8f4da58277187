"""The inputs of a random subject, and how a driver goes through their values.

A test generator may give a parameter any value, length or alias. So a subject
sees a wide or indirect input only through the `reads` and `terms` here, which
tell no more cases apart than the driver tries.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random


@dataclass
class Input:
    combinations: int
    # The driver's statements, which call choose(), and what it then passes.
    choice: str
    parameters: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    # At file scope, of the subject and of the driver.
    declarations: str = ""
    stubs: str = ""
    # Statements with which the subject begins.
    prologue: list[str] = field(default_factory=list)
    # Expressions of the type int, whose magnitude is below 256.
    reads: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    # Statements in which $ stands for any integer.
    writes: list[str] = field(default_factory=list)
    # Reads that are undefined for some inputs.
    risks: list[str] = field(default_factory=list)


def byte(_: Random, name: str, spelling: str) -> Input:
    choice = f"{spelling} {name} = ({spelling})choose(256);"
    return Input(256, choice, [f"{spelling} {name}"], [name], reads=[name])


def unsigned_byte(random: Random, name: str) -> Input:
    return byte(random, name, "unsigned char")


def signed_byte(random: Random, name: str) -> Input:
    return byte(random, name, "signed char")


def boolean(_: Random, name: str) -> Input:
    choice = f"bool {name} = choose(2);"
    return Input(
        2, choice, [f"bool {name}"], [name], reads=[name], terms=[name]
    )


def bits_of_word(random: Random, name: str) -> Input:
    width, count = random.choice([16, 32, 64]), random.randint(2, 5)
    shift, spelling = random.randint(0, width - count), f"uint{width}_t"
    return Input(
        1 << count,
        f"{spelling} {name} = ({spelling})choose({1 << count}) << {shift};",
        [f"{spelling} {name}"],
        [name],
        reads=[f"(int)({name} >> {shift} & {(1 << count) - 1})"],
    )


def global_variable(_: Random, name: str) -> Input:
    return Input(
        16,
        f"{name} = choose(16);",
        declarations=f"unsigned {name};",
        reads=[f"(int)({name} & 15)"],
        writes=[f"{name} = (unsigned)$;", f"{name} += (unsigned)$;"],
    )


def bit_fields(random: Random, name: str) -> Input:
    declaration = (
        f"struct {name}_bits {{ unsigned low : 2; signed int middle : 3; "
        "bool high : 1; };"
    )
    choice = (
        f"struct {name}_bits {name}; {name}.low = choose(4); "
        f"{name}.middle = choose(8) - 4; {name}.high = choose(2);"
    )
    fields = ["low", "middle", "high"]
    if random.random() < 0.5:
        return Input(
            64,
            choice,
            [f"struct {name}_bits {name}"],
            [name],
            declaration,
            reads=[f"(int){name}.{each}" for each in fields],
            writes=[f"{name}.{each} = $;" for each in fields],
        )
    return Input(
        128,
        f"{choice} int {name}_null = choose(2);",
        [f"struct {name}_bits *{name}"],
        [f"{name}_null ? NULL : &{name}"],
        declaration,
        reads=[f"({name} ? (int){name}->{each} : 1)" for each in fields],
        terms=[name],
        writes=[f"if ({name}) {name}->{each} = $;" for each in fields],
        risks=[f"(int){name}->middle"],
    )


def pointers(random: Random, name: str) -> Input:
    """Two that may be null, equal, overlap, or point into a global."""
    element = random.choice(["unsigned char", "short", "int"])
    length, values = random.choice([(1, 4), (2, 2)])
    # There is room for each beside the other, and for both beside the global.
    size = 3 * length
    pool, pair = f"{name}_pool", [f"{name}_from", f"{name}_to"]
    places = size - length + 1
    choice = [f"{pool}[{i}] = choose({values});" for i in range(size)]
    choice += [f"int {each} = choose({places + 1});" for each in pair]
    made = Input(
        values**size * (places + 1) ** 2,
        " ".join(choice),
        [f"{element} *{each}" for each in pair],
        [f"{each} ? {pool} + {each} - 1 : NULL" for each in pair],
        f"{element} {pool}[{size}];",
        reads=[f"({pool}[0] & {values - 1})"],
        terms=[" == ".join(pair)],
    )
    for each in pair:
        cells = [f"{each}[{i}]" for i in range(length)]
        reads = [f"({cell} & {values - 1})" for cell in cells]
        if random.random() < 0.5:
            made.prologue.append(f"if (!{each}) return -1;")
            made.reads += reads
            made.writes += [f"{cell} = $;" for cell in cells]
        else:
            made.reads += [f"({each} ? {read} : 1)" for read in reads]
            made.writes += [f"if ({each}) {cell} = $;" for cell in cells]
            made.risks += reads
        made.terms.append(each)
    return made


def linked_list(_: Random, name: str) -> Input:
    """Its first two nodes, either of which may close a cycle."""
    nodes, second = f"{name}_nodes", f"{name}->next"
    choice = [f"struct {name}_node {nodes}[3]; int {name}_null = choose(2);"]
    for i in range(2):
        choice += [
            f"{nodes}[{i}].key = choose(4); int {name}{i} = choose(4);",
            f"{nodes}[{i}].next = {name}{i} ? {nodes} + {name}{i} - 1 : NULL;",
        ]
    has_second = f"({name} && {second})"
    choice.append(f"{nodes}[2] = {nodes}[1];")
    return Input(
        512,
        " ".join(choice),
        [f"struct {name}_node *{name}"],
        [f"{name}_null ? NULL : {nodes}"],
        f"struct {name}_node {{ struct {name}_node *next; int key; }};",
        reads=[
            f"({name} ? {name}->key & 3 : 0)",
            f"({has_second} ? {second}->key & 3 : 4)",
        ],
        terms=[
            f"({name} && {second} == {name})",
            f"({has_second} && {second}->next == {name})",
            f"({has_second} && {second}->next)",
        ],
        writes=[f"if ({name}) {name}->key = (int)$;"],
        risks=[f"({second}->key & 3)"],
    )


def stub(_: Random, name: str) -> Input:
    """A function that no file defines, which is called twice."""
    results = [f"{name}_first", f"{name}_second"]
    return Input(
        16,
        f"{name}_next = 0; "
        f"{name}_queue[0] = choose(4); {name}_queue[1] = choose(4);",
        declarations=f"int {name}(void);",
        stubs=f"static int {name}_queue[2], {name}_next;\n"
        f"int {name}(void) {{ return {name}_queue[{name}_next++]; }}",
        prologue=[f"int {each} = {name}() & 3;" for each in results],
        reads=results,
    )


def callback(_: Random, name: str) -> Input:
    """No function of a subject has its type."""
    return Input(
        3,
        f"{name}_mode = choose(3);",
        [f"bool (*{name})(void)"],
        [f"{name}_mode ? {name}_stub : NULL"],
        stubs=f"static int {name}_mode;\n"
        f"static bool {name}_stub(void) {{ return {name}_mode == 2; }}",
        prologue=[f"bool {name}_said = {name} && {name}();"],
        reads=[f"{name}_said"],
        terms=[name, f"{name}_said"],
    )


def container(random: Random, name: str) -> Input:
    spelling = random.choice(["std::vector<short>", "std::string"])
    return Input(
        64,
        f"{spelling} {name}(2, 0); {name}[0] = choose(4); "
        f"{name}[1] = choose(4); {name}.resize(choose(4));",
        [f"const {spelling} &{name}"],
        [name],
        reads=[f"({name}.size() > {i} ? {name}[{i}] & 3 : 4)" for i in (0, 1)],
        terms=[f"{name}.empty()", f"{name}.size() > 2"],
    )


Maker = Callable[[Random, str], Input]
MAKERS: list[Maker] = [
    *[unsigned_byte, signed_byte, bits_of_word, pointers] * 2,
    boolean,
    global_variable,
    bit_fields,
    linked_list,
    stub,
    callback,
]


def random_inputs(random: Random, is_cxx: bool, most: int) -> list[Input]:
    """With no more than `most` combinations."""
    makers = MAKERS + [container] * 3 * is_cxx
    inputs: list[Input] = []
    for maker in random.sample(makers, len(makers)):
        made = maker(random, f"in{len(inputs)}")
        # Two sets of pointers could alias in ways that the driver lacks.
        if maker is pointers and any(len(i.arguments) > 1 for i in inputs):
            continue
        if made.combinations <= most and len(inputs) < 4:
            inputs.append(made)
            most //= made.combinations
    return inputs
