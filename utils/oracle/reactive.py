"""Systems with state: two benchmarks, and random machines with their explorer.

The benchmarks are those of Pretschner and Philipps, "Heuristische Suche in der
Testfallgenerierung", with the branches in a random order.
"""

from dataclasses import dataclass
from random import Random

INIT = "init"


def either(random: Random, condition: str, then: str, otherwise: str) -> str:
    if random.random() < 0.5:
        return f"if ({condition}) {{ {then} }} else {{ {otherwise} }}"
    return f"if (!({condition})) {{ {otherwise} }} else {{ {then} }}"


def shuffled(random: Random, parts: list[str]) -> list[str]:
    return random.sample(parts, len(parts))


def signal(random: Random, name: str) -> str:
    """A sensor is active when high, or when low."""
    return random.choice([name, f"!{name}"])


def traffic_light(random: Random) -> str:
    """It blinks once one loop has signalled for 600 steps in a row."""
    h, v, night = (signal(random, name) for name in ("h", "v", "night"))
    parameters = shuffled(random, ["_Bool h", "_Bool v", "_Bool night"])
    counts = [
        either(random, loop, f"s->{count}++;", f"s->{count} = 0;")
        for loop, count in [(h, "cnt_h"), (v, "cnt_v")]
    ]
    broken = shuffled(random, ["s->cnt_h >= 600", "s->cnt_v >= 600"])
    quiet = shuffled(random, [night, "s->phase == 0", f"!({v})"])
    advance = "s->timer = 0; s->phase = (s->phase + 1) % 6;"
    lines = [
        "struct light { int blink, phase, timer, cnt_h, cnt_v; };",
        f"int step(struct light *s, {', '.join(parameters)}) {{",
        "static const int secs[6] = {30, 3, 2, 20, 3, 2};",
        either(random, "s->blink", "return 6;", ""),
        *shuffled(random, counts),
        either(random, " || ".join(broken), "s->blink = 1; return 6;", ""),
        either(random, " && ".join(quiet), "return 0;", ""),
        either(random, "++s->timer >= secs[s->phase]", advance, ""),
        "return s->phase;",
        "}",
    ]
    return "\n".join(lines) + "\n"


def access_card(random: Random) -> str:
    """It takes 42 steps to empty the counter 4, and 48 for the counter 6."""
    reset, challenge, respond, verify = random.sample(range(4), 4)
    parameters = shuffled(random, ["int op", "int to", "_Bool pin"])
    ways = shuffled(random, ["to != l % 6 + 1", "to != (l + 1) % 6 + 1"])
    barred = f"l ? {' && '.join(ways)} : to < 1 || to > 3"
    restart = "c->level = c->phase = 0; return 0;"
    failed = either(random, "l", "c->cnt[l]--;", "") + " return -3;"
    lines = [
        "static const int MAX[7] = {0, 14, 3, 14, 14, 3, 15};",
        f"static const int NEXT[3] = {{{challenge}, {respond}, {verify}}};",
        "struct card { int level, phase, cnt[7]; };",
        f"void {INIT}(struct card *c) {{",
        "c->level = 4; c->phase = 0;",
        "for (int i = 0; i < 7; i++) { c->cnt[i] = MAX[i]; }",
        "}",
        f"int step(struct card *c, {', '.join(parameters)}) {{",
        "int l = c->level;",
        either(random, f"op == {reset}", restart, ""),
        either(random, "op != NEXT[c->phase]", "c->phase = 0; return -1;", ""),
        either(random, f"op != {verify}", "c->phase++; return 0;", ""),
        "c->phase = 0;",
        either(random, "l && c->cnt[l] == 0", "return -2;", ""),
        either(random, signal(random, "pin"), "", failed),
        either(random, barred, "return -4;", ""),
        "c->cnt[l] = MAX[l]; c->level = to; return 0;",
        "}",
    ]
    return "\n".join(lines) + "\n"


