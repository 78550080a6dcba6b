"""Random statements and nests, as source text."""

from .program import DIVISIONS, WRAPS

ARRAYS = {0: "o", 1: "xyzuvw", 2: "ABCE", 3: "UVX", 4: "Y"}
TEMPORARIES = {"row": 1, "tmp": 2, "aux": 2}
COUNTERS = "ijklpqt"
SCALARS = "srab"


def weighted(rng, table):
    return rng.choices(list(table), list(table.values()))[0]


def indented(lines):
    return ["    " + line for line in lines]


class RandomNests:
    """`oddity` is the chance, at each choice, of leaving plain affine code."""

    def __init__(self, rng, oddity):
        self.rng = rng
        self.oddity = oddity
        # Few arrays make many dependences.
        ranks = [rng.choice([1, 1, 1, 2, 2, 2, 2, 3, 0]) for _ in range(rng.randint(2, 5))]
        self.arrays = [(rng.choice(ARRAYS[rank]), rank) for rank in ranks]

    def odd(self):
        return self.rng.random() < self.oddity

    def size(self):
        rng = self.rng
        name = rng.choice("NNMMK")
        if self.odd():
            return rng.choice(
                [
                    f"{rng.choice(DIVISIONS)}({name}, {rng.choice('23D')})",
                    f"divs(rems({name} + P, 13), 2)",
                    f"{name} // 2",
                    f"ceildiv({name}, 3)",
                    f"min({name}, L)",
                    f"{name} + P",
                    f"{rng.choice(WRAPS)}({name} + 1)",
                    "R * T",
                    f"I[{rng.choice('01R')}]",
                    "J[I[0]]",
                ]
            )
        return rng.choice([name, name, name, f"{name} - 1", f"{name} + 1", "R", "3", "8"])

    def bounds(self, counters):
        rng = self.rng
        lower, upper, step = rng.choice("000001"), self.size(), "1"
        if counters and rng.random() < 0.3:
            outer = rng.choice(counters)
            lower, upper = rng.choice(
                [
                    (lower, outer),
                    (lower, f"{outer} + 1"),
                    (outer, upper),
                    (f"{outer} + 1", upper),
                    (outer, f"{outer} + R"),
                    (f"max(0, {outer} - 2)", f"min({upper}, {outer} + 3)"),
                    (f"{outer} % 2", upper),
                    (lower, f"{upper} - {outer}"),
                ]
            )
        if self.odd():
            choice = rng.randrange(5)
            if choice < 2:
                step = rng.choice("2234S")
            elif choice < 4:
                lower = rng.choice(["P", "-2", "divs(P, 2)", "max(P, Q)"])
            else:
                upper = f"bucket({self.element(counters)}, 4)"
        return f"{lower}, {upper}, {step}"

    def subscript(self, counters, counter):
        rng = self.rng
        other = rng.choice(counters or ["P"])
        if self.odd():
            return rng.choice(
                [
                    f"{counter} + P",
                    f"{counter} * Q",
                    f"{counter} * M + {other}",
                    f"{counter} * {other}",
                    f"({counter} + P) {rng.choice(['//', '%'])} {rng.choice('234S')}",
                    f"{rng.choice(DIVISIONS[:2])}({counter} - 3, {rng.choice('23D')})",
                    f"remu({counter} + P, 8)",
                    f"divu({counter}, 2)",
                    f"{counter} + {rng.choice(DIVISIONS[:2])}(P, D)",
                    f"{rng.choice(WRAPS[:2])}({counter} + W)",
                    f"{rng.choice(WRAPS[:2])}({counter} * 7 + P)",
                    f"{rng.choice(WRAPS[2:])}({counter} + R)",
                    f"i32({counter} + H) - i32(H)",
                    f"{counter} {rng.choice(['<<', '>>', '&'])} {rng.choice('13')}",
                    f"{rng.choice(['min', 'max'])}({counter}, {rng.choice([other, 'P', '4'])})",
                    f"{counter} if {self.index_condition(counters)} else {other}",
                    f"I[{counter}]",
                    f"{counter} + I[R]",
                    f"bucket({rng.choice('xy')}[{counter}], 3)",
                ]
            )
        choices = {
            counter: 12,
            f"{counter} {rng.choice('+-')} {rng.choice('11123')}": 5,
            f"{counter} {rng.choice('+-')} {other}": 1,
            f"2 * {counter} + {rng.choice('01')}": 1,
            f"{rng.choice('NM')} - {counter}": 1,
            rng.choice("01"): 1,
        }
        return weighted(rng, choices)

    def element(self, counters):
        rng = self.rng
        name, rank = rng.choice(self.arrays)
        chosen = rng.sample(counters, min(rank, len(counters)))
        if rng.random() < 0.7:
            chosen.sort(key=counters.index)
        while len(chosen) < rank:
            chosen.insert(0, rng.choice([*counters, "0"]))
        return f"{name}[{', '.join(self.subscript(counters, c) for c in chosen) or '()'}]"

    def index_condition(self, counters):
        rng = self.rng
        counter = rng.choice(counters or ["N"])
        other = rng.choice([*counters, "P", "M - 2", "1", "5"])
        plain = f"{counter} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {other}"
        if rng.random() < 0.6:
            return plain
        return rng.choice(
            [
                f"({counter} + {other}) % {rng.choice('23')} == 0",
                f"rems({counter} + P, 2) == 1",
                f"ult({counter} - {other}, R + 2)",
                f"u8({counter} + W) < 100",
                f"P < Q or {plain}",
                f"not {plain}",
                f"{counter} + P < N and {plain}",
            ]
        )

    def condition(self, counters, scalars):
        if self.rng.random() < 0.6:
            return self.index_condition(counters)
        comparison = self.rng.choice(["<", ">", ">=", "!="])
        return f"{self.element(counters)} {comparison} {self.leaf(counters, scalars)}"

    def leaf(self, counters, scalars):
        rng = self.rng
        kind = rng.random()
        if kind < 0.25 and scalars:
            return rng.choice(scalars)
        if kind < 0.85:
            return self.element(counters)
        return rng.choice(["0.0", "0.3", "1.0", "alpha", "N", rng.choice([*counters, "beta"])])

    def value(self, counters, scalars, depth=2):
        rng = self.rng
        if depth == 0 or rng.random() < 0.3:
            return self.leaf(counters, scalars)
        left, right = (self.value(counters, scalars, depth - 1) for _ in range(2))
        if self.odd():
            functions = ["abs", "exp", "tanh", "floor", "erf", "pure", "pure", "tick", "-"]
            return rng.choice(
                [
                    f"{rng.choice(functions)}({left})",
                    f"{rng.choice(functions)}({left})",
                    f"sqrt(abs({left}))",
                    f"({left} {rng.choice(['&', '|', '^', '<<', '>>', '/'])} {right})",
                    f"{rng.choice(DIVISIONS)}({left}, {rng.choice('D37')})",
                    f"index({rng.choice(DIVISIONS[:2])}({rng.choice([*counters, 'N'])} + P, D))",
                    f"({left} if {self.condition(counters, scalars)} else {right})",
                ]
            )
        if rng.random() < 0.1:
            return f"{rng.choice(['min', 'max', 'umax'])}({left}, {right})"
        return f"({left} {rng.choice('++--**')} {right})"

    def assignment(self, counters, scalars):
        """Adds a scalar that it defines to `scalars`."""
        rng = self.rng
        value = self.value(counters, scalars)
        operator = rng.choice(["=", "=", "+=", "-="])
        if self.odd() and rng.random() < 0.3:
            target, source = self.element(counters), self.element(counters)
            if rng.random() < 0.5:
                return f"poke({target})"
            return rng.choice(
                [f"copy(x[{rng.choice([*counters, '0'])}], y[1], R)", f"o[()] = {source}"]
            )
        if rng.random() < 0.65:
            return f"{self.element(counters)} {operator} {value}"
        name = rng.choice(scalars if scalars and rng.random() < 0.6 else SCALARS)
        if name not in scalars:
            scalars.append(name)
            operator = "="
        return f"{name} {operator} {value}"

    def loop(self, counters, scalars, depth):
        counter = next(name for name in COUNTERS if name not in counters)
        body = self.block([*counters, counter], scalars, depth - 1)
        return [f"for {counter} in range({self.bounds(counters)}):", *indented(body)]

    def block(self, counters, scalars, depth):
        rng, scalars, lines = self.rng, list(scalars), []
        count = weighted(rng, {1: 5, 2: 4, 3: 2})
        nested = rng.randrange(count) if depth else None
        for position in range(count):
            if position == nested or (depth and rng.random() < 0.15):
                statement = self.loop(counters, scalars, depth)
            else:
                statement = [self.assignment(counters, scalars)]
            if rng.random() < 0.04 + self.oddity / 2 and not statement[0].startswith(
                tuple(SCALARS)
            ):
                statement = [f"if {self.condition(counters, scalars)}:", *indented(statement)]
                if rng.random() < 0.4:
                    statement += ["else:", *indented([self.assignment(counters, list(scalars))])]
            lines += statement
        fresh = scalars[-1:] if scalars and rng.random() < 0.5 else []
        return lines + [f"{self.element(counters)} += {name}" for name in fresh]

    def source(self):
        rng = self.rng
        scalars = rng.sample(SCALARS, weighted(rng, {0: 5, 1: 2, 2: 1}))
        lines = [f"{name} = {self.leaf([], [])}" for name in scalars]
        for _ in range(weighted(rng, {1: 5, 2: 3, 3: 1})):
            lines += self.loop([], scalars, weighted(rng, {1: 3, 2: 5, 3: 2}))
        if scalars:
            lines.append(f"return {' + '.join(scalars)}")
        return "\n".join(lines)
