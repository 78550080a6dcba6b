"""Prints loops and conditions. A loop that cannot have its form becomes an scf.for."""

import ast
from contextlib import contextmanager

from . import elements
from .builder import join, join_types
from .emit_values import BINARY_OPS, pick
from .program import PARALLEL_LOOPS, TYPED_LOOPS, assigned_scalars, callee, names_in


def alternatives(bound, combiner):
    """The operands of nested calls of min, or of max."""
    if callee(bound) != combiner:
        return [bound]
    return [leaf for operand in bound.args for leaf in alternatives(operand, combiner)]


def result_types(values):
    return f" -> ({join_types(values)})" if values else ""


def assignments(names, values):
    return join(f"{name} = {value}" for name, value in zip(names, values, strict=True))


class LoopEmitter:
    def __init__(self, function):
        self.function = function
        self.builder = function.builder
        self.indices = function.indices

    def carried(self, node):
        """The scalars that `node` passes on as SSA values."""
        return [name for name in assigned_scalars(node) if self.function.is_ssa_value(name)]

    def fresh_like(self, names):
        return [self.builder.fresh(self.function.scalars[name].type, name) for name in names]

    def current(self, names):
        return [self.function.scalars[name] for name in names]

    def bind(self, names, values):
        self.function.scalars.update(zip(names, values, strict=True))

    @contextmanager
    def scope(self, counters=None, affine=False):
        outer = dict(self.function.scalars), self.indices.counters, self.indices.dimensions
        self.indices.counters = self.indices.counters | (counters or {})
        if affine:
            self.indices.dimensions = self.indices.dimensions | set(counters)
        yield
        self.function.scalars, self.indices.counters, self.indices.dimensions = outer

    def finish(self, terminator, values):
        if values:
            self.builder.line(f"{terminator} {join(values)} : {join_types(values)}")

    def branch(self, node):
        names = self.carried(node)
        results = self.fresh_like(names)
        condition = self.indices.style == "affine" and self.indices.affine_set(node.test)
        dialect = "affine" if condition else "scf"
        condition = condition or self.function.values.condition(node.test)
        regions = [(f"{dialect}.if {condition}{result_types(results)}", results, False, node.body)]
        if node.orelse or names:
            regions.append(("else", (), True, node.orelse))
        for *region, body in regions:
            with self.builder.region(*region), self.scope():
                self.function.block(body)
                self.finish(f"{dialect}.yield", self.current(names))
        self.bind(names, results)

    def loop(self, node):
        form = callee(node.iter)
        if form in PARALLEL_LOOPS and self.is_parallel(node):
            self.parallel_loop(node, form)
        elif form in ("countup", "countdown"):
            self.while_loop(node, form == "countup")
        else:
            self.for_loop(node, form)

    def has_affine_bounds(self, node):
        lower, upper, step = node.iter.args
        bounds = alternatives(lower, "max") + alternatives(upper, "min")
        return isinstance(step, ast.Constant) and all(map(self.indices.is_affine, bounds))

    def for_loop(self, node, form):
        lower, upper, step = node.iter.args
        affine = form.startswith("affine") and self.has_affine_bounds(node)
        typed = form in TYPED_LOOPS and self.indices.fits(node, form)
        counter = self.builder.fresh("i" + form[1:] if typed else "index", node.target.id)
        counter = counter._replace(unsigned=typed and form[0] == "u")
        if affine:
            lower = self.indices.affine_map(alternatives(lower, "max"))
            upper = self.indices.affine_map(alternatives(upper, "min"))
            header = f"affine.for {counter} = max {lower} to min {upper} step {step.value}"
        else:
            lower, upper, step = (self.indices.emit(n, counter.type) for n in node.iter.args)
            keyword = "scf.for unsigned" if counter.unsigned else "scf.for"
            header = f"{keyword} {counter} = {lower} to {upper} step {step}"
        names = self.carried(node)
        results, arguments = self.fresh_like(names), self.fresh_like(names)
        if names:
            header += f" iter_args({assignments(arguments, self.current(names))})"
        header += result_types(results) + f" : {counter.type}" * typed
        with self.builder.region(header, results), self.scope({node.target.id: counter}, affine):
            self.bind(names, arguments)
            self.function.block(node.body)
            self.finish("affine.yield" if affine else "scf.yield", self.current(names))
        self.bind(names, results)

    def while_loop(self, node, upwards):
        builder, type = self.builder, self.indices.type
        start, end, step = (self.indices.emit(n, type) for n in node.iter.args)
        if not upwards:
            start, end = builder.op(f"arith.subi {end}, {builder.constant(1, type)}", type), start
        names = self.carried(node)
        results, tested, arguments = (
            [builder.fresh(type, node.target.id), *self.fresh_like(names)] for _ in range(3)
        )
        types = join_types(results)
        initial = assignments(tested, [start, *self.current(names)])
        with builder.region(f"scf.while ({initial}) : ({types}) -> ({types})", results):
            more = builder.compare("slt" if upwards else "sge", tested[0], end)
            self.finish(f"scf.condition({more})", tested)
        with builder.region("do", continues=True), self.scope({node.target.id: arguments[0]}):
            builder.line(f"^body({join(f'{value}: {value.type}' for value in arguments)}):")
            self.bind(names, arguments[1:])
            self.function.block(node.body)
            advance = "arith.addi" if upwards else "arith.subi"
            following = builder.op(f"{advance} {arguments[0]}, {step}", type)
            self.finish("scf.yield", [following, *self.current(names)])
        self.bind(names, results[1:])

    def is_parallel(self, node):
        form, scalars = callee(node.iter), self.function.program.scalars
        if node.lineno in self.function.footprint.racing or "tick" in names_in(node):
            return False
        if any(scalars[name].storage != "value" for name in assigned_scalars(node)):
            return False
        reduced = [scalars[name].element for name in self.carried(node)]
        if form == "affine_parallel":
            plain = not any(elements.is_complex(type) or type == "index" for type in reduced)
            return plain and self.has_affine_bounds(node)
        return form == "parallel" or not reduced

    def parallel_nest(self, node):
        """`node` and the loops directly inside it that the same op can hold."""
        nest = [node]
        while len(body := nest[-1].body) == 1 and isinstance(inner := body[0], ast.For):
            rectangular = not names_in(inner.iter) & {loop.target.id for loop in nest}
            alike = callee(inner.iter) == callee(node.iter) and self.is_parallel(inner)
            if not (rectangular and alike and self.hoistable(inner.iter)):
                break
            nest.append(inner)
        return nest

    def hoistable(self, bounds):
        """Whether the bounds can be computed though the loop around them is empty."""
        unsafe = (ast.Call, ast.Subscript, ast.FloorDiv, ast.Mod)
        return not any(isinstance(n, unsafe) for bound in bounds.args for n in ast.walk(bound))

    def parallel_header(self, nest, form, counters):
        if form != "affine_parallel":
            bounds = [[self.indices.emit(n) for n in loop.iter.args] for loop in nest]
        else:
            bounds = [
                [
                    f"max({join(map(self.indices.affine, alternatives(lower, 'max')))})",
                    f"min({join(map(self.indices.affine, alternatives(upper, 'min')))})",
                    step.value,
                ]
                for lower, upper, step in (loop.iter.args for loop in nest)
            ]
        lower, upper, step = map(join, zip(*bounds, strict=True))
        op = "affine.parallel" if form == "affine_parallel" else f"scf.{form}"
        return f"{op} ({join(counters.values())}) = ({lower}) to ({upper}) step ({step})"

    def parallel_loop(self, node, form):
        """Each iteration starts its carried scalars afresh, and their sum is the result."""
        builder, values = self.builder, self.function.values
        nest, names = self.parallel_nest(node), self.carried(node)
        counters = {loop.target.id: builder.fresh("index", loop.target.id) for loop in nest}
        header = self.parallel_header(nest, form, counters)
        initial, results = self.current(names), self.fresh_like(names)
        affine = form == "affine_parallel"
        if names and affine:
            adds = (pick(BINARY_OPS[ast.Add], value.type).split(".")[1] for value in results)
            header += f""" reduce ({join(f'"{add}"' for add in adds)})"""
        elif names:
            header += f" init ({join(initial)})"
        with builder.region(header + result_types(results), results), self.scope(counters, affine):
            self.bind(names, [builder.constant(0, value.type) for value in results])
            self.function.block(nest[-1].body)
            if affine:
                self.finish("affine.yield", self.current(names))
            else:
                self.reduce(self.current(names))
        if affine:
            results = [values.binary(ast.Add, *pair) for pair in zip(initial, results, strict=True)]
        self.bind(names, results)

    def reduce(self, terms):
        header = f"scf.reduce({join(terms)} : {join_types(terms)})"
        for position, term in enumerate(terms):
            with self.builder.region("," if position else header, continues=position > 0):
                left, right = (self.builder.fresh(term.type) for _ in range(2))
                self.builder.line(f"^combine({left}: {term.type}, {right}: {term.type}):")
                self.finish(
                    "scf.reduce.return", [self.function.values.binary(ast.Add, left, right)]
                )
