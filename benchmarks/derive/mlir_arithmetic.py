"""The `arith` and `math` op for each operation of the tree."""

from benchmarks.derive.tree import COMPARISONS, Operation, Type

MLIR_TYPES = {t: f"{'f' if t.is_float else 'i'}{t.bits}" for t in Type} | {Type.INDEX: "index"}

_FLOAT_OPS = {
    "+": "arith.addf",
    "-": "arith.subf",
    "*": "arith.mulf",
    "/": "arith.divf",
    "neg": "arith.negf",
    "abs": "math.absf",
    "sqrt": "math.sqrt",
    "exp": "math.exp",
    "tanh": "math.tanh",
    "pow": "math.powf",
}
#: `{}` stands for the signedness.
_INTEGER_OPS = {
    "+": "arith.addi",
    "-": "arith.subi",
    "*": "arith.muli",
    "//": "arith.div{}i",
    "%": "arith.rem{}i",
    ">>": "arith.shr{}i",
    "&": "arith.andi",
    "^": "arith.xori",
    "and": "arith.andi",
    "or": "arith.ori",
    "min": "arith.min{}i",
    "max": "arith.max{}i",
    "abs": "math.absi",
}
_FLOAT_PREDICATES = ("olt", "ole", "ogt", "oge", "oeq", "une")
_INTEGER_PREDICATES = ("{}lt", "{}le", "{}gt", "{}ge", "eq", "ne")


def _cast_op(source: Type, target: Type, sign: str) -> str:
    if Type.INDEX in (source, target):
        return "index_castui" if sign == "u" else "index_cast"
    if source.is_float and target.is_float:
        return "extf" if source.bits < target.bits else "truncf"
    if source.is_float:
        return "fptoui" if target is Type.U8 else "fptosi"
    if target.is_float:
        return f"{sign}itofp"
    return f"ext{sign}i" if source.bits < target.bits else "trunci"


def operation_text(operation: Operation, values: list[str]) -> str:
    """One op that computes `operation` from the SSA values of its operands."""
    name, source = operation.name, operation.operands[-1].type
    sign = "u" if source in (Type.U8, Type.BOOL) else "s"
    operands = f"{', '.join(values)} : {MLIR_TYPES[source]}"
    if name == "cast":
        op = _cast_op(source, operation.type, sign)
        return f"arith.{op} {operands} to {MLIR_TYPES[operation.type]}"
    if name == "select":
        return f"arith.select {operands}"
    if name in COMPARISONS:
        which = COMPARISONS.index(name)
        if source.is_float:
            return f"arith.cmpf {_FLOAT_PREDICATES[which]}, {operands}"
        return f"arith.cmpi {_INTEGER_PREDICATES[which].format(sign)}, {operands}"
    ops = _FLOAT_OPS if source.is_float else _INTEGER_OPS
    return f"{ops[name].format(sign)} {operands}"
