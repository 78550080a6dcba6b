"""Executes the statements of one call of a function."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import NoReturn

from polymlir._frontend import (
    arrays,
    buffers,
    checks,
    control,
    conversions,
    library,
    loops,
    operations,
    selection,
    speculation,
)
from polymlir._frontend.affine import Linear, equal
from polymlir._frontend.builder import Value
from polymlir._frontend.control import State
from polymlir._frontend.expressions import Evaluator, reject
from polymlir._frontend.iteration import Grid
from polymlir._frontend.structure import RESULT, ForUntil
from polymlir._frontend.values import (
    NONE,
    UNBOUND,
    UNDEFINED,
    Array,
    Constant,
    Item,
    RejectedError,
    Scalar,
    describe,
)


def _is_copy(index: Item) -> bool:
    """Whether a subscript gives a new array in place of a view."""
    return any(map(operations.is_array, index if isinstance(index, tuple) else [index]))


def _is_integer(item: Item) -> bool:
    return isinstance(item, Scalar) and item.type.dtype.kind in "iu" and not item.guises


class Frame(Evaluator):
    def run(self, arguments: dict[str, Item]) -> Item:
        self.variables = {**arguments, RESULT: UNDEFINED}
        self._execute_all(self.body.statements)
        result = self.variables[RESULT]
        return NONE if result is UNDEFINED else result

    def _execute_all(self, statements: Sequence[ast.stmt]) -> None:
        for node in statements:
            self.move_to(node)
            self._execute(node)

    def _execute(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign():
                self._assign(node.targets, node.value)
            case ast.AnnAssign():
                if node.value:
                    self._assign([node.target], node.value)
            case ast.AugAssign():
                self._update(node)
            case ast.Expr():
                self.evaluate(node.value)
            case ast.If():
                self._branch(node)
            case ast.For():
                self._for(node)
            case ast.While():
                self._while(node)
            case ast.Raise():
                self._raise(node)
            case ast.Assert():
                self._assert(node)
            case ast.Pass():
                pass
            case _:
                raise reject(node)

    def _assign(self, targets: Sequence[ast.expr], value: ast.expr) -> None:
        is_direct = len(targets) == 1 and isinstance(targets[0], ast.Subscript)
        is_direct = is_direct and not self.may_write(targets[0])
        item = self.evaluate(value) if is_direct else self.settle(value)
        for target in targets:
            self._bind(target, item)
            is_variable = isinstance(target, ast.Name) and target.id != RESULT
            if is_variable and isinstance(item, Array) and (name := self._get_source_name(target)):
                self.b.name_allocation(item.buffer.memref, name)

    def _get_source_name(self, target: ast.expr) -> str | None:
        """Returns the first variable in `target`, or None in a function of the library."""
        while isinstance(target, ast.Tuple | ast.List) and target.elts:
            target = target.elts[0]
        return target.id if isinstance(target, ast.Name) and self.number is not None else None

    def _get_axis_names(self, target: ast.expr, grid: Grid) -> list[str | None]:
        """Returns the variable in `target` that holds the index on each axis of `grid`."""
        if grid.has_element and isinstance(target, ast.Tuple | ast.List) and target.elts:
            target = target.elts[0]
        if isinstance(target, ast.Tuple | ast.List) and len(target.elts) == len(grid.shape):
            return list(map(self._get_source_name, target.elts))
        return [self._get_source_name(target)] * len(grid.shape)

    def _bind(self, target: ast.expr, item: Item) -> None:
        if isinstance(target, ast.Name):
            self.variables[target.id] = item
        elif isinstance(target, ast.Tuple | ast.List):
            parts = self._unpack(item, len(target.elts))
            for part_target, part in zip(target.elts, parts, strict=True):
                self._bind(part_target, part)
        elif isinstance(target, ast.Subscript):
            self._store(target, *self.evaluate_all([target.value, target.slice]), item=item)
        else:
            self.move_to(target)
            raise RejectedError("only variables and the elements of arrays can be assigned")

    def _unpack(self, item: Item, count: int) -> Sequence[Item]:
        if isinstance(item, Array) and item.axes:
            size, message = item.shape[0], f"cannot unpack {{}} values into {count}"
            checks.require(self.b, equal(size, Linear(constant=count)), ValueError, message, size)
            return [operations.read(self.b, item, Constant(at)) for at in range(count)]

        def require_tuple(settled: Item) -> Item:
            if not isinstance(settled, tuple) or len(settled) != count:
                raise RejectedError(f"cannot unpack {describe(settled)} into {count} values")
            return settled

        parts = control.dispatch(self.b, [item], require_tuple)
        assert isinstance(parts, tuple)
        return parts

    def _store(self, target: ast.Subscript, *operands: Item, item: Item) -> None:
        container, index = operands

        def write(array: Item, *parts: Item) -> Item:
            if not isinstance(array, Array):
                raise RejectedError(f"cannot assign to an element of {describe(array)}")
            if selected := selection.split(self.b, array, parts):
                value = control.dispatch(
                    self.b, [item], partial(selection.cast_value, self.b, array)
                )
                operands = map(buffers.convert_to_numpy, (*selected, value))
                return self.program.inline(library.assign_selected, list(operands), {})
            operations.write(self.b, array, parts, item)
            return NONE

        self.move_to(target)
        control.dispatch(
            self.b, [container, *(index if isinstance(index, tuple) else [index])], write
        )

    def _update(self, node: ast.AugAssign) -> None:
        target = node.target
        operands: list[Item] = []
        if isinstance(target, ast.Subscript):
            evaluated = self.evaluate_all([target.value, target.slice])
            operands = [arrays.materialise(self.b, operand) for operand in evaluated]
            current = operations.dispatch(self.b, operands, self.subscript)
        else:
            current = self.evaluate(target)

        def update(left: Item, right: Item) -> Item:
            result = self.combine(node.op, left, right, has_output=isinstance(left, Array))
            if not isinstance(left, Array):
                return arrays.materialise(self.b, result)
            if isinstance(node.op, ast.MatMult):
                raise RejectedError("@= is not supported")
            operations.store_output(self.b, operations.OPERATORS[type(node.op)].ufunc, left, result)
            return left

        result = control.dispatch(self.b, [current, self.evaluate(node.value)], update)
        if not isinstance(target, ast.Subscript):
            self._bind(target, result)
        elif result is not current or not isinstance(result, Array) or _is_copy(operands[1]):
            self._store(target, *operands, item=result)

    def _scoped(self, node: ast.stmt) -> Callable[[State, Callable[[], object]], State]:
        """Returns a function that does something with the carried variables set to a state."""
        names, outer = self.body.carried[node], self.variables

        def run(state: State, action: Callable[[], object]) -> State:
            self.variables = {**outer, **dict(zip(names, state, strict=True))}
            self.move_to(node)
            action()
            return self._state(node)

        return run

    def _state(self, node: ast.stmt) -> State:
        return [self.variables.get(name, UNBOUND) for name in self.body.carried[node]]

    def _branch(self, node: ast.If) -> None:
        condition, state, scoped = self.test(node.test), self._state(node), self._scoped(node)
        # A branch that only raises is a check, which a guard may be able to make for it.
        is_check = isinstance(next(iter(node.body), None), ast.Raise)
        if is_check and isinstance(condition, Value):
            condition = not checks.assume_true(self.b, self.b.negate(condition)) and condition
        state = control.branch(
            self.b,
            condition,
            lambda: scoped(state, lambda: self._execute_all(node.body)),
            lambda: scoped(state, lambda: self._execute_all(node.orelse)),
        )
        scoped(state, lambda: None)

    def _test_in(self, scoped: Callable[..., State], node: ast.expr, state: State) -> Value | bool:
        scoped(state, lambda: None)
        return self.test(node)

    def _for(self, node: ast.For) -> None:
        items = self.iterate(node.iter)
        start, stop = items.start, items.stop
        state, scoped = self._state(node), self._scoped(node)

        def run(item: Callable[[], Item], current: State) -> State:
            def iterate() -> None:
                self._bind(node.target, item())
                self._execute_all(node.body)

            return scoped(current, iterate)

        def body(counter: Linear, current: State) -> State:
            return run(lambda: items.item(counter), current)

        def loop() -> State:
            if (grid := items.grid) and not isinstance(node, ForUntil):
                names = self._get_axis_names(node.target, grid)
                return loops.nest(
                    self.b, grid.shape, state, lambda at, s: run(lambda: grid.item(at), s), names
                )
            if not isinstance(node, ForUntil):
                name = self._get_source_name(node.target)
                return loops.counted_loop(self.b, start, stop, state, body, name)
            self.b.note("the loop can end early, so its iterations stay in order")
            return loops.interruptible_loop(
                self.b, (start, stop), state, lambda s: self._test_in(scoped, node.until, s), body
            )

        self.move_to(node)
        results = control.versioned(self.b, lambda: speculation.write_nest(self.b, loop))
        scoped(results, lambda: None)

    def _while(self, node: ast.While) -> None:
        state, scoped = self._state(node), self._scoped(node)

        def loop() -> State:
            return loops.conditional_loop(
                self.b,
                state,
                lambda current: self._test_in(scoped, node.test, current),
                lambda current: scoped(current, lambda: self._execute_all(node.body)),
            )

        scoped(control.versioned(self.b, loop), lambda: None)

    def _fail(self, error: type[BaseException], arguments: Sequence[ast.expr]) -> NoReturn:
        if len(arguments) > 1:
            raise RejectedError("an exception can have only one argument, its message")
        if not arguments:
            checks.fail(self.b, error, None)
        [node] = arguments
        message = ""
        shown: list[Linear] = []
        for part in node.values if isinstance(node, ast.JoinedStr) else [node]:
            is_field = isinstance(part, ast.FormattedValue)
            if (
                isinstance(part, ast.FormattedValue)
                and part.conversion < 0
                and not part.format_spec
            ):
                part = part.value
            item = self.evaluate(part)
            if isinstance(item, Constant):
                text = self.b.bindings.evaluate(format, item.value)
                message += text.replace("{", "{{").replace("}", "}}")
            elif is_field and len(shown) < 2 and _is_integer(item):
                message += "{}"
                shown.append(conversions.to_form(self.b, item))
            else:
                raise RejectedError("a message can show only constants, and two integers")
        checks.fail(self.b, error, message, *shown)

    def _raise(self, node: ast.Raise) -> None:
        call = node.exc if isinstance(node.exc, ast.Call) else None
        class_node = call.func if call else node.exc
        item = self.evaluate(class_node) if class_node else NONE
        error = item.value if isinstance(item, Constant) else None
        is_class = isinstance(error, type) and issubclass(error, BaseException)
        if not is_class or node.cause or (call and call.keywords):
            raise RejectedError('only `raise Class` and `raise Class("message")` are supported')
        assert isinstance(error, type)
        self._fail(error, call.args if call else [])

    def _assert(self, node: ast.Assert) -> None:
        if not __debug__:
            return
        condition = self.test(node.test)
        fail = partial(self._fail, AssertionError, [node.msg] if node.msg else [])
        if condition is False:
            fail()
        if isinstance(condition, Value) and not checks.assume_true(self.b, condition):
            checks.unless(self.b, condition, AssertionError, fail)
