"""Verifies a pairwise sample: pairwise.py MODEL.dimacs SAMPLE.json

It shares nothing with gbt. It reads the model itself, evaluates the clauses in
each configuration, and has PicoSAT refute each pair that none of them has.
"""

import json
import sys
from pathlib import Path

import pycosat  # type: ignore


def read_dimacs(path: Path) -> tuple[dict[int, str], list[list[int]]]:
    names = {}
    clauses: list[list[int]] = [[]]
    for words in map(str.split, path.read_text().splitlines()):
        if words[:1] == ["c"]:
            names[int(words[1])] = words[2]
        elif words[:1] != ["p"]:
            for literal in map(int, words):
                if literal:
                    clauses[-1].append(literal)
                else:
                    clauses.append([])
    return names, clauses[:-1]


def main(model: Path, sample: Path) -> None:
    names, clauses = read_dimacs(model)
    rows = []
    for configuration in json.loads(sample.read_text())["configurations"]:
        selected = set(configuration["features"])
        row = {v if name in selected else -v for v, name in names.items()}
        if any(row.isdisjoint(clause) for clause in clauses):
            sys.exit(f"error: {configuration['name']} is not valid")
        rows.append(row)

    literals = {sign * variable for variable in names for sign in (1, -1)}
    covered = 0
    for literal in literals:
        seen = set().union(*(row for row in rows if literal in row))
        covered += len(seen - {literal})
        # One question for all the partners that it lacks.
        question = [[literal], sorted(literals - seen)]
        if pycosat.solve(clauses + question) != "UNSAT":
            sys.exit(f"error: a valid pair with {literal} is not covered")
    print(f"verified: all are valid, and cover all {covered // 2} valid pairs")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
