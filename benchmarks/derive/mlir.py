"""Prints a program as MLIR.

The static form has constant shapes and `llvm.noalias`, and is affine wherever it can
be. The dynamic form has `scf` loops and run-time sizes, and its arguments may overlap.
Scalar variables become SSA values, carried by `iter_args` where they are live.
"""

from collections import ChainMap
from collections.abc import Mapping
from itertools import count

from benchmarks.derive.linear import Linear, affine_text, combine, linear_form
from benchmarks.derive.liveness import live_before
from benchmarks.derive.mlir_arithmetic import MLIR_TYPES, operation_text
from benchmarks.derive.rewrite import count_up, fix_sizes
from benchmarks.derive.tree import (
    COMPARISONS,
    Assign,
    Block,
    Branch,
    Constant,
    Element,
    Expression,
    Loop,
    Operation,
    Parameter,
    Program,
    Type,
    Variable,
    assigned_scalars,
    index,
    map_expressions,
    substitute,
)


def _type_text(parameter: Parameter) -> str:
    element = MLIR_TYPES[parameter.type]
    if parameter.shape is None:
        return element
    extents = [str(e.value) if isinstance(e, Constant) else "?" for e in parameter.shape]
    return f"memref<{'x'.join([*extents, element])}>"


def _constraints(condition: Expression) -> list[tuple[Linear, str]] | None:
    """`condition` as a conjunction of `form >= 0` and `form == 0`, if it is one."""
    if not isinstance(condition, Operation):
        return None
    if condition.name == "and":
        first, second = map(_constraints, condition.operands)
        return first + second if first and second else None
    if condition.name not in COMPARISONS or condition.name == "!=":
        return None
    left, right = map(linear_form, condition.operands)
    if left is None or right is None:
        return None
    if condition.name.startswith("<"):
        left, right = right, left
    form = combine(combine(left, right, -1), {"": 1}, -(condition.name in ("<", ">")))
    return [(form, "==" if condition.name == "==" else ">=")]


def _expand(operation: Operation) -> Expression:
    """Rewrites an operation that no single op computes."""
    first, last = operation.operands[0], operation.operands[-1]
    if operation.name in ("min", "max") and operation.type.is_float:
        wins = Operation(Type.BOOL, "<" if operation.name == "min" else ">", (last, first))
        return Operation(operation.type, "select", (wins, last, first))
    if operation.name == "neg" and not operation.type.is_float:
        return Operation(operation.type, "-", (Constant(operation.type, 0), first))
    if operation.name == "cast" and first.type is Type.INDEX and operation.type.is_float:
        return Operation(operation.type, "cast", (Operation(Type.I64, "cast", (first,)),))
    return operation


