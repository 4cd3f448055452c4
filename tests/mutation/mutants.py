"""Mechanical mutations of the RTL, found on slang's syntax tree."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyslang.syntax import SyntaxTree

Node = Any

OPERATORS = {
    **{"LogicalAnd": "||", "LogicalOr": "&&", "BinaryAnd": "|", "BinaryOr": "&", "BinaryXor": "|"},
    **{"Equality": "!=", "Inequality": "==", "Add": "-", "Subtract": "+"},
    **{"LessThan": "<=", "LessThanEqual": "<", "GreaterThan": ">=", "GreaterThanEqual": ">"},
    **{"LogicalShiftLeft": ">>", "LogicalShiftRight": "<<"},
}
# What is worked out before the simulation starts, or is no part of the design.
SKIPPED = {
    *("ParameterDeclaration", "ParameterValueAssignment", "VariableDimension", "ElabSystemTask"),
    *("SimpleRangeSelect", "ConcurrentAssertionMember", "TypedefDeclaration"),
}
ONLY = {"IfGenerate": ("block", "elseClause"), "LoopGenerate": ("block",)}
ONLY |= {"ForLoopStatement": ("statement",), "CastExpression": ("right",)}
ONLY |= {"MultipleConcatenationExpression": ("concatenation",), "AscendingRangeSelect": ("left",)}
CONSTANT_FUNCTION = re.compile(r"function automatic (int|bit|cfg_t|code_t|source_t payer_at)\b")
SIGNAL = re.compile(r"(?<![\w$'])[a-z]\w+")  # parameters are capitalized, and loop indices short


@dataclass(frozen=True)
class Mutant:
    """In a file, the text from `start` to `end` replaced. An empty statement is a deletion."""

    path: Path
    line: int
    start: int
    end: int
    right: str
    wrong: str
    name: str  # stays the same when the rest of the file changes

    def __str__(self) -> str:
        change = f"{self.right}  ->  {self.wrong or '(nothing)'}"
        return f"{self.name} {self.path.name}:{self.line}: {' '.join(change.split())}"

    def switched(self, number: int) -> str:
        """Both versions, of which the simulation picks one by this number."""
        chosen = f"tandem_mutant_pkg::chosen == {number}"
        if not self.wrong:
            return f"begin if (!({chosen})) {self.right} end"
        return f"({chosen} ? ({self.wrong}) : ({self.right}))"

    def applied(self, text: str) -> str:
        """The file with this mutation alone."""
        return text[: self.start] + (f"({self.wrong})" if self.wrong else ";") + text[self.end :]


def _kind(node: Node) -> str:
    return str(node.kind.name)


def _changes(node: Node, text: str) -> Iterator[tuple[Node, str]]:
    """Each place below a node, with each text that may replace it."""

    def of(part: Node) -> str:
        return text[part.sourceRange.start.offset : part.sourceRange.end.offset]

    if not hasattr(node, "sourceRange") or _kind(node) in SKIPPED:
        return
    kind = _kind(node).removesuffix("Expression")
    if kind == "FunctionDeclaration" and CONSTANT_FUNCTION.match(of(node)):
        return
    if kind in ("ContinuousAssign", "DataDeclaration") and re.match(r"\w+ unused", of(node)):
        return

    if kind in OPERATORS:
        yield node, f"({of(node.left)}) {OPERATORS[kind]} ({of(node.right)})"
    if kind in ("LogicalAnd", "LogicalOr"):
        yield from ((node, of(node.left)), (node, of(node.right)))
    elif kind in ("UnaryLogicalNot", "UnaryBitwiseNot"):
        yield node, of(node.operand)
    elif kind == "ConditionalPredicate":
        yield from ((node, "1'b0"), (node, "1'b1"))
    elif kind == "ExpressionStatement" and _kind(node.expr).startswith("Nonblocking"):
        yield node, ""

    parts = [getattr(node, part) for part in ONLY[_kind(node)]] if _kind(node) in ONLY else node
    for part in parts:
        yield from _changes(part, text)


def mutants_of(path: Path) -> Iterator[Mutant]:
    """Every mutation of a file."""
    text = path.read_text()
    tree = SyntaxTree.fromText(text.encode("ascii", "replace").decode())  # its offsets count bytes
    seen: Counter[str] = Counter()
    for node, wrong in _changes(tree.root, text):
        start, end = node.sourceRange.start.offset, node.sourceRange.end.offset
        right = text[start:end]
        if SIGNAL.search(right):
            key = " ".join(f"{path.name} {right} {wrong}".split())
            seen[key] += 1
            name = hashlib.sha256(f"{key} {seen[key]}".encode()).hexdigest()[:8]
            yield Mutant(path, text.count("\n", 0, start) + 1, start, end, right, wrong, name)


def sample(files: Sequence[Path], count: int, seed: int) -> list[Mutant]:
    """Mutants drawn evenly, that do not overlap. A small edit of the RTL changes few of them."""
    chosen: list[Mutant] = []
    every = [mutant for path in files for mutant in mutants_of(path)]
    for new in sorted(every, key=lambda m: hashlib.sha256(f"{seed} {m.name}".encode()).digest()):
        if len(chosen) < count and not any(
            old.path == new.path and old.start < new.end and new.start < old.end for old in chosen
        ):
            chosen.append(new)
    return chosen


def with_switches(path: Path, mutants: Sequence[Mutant]) -> str:
    """A file with all of its mutants built in. They are numbered from 1."""
    text = path.read_text()
    for number, mutant in sorted(enumerate(mutants, 1), key=lambda pair: -pair[1].start):
        if mutant.path == path:
            text = text[: mutant.start] + mutant.switched(number) + text[mutant.end :]
    return text
