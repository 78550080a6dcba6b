"""Which scalar variables may be read before they are next assigned."""

from benchmarks.derive.tree import Assign, Block, Loop, Variable, variables


def live_before(block: Block, live_after: set[str]) -> set[str]:
    live = set(live_after)
    for statement in reversed(block):
        if isinstance(statement, Assign):
            if isinstance(statement.target, Variable):
                live.discard(statement.target.name)
            else:
                live |= variables(statement.target)
            live |= variables(statement.value)
        elif isinstance(statement, Loop):
            live |= live_before(statement.body, live)
            live |= variables(statement.start) | variables(statement.stop)
        else:
            arms = live_before(statement.then, live) | live_before(statement.otherwise, live)
            live = arms | variables(statement.condition)
    return live
