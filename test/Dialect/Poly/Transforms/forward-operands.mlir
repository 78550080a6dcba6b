// RUN: cat %s %S/Inputs/exercise.mlir > %t.mlir
// RUN: polymlir-opt %t.mlir --polymlir-lower-to-llvm | %run > %t.expected
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-forward-operands \
// RUN:   --convert-poly-to-scf=trace=true \
// RUN:   --polymlir-lower-to-llvm | %run > %t.traced
// RUN: grep -q "polymlir: optimised" %t.traced
// RUN: grep -v "polymlir: optimised" %t.traced | cmp - %t.expected
// RUN: polymlir-opt %t.mlir --polymlir-optimize="force=true check=true trace=true" \
// RUN:   --polymlir-lower-to-llvm | %run > %t.traced
// RUN: grep -q "polymlir: optimised" %t.traced
// RUN: grep -v "polymlir:" %t.traced | cmp - %t.expected

// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-forward-operands \
// RUN:   --poly-check | FileCheck %s --implicit-check-not=poly.stmt
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-forward-operands=report \
// RUN:   -o /dev/null 2>&1 | FileCheck %s --check-prefix=REPORT

!matrix = memref<?x?xf64>
!vector = memref<?xf64>
!kernel = (index, !matrix, !vector, !vector) -> ()

// CHECK-LABEL: func @cheap_tree
// CHECK-NOT: poly.local
// CHECK: poly.stmt
// CHECK: poly.read "{{.*}}[i0, i1] -> A0[(i0)] }"
// CHECK: arith.mulf
// REPORT: operand forwarding: forwarded=1, reloaded=0, known=0, erased=1, declined=0
func.func @cheap_tree(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %alpha = arith.constant 1.5 : f64
  affine.for %i = 0 to %n {
    %0 = affine.load %x[%i] : !vector
    %t = arith.mulf %alpha, %0 : f64
    affine.for %j = 0 to %n {
      %1 = affine.load %a[%i, %j] : !matrix
      %2 = arith.addf %1, %t : f64
      affine.store %2, %a[%i, %j] : !matrix
    }
  }
  return
}

// A division does not move into a deeper loop.
// CHECK-LABEL: func @division_stays
// CHECK: poly.stmt
// CHECK: arith.divf
// CHECK-NEXT: poly.write {{.*}} L0[] }"
// CHECK: poly.stmt
// REPORT: forwarded=0, reloaded=0, known=0, erased=0, declined=1
func.func @division_stays(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %one = arith.constant 1.0 : f64
  affine.for %i = 0 to %n {
    %0 = affine.load %x[%i] : !vector
    %t = arith.divf %one, %0 : f64
    affine.for %j = 0 to %n {
      affine.store %t, %a[%i, %j] : !matrix
    }
  }
  return
}

// The inner loop overwrites the element, so the load cannot be repeated there.
// CHECK-LABEL: func @load_is_overwritten
// CHECK: poly.stmt
// CHECK: poly.write {{.*}} L0[] }"
// CHECK: poly.stmt
// REPORT: forwarded=0, reloaded=0, known=0, erased=0, declined=1
func.func @load_is_overwritten(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  affine.for %i = 0 to %n {
    %pivot = affine.load %a[%i, %i] : !matrix
    affine.for %j = 0 to %n {
      %0 = affine.load %a[%i, %j] : !matrix
      %1 = arith.mulf %0, %pivot : f64
      affine.store %1, %a[%i, %j] : !matrix
    }
  }
  return
}

// Here it writes other elements of that array only.
// CHECK-LABEL: func @load_is_unchanged
// CHECK: poly.stmt
// CHECK: poly.read "{{.*}} A0[(i0), (i0)] }"
// REPORT: forwarded=1, reloaded=0, known=0, erased=1, declined=0
func.func @load_is_unchanged(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  affine.for %i = 0 to %n {
    %pivot = affine.load %a[%i, %i] : !matrix
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %0 = affine.load %a[%i, %j] : !matrix
      %1 = arith.mulf %0, %pivot : f64
      affine.store %1, %a[%i, %j] : !matrix
    }
  }
  return
}

// The quotient cannot be computed again, as its operand is gone. The store that
// replaced the operand holds it.
// CHECK-LABEL: func @reload_from_store
// CHECK-NOT: poly.local
// CHECK: poly.stmt
// CHECK: arith.divf
// CHECK-NEXT: poly.write {{.*}} A0[(i0)] }"
// CHECK: poly.stmt
// CHECK: poly.read "{{.*}}[i0, i1] -> A0[(i0)] }"
// REPORT: forwarded=1, reloaded=1, known=0, erased=1, declined=0
func.func @reload_from_store(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %one = arith.constant 1.0 : f64
  affine.for %i = 0 to %n {
    %0 = affine.load %x[%i] : !vector
    %t = arith.divf %one, %0 : f64
    affine.store %t, %x[%i] : !vector
    affine.for %j = 0 to %n {
      affine.store %t, %a[%i, %j] : !matrix
    }
  }
  return
}