class _Printer:
    def __init__(self, affine: bool, buffers: list[Parameter]) -> None:
        self.affine = affine
        self.buffer_types = {buffer.name: _type_text(buffer) for buffer in buffers}
        self.numbers = count()
        self.constants: dict[str, str] = {}
        self.lines: list[str] = []
        self.depth = 1
        #: The SSA value of each assigned scalar. Other variables keep their names.
        self.scalars: ChainMap[str, str] = ChainMap()
        #: Ops in scope whose value can be used again, by their text.
        self.available: ChainMap[str, str] = ChainMap()

    def line(self, text: str) -> None:
        self.lines.append("  " * self.depth + text)

    def fresh(self) -> str:
        return f"%{next(self.numbers)}"

    def define(self, op: str) -> str:
        if op not in self.available:
            self.available[op] = self.fresh()
            self.line(f"{self.available[op]} = {op}")
        return self.available[op]

    def forget_loads(self) -> None:
        for scope in self.available.maps:
            for op in [op for op in scope if ".load " in op]:
                del scope[op]

    def value(self, expression: Expression) -> str:
        if isinstance(expression, Constant):
            literal = repr(expression.value)
            if expression.type.is_float and "." not in literal:
                literal = literal.replace("e", ".0e")
            op = f"arith.constant {literal} : {MLIR_TYPES[expression.type]}"
            if expression.type is Type.INDEX:
                return self.constants.setdefault(op, f"%c.{literal}")
            return self.constants.setdefault(op, f"%cst.{len(self.constants)}")
        if isinstance(expression, Variable):
            return self.scalars.get(expression.name, f"%{expression.name}")
        if isinstance(expression, Element):
            dialect, place = self.place(expression)
            return self.define(f"{dialect}.load {place}")
        if (expanded := _expand(expression)) is not expression:
            return self.value(expanded)
        values = [self.value(operand) for operand in expression.operands]
        source = expression.operands[0].type
        if expression.name == "cast" and MLIR_TYPES[source] == MLIR_TYPES[expression.type]:
            return values[0]
        return self.define(operation_text(expression, values))

    def affine_forms(self, expressions: tuple[Expression, ...]) -> list[Linear] | None:
        forms = [f for e in expressions if (f := linear_form(e)) is not None]
        return forms if len(forms) == len(expressions) and self.are_affine(forms) else None

    def are_affine(self, forms: list[Linear]) -> bool:
        return self.affine and not any(name in self.scalars for f in forms for name in f)

    def place(self, element: Element) -> tuple[str, str]:
        forms = self.affine_forms(element.operands)
        if forms is None:
            dialect, subscripts = "memref", [self.value(e) for e in element.operands]
        else:
            dialect = "affine"
            subscripts = [affine_text(f, {name: f"%{name}" for name in f}) for f in forms]
        buffer = self.buffer_types[element.name]
        return dialect, f"%{element.name}[{', '.join(subscripts)}] : {buffer}"

    def block(self, block: Block, live_after: set[str]) -> None:
        for position, statement in enumerate(block):
            live = live_before(block[position + 1 :], live_after)
            if isinstance(statement, Loop):
                self.loop(statement, live)
            elif isinstance(statement, Branch):
                self.branch(statement, live)
            else:
                self.assign(statement)

    def assign(self, assign: Assign) -> None:
        value = self.value(assign.value)
        if isinstance(assign.target, Variable):
            self.scalars[assign.target.name] = value
        else:
            dialect, place = self.place(assign.target)
            self.line(f"{dialect}.store {value}, {place}")
            self.forget_loads()

    def region(
        self,
        dialect: str,
        block: Block,
        live: set[str],
        results: dict[str, Type],
        arguments: dict[str, str],
    ) -> None:
        self.forget_loads()
        self.scalars = self.scalars.new_child(arguments)
        self.available = self.available.new_child()
        self.depth += 1
        self.block(block, live)
        if results:
            values = ", ".join(self.scalars[name] for name in results)
            self.line(f"{dialect}.yield {values} : {_types_text(results)}")
        self.depth -= 1
        self.scalars, self.available = self.scalars.parents, self.available.parents

    def open(self, header: str, results: dict[str, Type]) -> dict[str, str]:
        """Prints an op's first line, and returns the names of its results."""
        names = {name: self.fresh() for name in results}
        if results:
            header = f"{', '.join(names.values())} = {header} -> ({_types_text(results)})"
        self.line(header + " {")
        return names

    def loop(self, loop: Loop, live_after: set[str]) -> None:
        live = live_before((loop,), live_after)
        carried = {k: t for k, t in assigned_scalars(loop.body).items() if k in live}
        if self.affine:
            bounds = self.affine_forms((loop.start, loop.stop))
            if bounds is None:
                raise ValueError(f"the bounds of loop {loop.counter} are not affine")
            dialect, (start, stop) = "affine", map(_bound_text, bounds)
            step = f" step {loop.step}" * (loop.step != 1)
        else:
            dialect, start, stop = "scf", self.value(loop.start), self.value(loop.stop)
            step = f" step {self.value(index(loop.step))}"
        header = f"{dialect}.for %{loop.counter} = {start} to {stop}{step}"
        arguments = {name: f"%{name}.{next(self.numbers)}" for name in carried}
        if carried:
            pairs = (f"{arguments[name]} = {self.scalars[name]}" for name in carried)
            header += f" iter_args({', '.join(pairs)})"
        results = self.open(header, carried)
        self.region(dialect, loop.body, live, carried, arguments)
        self.line("}")
        self.scalars.update(results)

    def branch(self, branch: Branch, live: set[str]) -> None:
        merged = {k: t for k, t in assigned_scalars((branch,)).items() if k in live}
        constraints = _constraints(branch.condition)
        if constraints and self.are_affine([form for form, _ in constraints]):
            names, operands = _dimensions([form for form, _ in constraints])
            rows = ", ".join(f"{affine_text(f, names)} {op} 0" for f, op in constraints)
            dialect = "affine"
            test = f"affine_set<({', '.join(names.values())}) : ({rows})>({operands})"
        else:
            dialect, test = "scf", self.value(branch.condition)
        results = self.open(f"{dialect}.if {test}", merged)
        self.region(dialect, branch.then, live, merged, {})
        if merged or branch.otherwise:
            self.line("} else {")
            self.region(dialect, branch.otherwise, live, merged, {})
        self.line("}")
        self.scalars.update(results)


def _types_text(scalars: dict[str, Type]) -> str:
    return ", ".join(MLIR_TYPES[scalar] for scalar in scalars.values())


def _dimensions(forms: list[Linear]) -> tuple[dict[str, str], str]:
    """Names for the variables of `forms` in a map or set, and its operand list."""
    used = dict.fromkeys(name for form in forms for name in form if name)
    names = {name: f"d{position}" for position, name in enumerate(used)}
    return names, ", ".join(f"%{name}" for name in used)


def _bound_text(form: Linear) -> str:
    names, operands = _dimensions([form])
    text = affine_text(form, names)
    if not names:
        return text
    return f"affine_map<({', '.join(names.values())}) -> ({text})>({operands})"


def to_mlir(
    program: Program, sizes: Mapping[str, int] | None, scalars_in_memory: bool = False
) -> str:
    """The static form for `sizes`, or without them the dynamic form."""
    if sizes:
        program = fix_sizes(program, sizes)
    body = count_up(program.body)
    stored = assigned_scalars(body) if scalars_in_memory else {}
    cells = {name: Element(scalar, name, ()) for name, scalar in stored.items()}
    buffers = [Parameter(name, scalar, ()) for name, scalar in stored.items()]

    printer = _Printer(bool(sizes), [*program.parameters, *buffers])
    for buffer in buffers:
        printer.line(f"%{buffer.name} = memref.alloca() : {_type_text(buffer)}")
    printer.block(map_expressions(body, lambda e: substitute(e, cells)), set())

    arguments = ",\n    ".join(
        f"%{p.name}: {_type_text(p)}" + " {llvm.noalias}" * bool(sizes and p.shape)
        for p in program.parameters
    )
    header = f"func.func @kernel({arguments}) attributes {{llvm.emit_c_interface}} {{"
    constants = [f"  {name} = {op}" for op, name in printer.constants.items()]
    return "\n".join([header, *constants, *printer.lines, "  return", "}\n"])
