// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | FileCheck %s --match-full-lines

// Upstream's folder takes `j mod 2`, for a `j` that starts at 1, to be 1.
func.func @even_numbers(%n: index) {
  affine.for %j = 1 to %n {
    affine.for %k = affine_map<(j) -> (j mod 2)>(%j) to 1 {
      vector.print %j : index
    }
  }
  return
}

func.func @main() {
  %c5 = arith.constant 5 : index
  // CHECK:      2
  // CHECK-NEXT: 4
  func.call @even_numbers(%c5) : (index) -> ()
  return
}
