"""usage: large.py SHAPE SIZE

Writes a program whose main has one very large construct. Run without
arguments, it finds every condition false.
"""

import sys

shape, size = sys.argv[1], int(sys.argv[2])
tests = [f"n == -{number}" for number in range(size)]
body = {
    "terms": "return " + " ||\n".join(tests) + ";",
    "arms": "\nelse ".join(f"if ({test}) return 1;" for test in tests),
    "loops": "".join(f"while ({test})\n" for test in tests) + "return 1;",
    "choices": "return " + "".join(f"{test} ? 1 :\n" for test in tests) + "0;",
}[shape]
print(f"int main(int n, char **arguments) {{\n{body}\n}}")
