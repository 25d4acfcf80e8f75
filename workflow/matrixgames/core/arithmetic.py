"""Arithmetic in parameters, such as `2*cost - 1` or `max(4x, 1)`. It is parsed and walked, never run."""

import ast
import re
from collections.abc import Collection
from functools import reduce

from matrixgames.core import exact, formula
from matrixgames.core.errors import InputError, LimitError, quoted, unknown
from matrixgames.core.exact import NAME
from matrixgames.core.formula import Formula, Term

LONGEST = 300
FUNCTIONS = ("min", "max", "abs")
_TOKEN = re.compile(rf"{exact.UNSIGNED.pattern}|{NAME.pattern}|\*\*|\S")
_SIGNS = {sign: sign for sign in ("+", "-", "*", "/", "**", "(", ")", ",")} | {"^": "**", ";": ","}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_ALLOWED = (ast.BinOp, ast.UnaryOp, ast.Call, ast.Name, ast.Load, ast.UAdd, ast.USub, *_OPERATORS)
# 0.5 (0.02) and 6 (4-2) are a figure with a remark, and no product.
_REMARK = re.compile(r"[\d)] +\(|[\d)]\(+[-+]?[\d.]+(/[\d.]+)?\)")


def parse(text: str, names: Collection[str]) -> Term | None:
    """Give None if `text` is no arithmetic. `names` are the parameters that it may use."""
    if len(text) > LONGEST:
        return None
    tokens = _TOKEN.findall(text)
    used = [token for k, token in enumerate(tokens) if NAME.fullmatch(token) and not _is_call(tokens, k)]
    tree = _syntax(tokens)
    if tree is None or (not used and _REMARK.search(text)):
        return None
    _check_names(text, used, names)
    _check_products(text, tokens)
    try:
        return _term(tree, tokens)
    except LimitError as error:
        raise error.within(quoted(text)) from None
    except InputError as error:
        raise InputError(f"{quoted(text)} {error}") from None


def structure(term: Term) -> object:
    """Give the same for two terms that were written alike. A formula itself refuses to be compared."""
    return (term.operation, *map(structure, term.operands)) if isinstance(term, Formula) else term


def _is_call(tokens: list[str], k: int) -> bool:
    return tokens[k].lower() in FUNCTIONS and tokens[k + 1 : k + 2] == ["("]


def _is_product(tokens: list[str], k: int) -> bool:
    """Tell whether a `*` is understood before this token, as in 4x, 2(1 + x), x(1 - x) and (1 - p)x."""
    if k == 0 or _is_call(tokens, k - 1):
        return False
    before, token = tokens[k - 1], tokens[k]
    after_number = before == ")" or bool(exact.UNSIGNED.fullmatch(before))
    if token == "(":
        return after_number or bool(NAME.fullmatch(before))
    return after_number and bool(NAME.fullmatch(token))


def _syntax(tokens: list[str]) -> ast.expr | None:
    """Parse the tokens with Python's grammar, or return None if they are no arithmetic.

    Each number and name stands in the tree as its position: Python would round one and refuse `lambda`.
    """
    source = []
    for k, token in enumerate(tokens):
        if token not in _SIGNS and not exact.UNSIGNED.fullmatch(token) and not NAME.fullmatch(token):
            return None
        if _is_product(tokens, k):
            source.append("*")
        source.append(_SIGNS.get(token, f"_{k}"))
    try:
        tree = ast.parse(" ".join(source), mode="eval").body
    except SyntaxError:
        return None
    for node in ast.walk(tree):
        if not isinstance(node, _ALLOWED):
            return None
        if isinstance(node, ast.Call):
            wanted = 1 if _token(node.func, tokens).lower() == "abs" else max(len(node.args), 2)
            if len(node.args) != wanted:
                return None
    return tree


def _token(node: ast.expr, tokens: list[str]) -> str:
    assert isinstance(node, ast.Name)
    return tokens[int(node.id[1:])]


def _check_names(text: str, used: list[str], names: Collection[str]) -> None:
    for name in sorted(set(used) - set(names)):
        if len(name) > 2 and re.search(rf"\b{name}\(", text):
            hint = f"the only functions are min, max and abs, and if {name} is a parameter it needs --set"
        elif names:
            hint = f"{unknown('parameter', name, names)}; to use it, add --set {name}=VALUE"
        else:
            hint = f"to use a parameter, add --set {name}=VALUE"
        raise InputError(f"{quoted(text)} is not a number", hint=hint)


def _check_products(text: str, tokens: list[str]) -> None:
    """Some read 1/2x as x/2, and some as 1/(2x)."""
    depth, bound = 0, set[int]()  # the depths of brackets at which a divisor is being read
    for k, token in enumerate(tokens):
        if depth in bound and _is_product(tokens, k):
            raise InputError(f"{quoted(text)} is ambiguous: write its product with * or with brackets")
        if token == "/":
            bound.add(depth)
        elif token in ("+", "-", "*", ",", ";", ")") and tokens[k - 1] != "/":
            bound.discard(depth)
        depth += (token == "(") - (token == ")")


def _term(node: ast.expr, tokens: list[str]) -> Term:
    if isinstance(node, ast.Name):
        token = _token(node, tokens)
        return formula.parameter(token) if NAME.fullmatch(token) else exact.parse(token)
    if isinstance(node, ast.UnaryOp):
        operand = _term(node.operand, tokens)
        return -operand if isinstance(node.op, ast.USub) else operand
    if isinstance(node, ast.BinOp):
        return _applied(_OPERATORS[type(node.op)], _term(node.left, tokens), _term(node.right, tokens))
    assert isinstance(node, ast.Call)
    function, operands = _token(node.func, tokens).lower(), [_term(one, tokens) for one in node.args]
    if function == "abs":
        return _applied(function, *operands)
    return reduce(lambda left, right: _applied(function, left, right), operands)


def _applied(operation: str, *operands: Term) -> Term:
    term = Formula(operation, *operands)
    return term if term.names else formula.evaluate(term, {})
