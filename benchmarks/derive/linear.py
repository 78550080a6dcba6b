"""Index expressions as linear forms."""

from benchmarks.derive.tree import (
    Constant,
    Expression,
    Operation,
    Type,
    Variable,
    index,
    index_operation,
)

#: The coefficient of each variable. The constant term is under the empty name.
Linear = dict[str, int]


def combine(left: Linear, right: Linear, factor: int) -> Linear:
    """left + factor * right."""
    total = {k: left.get(k, 0) + factor * right.get(k, 0) for k in left | right}
    return {name: value for name, value in total.items() if value}


def linear_form(expression: Expression) -> Linear | None:
    if expression.type is not Type.INDEX:
        return None
    if isinstance(expression, Constant):
        return combine({}, {"": 1}, int(expression.value))
    if isinstance(expression, Variable):
        return {expression.name: 1}
    if not isinstance(expression, Operation):
        return None
    forms = [f for e in expression.operands if (f := linear_form(e)) is not None]
    if len(forms) < len(expression.operands):
        return None
    if expression.name == "neg":
        return combine({}, forms[0], -1)
    if expression.name in ("+", "-"):
        return combine(forms[0], forms[1], 1 if expression.name == "+" else -1)
    if expression.name == "*":
        for factor, other in (forms, forms[::-1]):
            if factor.keys() <= {""}:
                return combine({}, other, factor.get("", 0))
    if expression.name == "//" and all(form.keys() <= {""} for form in forms):
        return combine({}, {"": 1}, forms[0].get("", 0) // forms[1][""])
    return None


def _terms(form: Linear) -> list[tuple[str, int]]:
    """Added variables, then subtracted ones, then the constant."""
    return sorted(form.items(), key=lambda term: (not term[0], term[1] < 0))


def simplify(expression: Expression) -> Expression:
    """Collects like terms, if the expression is linear."""
    form = linear_form(expression)
    if form is None:
        return expression
    result: Expression | None = None
    for name, coefficient in _terms(form):
        factor = coefficient if result is None else abs(coefficient)
        term: Expression = Variable(Type.INDEX, name) if name else index(factor)
        if name and factor != 1:
            term = index_operation("*", index(factor), term)
        sign = "+" if coefficient > 0 else "-"
        result = term if result is None else index_operation(sign, result, term)
    return result or index(0)


def affine_text(form: Linear, names: dict[str, str]) -> str:
    """`form` in MLIR's syntax, with each variable spelt as in `names`."""
    text = ""
    for name, coefficient in _terms(form):
        size = abs(coefficient)
        term = names[name] + f" * {size}" * (size != 1) if name else str(size)
        signs = (" + ", " - ") if text else ("", "-")
        text += signs[coefficient < 0] + term
    return text or "0"
