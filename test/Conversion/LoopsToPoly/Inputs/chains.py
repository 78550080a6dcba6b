"""Prints functions whose conditions and bounds are long chains of ops."""

LOOP = "scf.for %i = %c0 to %n step %c1 {"
STORE = "memref.store %i, %A[%i] : memref<?xindex>"


def chain(first, op, kind, length):
    links = [f"%v{k + 1} = arith.{op} %v{k}, %v{k} : {kind}" for k in range(length)]
    return [f"%v0 = {first}", *links, f"%last = arith.{op} %v{length}, %v{length} : {kind}"]


def function(name, *lines):
    print(f"func.func @{name}(%A: memref<?xindex>, %n: index) {{")
    print("%c0 = arith.constant 0 : index", "%c1 = arith.constant 1 : index", sep="\n")
    print(*lines, "}", "return", "}", sep="\n")


BRANCH = f"scf.if %last {{ {STORE} }}"
function("outside", *chain("arith.cmpi slt, %n, %c1 : index", "andi", "i1", 50000), LOOP, BRANCH)
function("inside", LOOP, *chain("arith.cmpi slt, %i, %c1 : index", "andi", "i1", 9000), BRANCH)
function(
    "bound",
    LOOP,
    *chain("arith.addi %i, %c1 : index", "minsi", "index", 100),
    f"scf.for %j = %c0 to %last step %c1 {{ {STORE} }}",
)
