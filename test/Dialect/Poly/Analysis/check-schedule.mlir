// Each line edits the schedule that raising gives, as a user would.

// RUN: polymlir-opt %s --convert-loops-to-poly > %t
// RUN: polymlir-opt %t --poly-check

// DEFINE: %{time} =
// DEFINE: %{outer} =
// DEFINE: %{inner} =
// DEFINE: %{more} =
// DEFINE: %{leaf} = poly.run "{ S0[i, j] -> %{time} }" %{more}
// DEFINE: %{loops} = poly.loop %{outer} { poly.loop %{inner} { %{leaf} } }
// DEFINE: %{edit} = sed '/poly.schedule/,/original/c poly.schedule { %{loops} } } original {' %t
// DEFINE: %{check} = %{edit} | polymlir-opt --poly-check
// DEFINE: %{refute} = %{edit} | not polymlir-opt --poly-check 2>&1 | FileCheck %s --check-prefix

// REDEFINE: %{time} = [i + j, i]
// RUN: %{check}
// REDEFINE: %{time} = [i, -j]
// RUN: %{check}

// REDEFINE: %{time} = [j, i]
// RUN: %{refute} SWAPPED
// SWAPPED: error: S0[2, 0] depends on S0[1, 1] through A0, but runs before it when p0 = 3

// REDEFINE: %{time} = [i, 0]
// RUN: %{refute} TOGETHER
// TOGETHER: error: S0[1, {{.}}] and S0[1, {{.}}] have the same time when p0 = 2

// REDEFINE: %{time} = [i, j]
// REDEFINE: %{inner} = parallel
// RUN: %{check}
// REDEFINE: %{inner} = vector(8)
// RUN: %{check}
// REDEFINE: %{inner} = unroll(4)
// RUN: %{refute} LANES
// LANES: error: S0[1, 4] is outside [0, 4) in the unroll loop

// REDEFINE: %{inner} =
// REDEFINE: %{outer} = parallel
// RUN: %{refute} RACE
// RACE: error: S0[2, 0] depends on S0[1, 1] through A0, across a parallel loop when p0 = 3

// REDEFINE: %{outer} =
// REDEFINE: %{more} = on "{ S0[i, j] : j > 0 }"
// RUN: %{refute} MISSING
// MISSING: error: S0[1, 0] never runs when p0 = 2

// REDEFINE: %{more} = poly.run "{ S0[i, j] -> [i, j] }" on "{ S0[i, j] : j = 3 }"
// RUN: %{refute} TWICE
// TWICE: error: S0[1, 3] runs twice when p0 = 2

// REDEFINE: %{more} = on "{ S0[i, j] : j < 3 }" poly.run "{ S0[i, j] -> [i, j - 3] }" on "{ S0[i, j] : j >= 3 }"
// RUN: %{check}

// RUN: not polymlir-opt %t --poly-check=max-operations=3000 2>&1 \
// RUN:   | FileCheck %s --check-prefix QUOTA
// QUOTA: error: cannot prove the model right

func.func @shift(%n: index, %a: memref<?x9xf64>) {
  affine.for %i = 1 to %n {
    affine.for %j = 0 to 8 {
      %0 = affine.load %a[%i - 1, %j + 1] : memref<?x9xf64>
      %1 = arith.negf %0 : f64
      affine.store %1, %a[%i, %j] : memref<?x9xf64>
    }
  }
  return
}
