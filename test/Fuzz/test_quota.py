"""isl's quota may run out inside any call. That is never an error, and it bounds time."""

import re

import pytest

from loopfuzz.generate import generate
from loopfuzz.toolchain import polymlir_opt

MATRIX = "memref<?x?xf64>"


def emit_function(array_count, body):
    arrays = ", ".join(f"%a{n}: {MATRIX} {{llvm.noalias}}" for n in range(array_count))
    return f"func.func @f({arrays}, %n: index, %m: index) {{\n{body}\nreturn\n}}"


def emit_product(left, right, result):
    return f"""
    affine.for %i = 0 to %n {{ affine.for %j = 0 to %n {{ affine.for %k = 0 to %n {{
      %x = affine.load %a{left}[%i, %k] : {MATRIX}
      %y = affine.load %a{right}[%k, %j] : {MATRIX}
      %sum = affine.load %a{result}[%i, %j] : {MATRIX}
      %product = arith.mulf %x, %y : f64
      %next = arith.addf %sum, %product : f64
      affine.store %next, %a{result}[%i, %j] : {MATRIX}
    }} }} }}"""


@pytest.mark.parametrize("quota", [3000, 5000, 8000, 13000, 21000, 34000])
def test_running_out_of_quota_leaves_valid_code(quota):
    text = "".join(generate(seed).named(f"p{seed}") for seed in range(quota, quota + 25))
    options = f"force=true parallel=true report=true max-operations={quota}"
    code, remarks = polymlir_opt([f"--polymlir-optimize={options}"], text)
    assert "quota" in remarks
    assert "error:" not in remarks
    assert "poly." not in code


def test_exhausted_quota_is_a_warning_and_never_an_error():
    text = emit_function(3, emit_product(0, 1, 2))
    for quota in range(300, 9000, 197):
        code, messages = polymlir_opt([f"--polymlir-optimize=max-operations={quota}"], text)
        assert "error:" not in messages
        assert "vector<" in code or "warning: loop nest not optimised" in messages


def test_region_over_its_quota_is_optimised_in_parts():
    products = "".join(emit_product(n % 3, (n + 1) % 3, (n + 2) % 3) for n in range(16))
    text = emit_function(3, f"affine.for %t = 0 to %m {{{products}}}")
    _, remarks = polymlir_opt(["--polymlir-optimize=report=true max-operations=900000"], text)
    assert "split into its inner loops" in remarks
    assert len(re.findall("remark: .*vectorised", remarks)) == 16
    assert "warning" not in remarks


def test_internal_failure_is_not_reported_as_a_quota():
    text = """
    func.func @f(%a: memref<?xf64>, %x: f64) {
      poly.scop {
        poly.array "A0" = %a : memref<?xf64>
        poly.stmt "{ S0[i] : 0 <= i < 8 }" {
        ^bb0(%i: index):
          poly.write %x to "{ S0[i] -> A0[i] }" : f64
        }
        poly.schedule { poly.loop vector(4) { poly.run "{ S0[i] -> [i] }" } }
      } original {
        affine.for %i = 0 to 8 { affine.store %x, %a[%i] : memref<?xf64> }
      }
      return
    }"""
    _, remarks = polymlir_opt(["--convert-poly-to-scf=report=true"], text)
    assert "code generation failed: an unrolled or vector loop runs past its extent" in remarks
    assert "quota" not in remarks


@pytest.mark.parametrize("moduli", [(2, 3, 5, 7), (3, 4, 7, 11, 13)])
def test_conditions_on_many_moduli_fit_in_a_small_quota(moduli):
    body = ""
    for modulus in moduli:
        body = f"""affine.if affine_set<(i, j) : ((i + j) mod {modulus} == 0)>(%i, %j) {{
          %x = affine.load %a0[%i, %j] : {MATRIX}
          %y = arith.addf %x, %x : f64
          affine.store %y, %a1[%i, %j] : {MATRIX}
        }} else {{ {body} }}"""
    text = emit_function(2, f"affine.for %i = 0 to %n {{ affine.for %j = 0 to %m {{ {body} }} }}")
    code, messages = polymlir_opt(["--polymlir-optimize=max-operations=500000"], text)
    assert "vector<" in code
    assert messages == ""


def test_long_unrolled_body_is_optimised():
    body = "".join(
        f"""%x{row} = affine.load %a0[{row}, %i] : {MATRIX}
        %y{row} = arith.addf %x{row}, %x{row} : f64
        affine.store %y{row}, %a0[{row + 1}, %i] : {MATRIX}
        """
        for row in range(300)
    )
    text = emit_function(1, f"affine.for %i = 0 to %n {{ {body} }}")
    code, messages = polymlir_opt(["--polymlir-optimize"], text)
    assert "vector<" in code
    assert messages == ""