// CHECK-LABEL: func @store_is_overwritten
// CHECK: poly.local
// CHECK-COUNT-4: poly.stmt
// CHECK: poly.read "{{.*}} L0[] }"
// REPORT: forwarded=0, reloaded=0, known=0, erased=0, declined=2
func.func @store_is_overwritten(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %one = arith.constant 1.0 : f64
  affine.for %i = 0 to %n {
    %0 = affine.load %y[%i] : !vector
    %t = arith.divf %one, %0 : f64
    affine.store %t, %x[%i] : !vector
    affine.store %one, %x[0] : !vector
    affine.for %j = 0 to %n {
      affine.store %t, %a[%i, %j] : !matrix
    }
  }
  return
}

// CHECK-LABEL: func @known_constant
// CHECK-COUNT-2: poly.stmt
// CHECK-NOT: poly.read
// CHECK: poly.schedule
// REPORT: forwarded=0, reloaded=0, known=1, erased=0, declined=0
func.func @known_constant(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %two = arith.constant 2.0 : f64
  affine.for %i = 0 to %n {
    affine.store %two, %x[%i] : !vector
  }
  affine.for %i = 0 to %n {
    %0 = affine.load %x[%i] : !vector
    affine.store %0, %y[%i] : !vector
  }
  return
}

// The last element that is read was never written.
// CHECK-LABEL: func @partly_known
// CHECK-COUNT-2: poly.stmt
// CHECK: poly.read
// REPORT: forwarded=0, reloaded=0, known=0, erased=0, declined=0
func.func @partly_known(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %two = arith.constant 2.0 : f64
  affine.for %i = 0 to %n {
    affine.store %two, %x[%i] : !vector
  }
  affine.for %i = 0 to %n {
    %0 = affine.load %x[%i + 1] : !vector
    affine.store %0, %y[%i] : !vector
  }
  return
}

// A store under a condition on data may have changed the element.
// CHECK-LABEL: func @maybe_overwritten
// CHECK: poly.stmt
// CHECK: poly.write {{.*}} L0[] }"
// CHECK-COUNT-2: poly.stmt
// CHECK: poly.read "{{.*}} L0[] }"
// REPORT: reloaded=0, known=0, erased=0, declined=1
func.func @maybe_overwritten(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  affine.for %i = 0 to %n {
    %t = affine.load %x[%i] : !vector
    %negative = arith.cmpf olt, %t, %zero : f64
    scf.if %negative {
      affine.store %zero, %x[%i] : !vector
    }
    affine.store %t, %y[%i] : !vector
  }
  return
}

// The tree uses a counter, which the reader has too.
// CHECK-LABEL: func @tree_with_counter
// CHECK: poly.stmt
// CHECK-NEXT: ^bb0(%[[I:.*]]: index, %{{.*}}: index):
// CHECK: arith.index_cast %[[I]]
// REPORT: forwarded=1, reloaded=0, known=0, erased=1, declined=0
func.func @tree_with_counter(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  affine.for %i = 0 to %n {
    %0 = affine.load %x[%i] : !vector
    %1 = arith.index_cast %i : index to i64
    %2 = arith.sitofp %1 : i64 to f64
    %t = arith.addf %0, %2 : f64
    affine.for %j = 0 to %n {
      affine.store %t, %a[%i, %j] : !matrix
    }
  }
  return
}

func.func @main() {
  %cheap_tree = func.constant @cheap_tree : !kernel
  func.call @exercise(%cheap_tree) : (!kernel) -> ()
  %division_stays = func.constant @division_stays : !kernel
  func.call @exercise(%division_stays) : (!kernel) -> ()
  %load_is_overwritten = func.constant @load_is_overwritten : !kernel
  func.call @exercise(%load_is_overwritten) : (!kernel) -> ()
  %load_is_unchanged = func.constant @load_is_unchanged : !kernel
  func.call @exercise(%load_is_unchanged) : (!kernel) -> ()
  %reload_from_store = func.constant @reload_from_store : !kernel
  func.call @exercise(%reload_from_store) : (!kernel) -> ()
  %store_is_overwritten = func.constant @store_is_overwritten : !kernel
  func.call @exercise(%store_is_overwritten) : (!kernel) -> ()
  %known_constant = func.constant @known_constant : !kernel
  func.call @exercise(%known_constant) : (!kernel) -> ()
  %partly_known = func.constant @partly_known : !kernel
  func.call @exercise(%partly_known) : (!kernel) -> ()
  %maybe_overwritten = func.constant @maybe_overwritten : !kernel
  func.call @exercise(%maybe_overwritten) : (!kernel) -> ()
  %tree_with_counter = func.constant @tree_with_counter : !kernel
  func.call @exercise(%tree_with_counter) : (!kernel) -> ()
  return
}
