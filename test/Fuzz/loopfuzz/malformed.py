"""Damages printed `poly` IR. The tool may accept or reject the result, but must survive."""

import random
import re
import shlex

from .configurations import GENERATE, PASSES, RAISE
from .generate import generate
from .toolchain import ToolFailure, polymlir_opt

SEPARATOR = "\n// -----\n"
TOKEN = re.compile(r'%\w+|\w+|->|[<>]=|[^\s\w"]')
VOCABULARY = """
    0 1 -1 2 64 1000000 9223372036854775807 99999999999999999999999 1/2 NaN infty
    { } [ ] ( ) , : ; -> + - * < >= = != and or not mod exists floor( min true false
    S0 S1 S9 A0 A9 L0 p0 p9 i j f32 i1 index vector<2xf32> tensor<f32> none
"""
WORDS = [*VOCABULARY.split(), "parallel", "unroll", "vector(4)", "unroll(2)", "é", "\\00", ""]
CLAUSES = {
    r"poly\.loop[^{]*": [
        "poly.loop " + k + " " for k in ("parallel", "unroll(4)", "vector(8)", "")
    ],
    r'"[^"]*"': ['""', '"{ }"', '"{ : }"', '"{ [] }"', '"{ S0[i] }"', '"{ S0[i] -> A0[j] }"'],
    r' : [^"]*}"': [' }"', ' : false }"', '; S0[] }"'],
}
PIPELINES = (
    [GENERATE],
    [GENERATE],
    [f for name in ("forward", "map", "hoist", "collapse") for f in PASSES[name]] + [GENERATE],
    [*PASSES["schedule"], GENERATE],
)


def originals(seeds):
    """Printed regions, both fresh from raising and scheduled."""
    text = SEPARATOR.join(generate(seed).named("kernel") for seed in seeds)
    modules = []
    for flags in ([RAISE], [RAISE, *PASSES["schedule"]]):
        printed, _ = polymlir_opt(["--split-input-file", "--mlir-print-local-scope", *flags], text)
        modules += [module for module in printed.split(SEPARATOR) if "poly.scop" in module]
    return modules


def shape(token):
    return re.sub(r"\d+", "0", token) if token[-1].isalnum() else "punctuation"


def mutate(module, rng):
    lines = module.splitlines()
    candidates = [number for number, line in enumerate(lines) if "poly." in line or "^bb" in line]
    number, other = rng.choice(candidates), rng.choice(candidates)
    line, kind = lines[number], rng.random()
    if kind < 0.2:
        lines[number : number + 1] = rng.choice([[], [line, line], [lines[other]]])
    elif kind < 0.27:
        lines[number], lines[other] = lines[other], line
    elif kind < 0.45:
        pattern = rng.choice(list(CLAUSES))
        choices = CLAUSES[pattern] + re.findall(pattern, module)
        lines[number] = re.sub(pattern, lambda _: rng.choice(choices), line, count=1)
    else:
        token = rng.choice([t for t in TOKEN.finditer(line) if t.start() > line.find(".") + 1])
        # A token of the same kind often still parses, and so reaches further.
        alike = [t for t in TOKEN.findall(module) if shape(t) == shape(token[0])]
        word = rng.choice(alike if rng.random() < 0.6 else WORDS)
        new = rng.choice([word, word, word, f"{token[0]} {rng.choice('+-*,')} {word}"])
        lines[number] = line[: token.start()] + new + line[token.end() :]
    return "\n".join(lines)


def survive(modules, flags):
    """Returns the number accepted, and the (module, failure) of each crash or hang."""
    try:
        output, _ = polymlir_opt(["--split-input-file", *flags], SEPARATOR.join(modules))
    except ToolFailure as failure:
        if failure.kind == "error" and "error: " in failure.stderr:
            return failure.stdout.count("func.func @kernel("), []
        if len(modules) == 1:
            return 0, [(modules[0], failure)]
        middle = len(modules) // 2
        first, second = survive(modules[:middle], flags), survive(modules[middle:], flags)
        return first[0] + second[0], first[1] + second[1]
    return output.count("func.func @kernel("), []


def fuzz(seed, count):
    """Tries `count` mutants. Returns the number accepted, and a lit test for each failure."""
    rng, modules = random.Random(seed), originals(range(8 * seed, 8 * seed + 8))
    accepted, tests = 0, []
    for flags in PIPELINES:
        mutants = [mutate(rng.choice(modules), rng) for _ in range(count // len(PIPELINES))]
        survivors, failures = survive(mutants, flags)
        accepted += survivors
        for module, failure in failures:
            command = f"not polymlir-opt %s {shlex.join(flags)}"
            tests.append(f"// {failure.signature}\n// RUN: {command}\n\n{module}\n")
    return accepted, tests
