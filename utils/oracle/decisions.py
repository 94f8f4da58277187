"""Random decisions, and the metrics that are defined on them."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

SHORT_CIRCUIT = ("&&", "||")
OPERATORS = (*SHORT_CIRCUIT, "&", "|")


@dataclass(eq=False)
class Term:
    negated: bool = False


@dataclass(eq=False)
class Compound:
    operator: str
    left: "Expression"
    right: "Expression"
    negated: bool = False

    @property
    def neutral(self) -> bool:
        """The value of an operand that leaves the result to the other."""
        return self.operator[0] == "&"


Expression = Term | Compound
# The values of the terms that one evaluation reached.
Vector = dict[Term, bool]
# A metric's name, and whether one of its obligations is met.
Obligation = tuple[str, bool]


def nodes(root: Expression) -> Iterator[Expression]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, Compound):
            pending += [node.right, node.left]


def terms(root: Expression) -> list[Term]:
    return [node for node in nodes(root) if isinstance(node, Term)]


def spell(node: Expression, names: Mapping[Term, str]) -> str:
    if isinstance(node, Term):
        return "!" * node.negated + names[node]
    left, right = spell(node.left, names), spell(node.right, names)
    # Both compilers warn of mixed operators, and gcc of `!a & b`.
    is_mixed = getattr(node.left, "operator", node.operator) != node.operator
    if is_mixed or (node.left.negated and node.operator not in SHORT_CIRCUIT):
        left = f"({left})"
    if isinstance(node.right, Compound):
        right = f"({right})"
    text = f"{left} {node.operator} {right}"
    return f"!({text})" if node.negated else text


def result(node: Expression, vector: Vector) -> bool | None:
    """The value, as if what `vector` skips were not written."""
    if isinstance(node, Term):
        values = [vector.get(node)]
    else:
        values = [result(node.left, vector), result(node.right, vector)]
    known = [value for value in values if value is not None]
    if not known:
        return None
    is_and = isinstance(node, Compound) and node.neutral
    return (all(known) if is_and else any(known)) != node.negated


@dataclass
class Decision:
    """An expression, and what has been seen of it."""

    root: Expression
    # How often each node had each value, before its negation.
    outcomes: Counter[tuple[Expression, bool]] = field(default_factory=Counter)
    effective: Counter[tuple[Term, bool]] = field(default_factory=Counter)
    vectors: list[tuple[Vector, bool]] = field(default_factory=list)

    def evaluate(self, value_of: Callable[[Term], bool]) -> bool:
        """If `value_of` raises, the outcomes so far count, and no vector."""
        vector: Vector = {}

        def visit(node: Expression) -> bool:
            if isinstance(node, Term):
                value = vector[node] = value_of(node)
            elif (value := visit(node.left)) == node.neutral:
                value = visit(node.right)
            elif node.operator not in SHORT_CIRCUIT:
                visit(node.right)
            self.outcomes[node, value] += 1
            return value != node.negated

        outcome = visit(self.root)
        if (vector, outcome) not in self.vectors:
            self.vectors.append((vector, outcome))
        for term, value in vector.items():
            if result(self.root, vector | {term: not value}) != outcome:
                self.effective[term, value] += 1
        return outcome

    def both_outcomes(
        self, metric: str, node: Expression
    ) -> Iterator[Obligation]:
        for value in (False, True):
            yield metric, self.outcomes[node, value] > 0

    def independent_terms(self) -> set[Term]:
        independent = set()
        for (a, of_a), (b, of_b) in itertools.combinations(self.vectors, 2):
            differing = [term for term in a if b.get(term, a[term]) != a[term]]
            if len(differing) == 1 and of_a != of_b:
                independent.add(differing[0])
        return independent

    def obligations(self, controls: Sequence[str]) -> Iterator[Obligation]:
        """`controls` are the metrics that count the outcomes of the whole."""
        for metric in controls:
            yield from self.both_outcomes(metric, self.root)
        independent = self.independent_terms()
        for node in nodes(self.root):
            if isinstance(node, Term):
                yield from self.both_outcomes("condition", node)
                yield "term", self.effective[node, False] > 0
                yield "term", self.effective[node, True] > 0
                yield "mcdc", node in independent
            elif node.operator in SHORT_CIRCUIT:
                yield from self.both_outcomes("decision", node.left)

    def counts(self) -> list[str]:
        """The clauses of a COUNTS comment."""
        kinds = {"&&": "and-then", "||": "or-else", "&": "and", "|": "or"}
        clauses = []
        for node in nodes(self.root):
            is_true, is_false = (self.outcomes[node, v] for v in (True, False))
            counters = f"true={is_true} false={is_false}"
            if isinstance(node, Compound):
                clauses.append(f"{kinds[node.operator]} {counters}")
            else:
                clauses.append(
                    f"term {counters}"
                    f" effective-true={self.effective[node, True]}"
                    f" effective-false={self.effective[node, False]}"
                )
        return clauses


def figures(obligations: Sequence[Obligation], metrics: Sequence[str]) -> str:
    """The text of a FUNCTION or TOTALS comment."""
    met = Counter(obligations)
    return ", ".join(
        f"{name} {met[name, True]}/{met[name, True] + met[name, False]}"
        for name in metrics
    )


def random_expression(
    random: Random,
    size: int,
    operators: Sequence[str] = SHORT_CIRCUIT,
    negation: float = 0.25,
) -> Expression:
    negated = random.random() < negation
    if size == 1:
        return Term(negated)
    split = random.randint(1, size - 1)
    left = random_expression(random, split, operators, negation)
    right = random_expression(random, size - split, operators, negation)
    return Compound(random.choice(operators), left, right, negated)


def chain(operator: str, operands: Sequence[Expression]) -> Expression:
    root = operands[0]
    for operand in operands[1:]:
        root = Compound(operator, root, operand)
    return root


def assignment(random: Random, node: Expression, wanted: bool) -> Vector:
    """Values for all terms. Plain chance would seldom reach the later ones."""
    wanted ^= node.negated
    if isinstance(node, Term):
        return {node: wanted}
    if wanted == node.neutral:
        left, right = wanted, wanted
    elif random.choice(terms(node)) in terms(node.left):
        left, right = wanted, random.random() < 0.5
    else:
        left, right = node.neutral, wanted
    of_left = assignment(random, node.left, left)
    return of_left | assignment(random, node.right, right)


def random_inputs(random: Random, root: Expression, count: int) -> list[Vector]:
    """Half of them differ from an earlier one in one term, to make pairs."""
    inputs: list[Vector] = []
    for _ in range(count):
        if inputs and random.random() < 0.5:
            base, term = random.choice(inputs), random.choice(terms(root))
            inputs.append(base | {term: not base[term]})
        else:
            inputs.append(assignment(random, root, random.random() < 0.5))
    return inputs


def driver(calls: Sequence[tuple[str, Sequence[Vector]]]) -> str:
    """A main function that calls each function on each of its inputs."""
    lines = ["int main(void) {"]
    for name, inputs in calls:
        for values in inputs:
            array = ",".join(str(int(value)) for value in values.values())
            lines.append(
                f"  {{ static const bool v[] = {{{array}}};"
                f' printf("%d", {name}(v)); }}'
            )
    return "\n".join([*lines, "  return 0;", "}"])


def subscripts(root: Expression) -> dict[Term, str]:
    return {term: f"v[{index}]" for index, term in enumerate(terms(root))}
