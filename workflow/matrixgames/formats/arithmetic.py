"""Arithmetic in a table's parameters, such as `2*cost - 1`. It is parsed and walked, never run."""

import ast
import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from matrixgames import exact, limits
from matrixgames.errors import InputError, quoted

LONGEST = 300
NAME = re.compile(r"[^\W\d]\w*")
_ATOM = re.compile(rf"({exact.UNSIGNED.pattern})|{NAME.pattern}")
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_ALLOWED = (ast.BinOp, ast.UnaryOp, ast.Name, ast.Load, ast.UAdd, ast.USub, ast.Pow, *_OPERATORS)


@dataclass(frozen=True, eq=False)
class Expression:
    text: str
    tree: ast.expr
    atoms: dict[str, Fraction | str]  # the number or parameter that each name in the tree stands for

    @property
    def names(self) -> set[str]:
        return {atom for atom in self.atoms.values() if isinstance(atom, str)}

    def value(self, parameters: Mapping[str, Fraction]) -> Fraction:
        try:
            return self._value(self.tree, parameters)
        except ZeroDivisionError:
            raise InputError(f"{quoted(self.text)} divides by zero") from None

    def _value(self, node: ast.expr, parameters: Mapping[str, Fraction]) -> Fraction:
        if isinstance(node, ast.Name):
            atom = self.atoms[node.id]
            return parameters[atom] if isinstance(atom, str) else atom
        if isinstance(node, ast.UnaryOp):
            return self._value(node.operand, parameters) * (-1 if isinstance(node.op, ast.USub) else 1)
        assert isinstance(node, ast.BinOp)
        left, right = self._value(node.left, parameters), self._value(node.right, parameters)
        if not isinstance(node.op, ast.Pow):
            return _OPERATORS[type(node.op)](left, right)
        if right.denominator != 1:
            raise InputError(f"{quoted(self.text)} has no exact value: its exponent is not a whole number")
        bits = max(abs(left.numerator), left.denominator).bit_length() * abs(right.numerator)
        limits.require("digits in a power", bits * 3 // 10, limits.DIGITS)
        return left**right.numerator


def parse(text: str) -> Expression | None:
    """None if `text` is anything but numbers and names joined by + - * / ^ and brackets."""
    atoms: dict[str, Fraction | str] = {}

    def placeholder(match: re.Match[str]) -> str:
        # Python would round the numbers, and would refuse a name such as lambda.
        atoms[name := f"_{len(atoms)}"] = exact.parse(match[0]) if match[1] else match[0]
        return f" {name} "

    if len(text) > LONGEST:
        return None
    source = _ATOM.sub(placeholder, text).replace("^", "**").strip()
    if not re.fullmatch(r"[-+*/() _0-9]+", source):
        return None
    try:
        tree = ast.parse(source, mode="eval").body
    except SyntaxError:
        return None
    return (
        Expression(text, tree, atoms) if all(isinstance(node, _ALLOWED) for node in ast.walk(tree)) else None
    )
