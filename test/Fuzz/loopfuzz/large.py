"""Programs of about ten times the usual size, in one respect each."""

from .program import written_program


def many_nests(count):
    """Each nest reads what the ones before it wrote."""
    bodies = (
        "{0}[i, j] = 0.5 * ({1}[i, j] + {2}[i, j])",
        "{0}[i, j] = 0.5 * ({1}[i + 1, j] - {1}[i, j + 1])",
        "{0}[i, j] = 0.5 * {1}[j, i] + x[j]",
        "for k in affine(0, N, 1): {0}[i, j] += 0.1 * {1}[i, k] * E[k, j]",
        "x[i] = 0.5 * x[i] + 0.1 * {1}[i, j]",
    )
    lines = []
    for nest in range(count):
        arrays = ["ABC"[(nest - back) % 3] for back in range(3)]
        body = bodies[nest % len(bodies)].format(*arrays).replace(": ", ":\n   ")
        lines += ["for i in affine(0, N, 1):", " for j in affine(0, N, 1):", f"  {body}"]
    return written_program("\n".join(lines), {"N": 11})


def many_statements(count):
    lines = ["for i in affine(0, N, 1):", " for j in affine(0, M, 1):"]
    for statement in range(count):
        target, first, second = ("ABCEFGV"[(statement * step) % 7] for step in (1, 3, 5))
        row, column = statement % 3, statement % 4
        lines.append(
            f"  {target}[i + 1, j] = 0.5 * {first}[i + {row}, j] - {second}[i, j + {column}] / 3"
        )
    return written_program("\n".join(lines), {"N": 7, "M": 19})


def deep_nest(depth):
    """Most loops run once, so that the program ends."""
    counters = [f"i{level}" for level in range(depth)]
    lines = [
        " " * level + f"for {counter} in affine(0, {'R' if level % 10 else 'N'}, 1):"
        for level, counter in enumerate(counters)
    ]
    row, column = " + ".join(counters[: depth // 2]), " + ".join(counters[depth // 2 :])
    lines.append(" " * depth + f"A[{row}, {column}] = 0.5 * A[{column}, {row}] + x[{counters[-1]}]")
    return written_program("\n".join(lines), {"N": 3, "R": 1})


# builder -> the size at which it is tested
LARGE_PROGRAMS = {many_nests: 300, many_statements: 200, deep_nest: 60}
