// A step that breaks the (1, -1) dependence is refused, with two iterations.
// RUN: not polymlir-opt %s --polymlir-optimize="schedule=%S/Inputs/interchange.mlir" 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED
// RUN: not polymlir-opt %s --transform-preload-library=transform-library-paths=%S/Inputs/interchange.mlir \
// RUN:   --transform-interpreter 2>&1 | FileCheck %s --check-prefix=REFUSED
// REFUSED: interchange.mlir:3:5: error: interchange_loops(j, i) is refused:
// REFUSED-SAME: S0 at (i = [[#I:]], j = [[#J:]]) depends on
// REFUSED-SAME: S0 at (i = [[#I-1]], j = [[#J+1]]) through a

// After a skew the loops can be tiled, by the option or by the interpreter.
// RUN: polymlir-opt %s --polymlir-optimize="schedule=%S/Inputs/skew.mlir check=true report=true" 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TILED
// RUN: polymlir-opt %s --transform-preload-library=transform-library-paths=%S/Inputs/skew.mlir \
// RUN:   --transform-interpreter --poly-check | polymlir-opt --polymlir-optimize=report=true 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TILED
// TILED: remark: skewed loop j [Skewed]; tiled loop i by 4 [Tiled]; tiled loop j by 8 [Tiled]; loop order i.outer, j.outer,

// A saved schedule gives the same code, by the option or by the interpreter.
// RUN: polymlir-opt %s --polymlir-optimize="save-schedule=%t.saved" > %t.expected
// RUN: polymlir-opt %s --polymlir-optimize="schedule=%t.saved" | diff %t.expected -
// RUN: polymlir-opt %s --transform-preload-library=transform-library-paths=%t.saved \
// RUN:   --transform-interpreter --convert-poly-to-scf | diff %t.expected -
// RUN: sed 's/$/\r/' %t.saved > %t.crlf
// RUN: polymlir-opt %s --polymlir-optimize="schedule=%t.crlf" | diff %t.expected -

// Saving writes through a symbolic link, and does not replace it.
// RUN: rm -f %t.link %t.target && ln -s %t.target %t.link
// RUN: polymlir-opt %s --polymlir-optimize="save-schedule=%t.link" > %t.output
// RUN: test -L %t.link && diff %t.saved %t.target

// RUN: sed 's/to 39/to 38/' %s | not polymlir-opt --polymlir-optimize="schedule=%t.saved" 2>&1 \
// RUN:   | FileCheck %s --check-prefix=STALE
// STALE: error: the schedule is stale: the loops, sizes, types or fp mode of region 0 of 'stencil' have changed
// RUN: sed 's/schedule_version = 1/schedule_version = 2/' %t.saved > %t.newer
// RUN: not polymlir-opt %s --polymlir-optimize="schedule=%t.newer" 2>&1 | FileCheck %s --check-prefix=NEWER
// NEWER: error: the schedule has format version 2, but this version of polymlir reads version 1
// RUN: head -c 400 %t.saved > %t.damaged
// RUN: not polymlir-opt %s --polymlir-optimize="schedule=%t.damaged" 2>&1 | FileCheck %s --check-prefix=DAMAGED
// DAMAGED: .damaged:{{[0-9]+}}:{{[0-9]+}}: error:
// RUN: not polymlir-opt %s --polymlir-optimize="schedule=%t.missing" 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: cannot read the schedule '{{.*}}.missing'
// RUN: sed 's/"j"/"x"/' %S/Inputs/tile.mlir > %t.unknown
// RUN: not polymlir-opt %s --polymlir-optimize="schedule=%t.unknown" 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: tile_band(i, x) is refused: there is no loop 'x'; the loops are i, j
func.func @stencil(%a: memref<40x40xi32>) {
  affine.for %i = 1 to 40 {
    affine.for %j = 0 to 39 {
      %0 = affine.load %a[%i - 1, %j + 1] : memref<40x40xi32>
      %1 = affine.load %a[%i, %j] : memref<40x40xi32>
      %2 = arith.subi %0, %1 : i32
      affine.store %2, %a[%i, %j] : memref<40x40xi32>
    }
  }
  return
}