@dataclass(frozen=True)
class Machine:
    """Each step takes an `unsigned char` and a `_Bool`."""

    source: str
    steps: list[str]
    # Whether the state is the global `state`, and not the steps' parameter.
    is_global: bool

    def explorer(self, file: str) -> str:
        """A program that takes every step from every state, breadth first."""
        state = "" if self.is_global else "&state, "
        lines = [
            f'#include "{file}"',
            "#include <stdlib.h>",
            "#include <string.h>",
            "" if self.is_global else "static struct machine state;",
            f"static struct machine found[{MOST_STATES}];",
            "static int count;",
            "static void add(void) {",
            "  for (int i = count; i-- > 0;)",
            "    if (!memcmp(&found[i], &state, sizeof state)) return;",
            f"  if (count == {MOST_STATES}) abort();",
            "  memcpy(&found[count++], &state, sizeof state);",
            "}",
            "int main(void) {",
            f"  {INIT}({state.rstrip(', ')});",
            "  add();",
            "  for (int i = 0; i < count; i++)",
            "    for (int input = 0; input < 512; input++) {",
            "      static struct machine last;",
            *(
                "      memcpy(&state, &found[i], sizeof state);\n"
                f"      {step}({state}input / 2, input % 2);\n"
                "      if (memcmp(&last, &state, sizeof state)) add();\n"
                "      memcpy(&last, &state, sizeof state);"
                for step in self.steps
            ),
            "    }",
            "}",
        ]
        return "\n".join(lines) + "\n"


# Of the fields below: 5 modes, 2 flags, counters to 24 and 6, and 4 notes.
MOST_STATES = 5 * 4 * 25 * 7 * 4


class MachineWriter:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.is_global = random.random() < 0.3
        self.modes = random.randint(2, 5)
        ticks, tries = random.randint(3, 24), random.randint(2, 6)
        self.limits = {"ticks": ticks, "tries": tries}

    def field(self, name: str) -> str:
        return f"state.{name}" if self.is_global else f"s->{name}"

    def atom(self) -> str:
        random, field = self.random, self.field
        relation = random.choice(["==", "!=", "<", ">="])
        counter = random.choice(list(self.limits))
        bound = random.randint(1, self.limits[counter] + 1)
        return random.choice(
            [
                f"{field('mode')} {random.choice(['==', '!='])} "
                f"{random.randrange(self.modes + 1)}",
                signal(random, field(random.choice(["armed", "open"]))),
                f"{field(counter)} {relation} {bound}",
                f"{field('ticks')} {relation} {field('tries')}",
                f"code {relation} {random.randint(1, 255)}",
                f"(code & 3) == {field('note')}",
                signal(random, "on"),
            ]
        )

    def condition(self) -> str:
        text = self.atom()
        for _ in range(self.random.choice([0, 0, 1, 1, 2])):
            text = f"({text}) {self.random.choice(['&&', '||'])} {self.atom()}"
        return text

    def action(self) -> str:
        random, field = self.random, self.field
        name, limit = random.choice(list(self.limits.items()))
        counter, flag = field(name), field(random.choice(["armed", "open"]))
        return random.choice(
            [
                f"{field('mode')} = {random.randrange(self.modes)};",
                f"{field('mode')} = ({field('mode')} + 1) % {self.modes};",
                f"{flag} = {random.choice(['0', '1', 'on', f'!{flag}'])};",
                f"if ({counter} < {limit}) {{ {counter}++; }}",
                f"{counter} = ({counter} + 1) % {limit};",
                f"if ({counter} > 0) {{ {counter}--; }}",
                f"{counter} = 0;",
                f"{field('note')} = code & 3;",
            ]
        )

    def block(self, depth: int) -> list[str]:
        lines = []
        for _ in range(self.random.randint(1, 2 + (depth == 0))):
            choice = self.random.random()
            if depth >= 3 or choice < 0.25 * (depth + 1):
                lines.append(self.action())
            elif choice > 0.9:
                lines.append(f"switch ({self.field('mode')}) {{")
                for mode in range(self.modes):
                    lines += [f"case {mode}:", *self.block(depth + 2), "break;"]
                lines.append("}")
            else:
                lines += [f"if ({self.condition()}) {{", *self.block(depth + 1)]
                if self.random.random() < 0.4:
                    lines += ["} else {", *self.block(depth + 1)]
                lines.append("}")
        return lines

    def machine(self) -> Machine:
        field = self.field
        own = "" if self.is_global else "struct machine *s, "
        steps = [f"step{n}" for n in range(self.random.randint(1, 3))]
        lines = [
            "struct machine {",
            "int mode, ticks; unsigned char tries, note; _Bool armed, open;",
            "};",
            "static struct machine state;" if self.is_global else "",
            f"void {INIT}({own.rstrip(', ') or 'void'}) {{",
            f"{field('tries')} = {self.random.randint(0, 2)};",
            "}",
        ]
        for step in steps:
            lines += [
                f"int {step}({own}unsigned char code, _Bool on) {{",
                "(void)code; (void)on;",
                self.action(),
                *self.block(0),
                *self.block(0),
                f"return {field('mode')} * 100 + {field('ticks')};",
                "}",
            ]
        return Machine("\n".join(lines) + "\n", steps, self.is_global)


def random_machine(random: Random) -> Machine:
    return MachineWriter(random).machine()
