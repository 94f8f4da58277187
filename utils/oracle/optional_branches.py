"""Prints a function that has a number of independent optional branches."""

import sys


def source(count: int) -> str:
    arms = [
        f"#ifdef OPTION_{n}\n"
        f"  if (x / 10 == {n})\n"
        f"    r += {n + 1}; // REACHED: defined(OPTION_{n})\n"
        "#endif\n"
        for n in range(count)
    ]
    body = "".join(arms)
    return f"int options(int x) {{\n  int r = 0;\n{body}  return r;\n}}\n"


if __name__ == "__main__":
    print(source(int(sys.argv[1])), end="")
