// RUN: cat %s %S/Inputs/exercise.mlir > %t.mlir
// RUN: polymlir-opt %t.mlir --polymlir-lower-to-llvm | %run > %t.expected
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-select-writes \
// RUN:   --convert-poly-to-scf=trace=true \
// RUN:   --polymlir-lower-to-llvm | %run > %t.traced
// RUN: grep -q "polymlir: optimised" %t.traced
// RUN: grep -v "polymlir: optimised" %t.traced | cmp - %t.expected

// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-select-writes | FileCheck %s

!matrix = memref<?x?xf64>
!vector = memref<?xf64>
!kernel = (index, !matrix, !vector, !vector) -> ()

// CHECK-LABEL: func @written_anyway
// CHECK: %[[S:.*]] = arith.select
// CHECK-NEXT: poly.write %[[S]] to "{{.*}}" : f64
func.func @written_anyway(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  affine.for %i = 0 to %n {
    affine.store %zero, %y[%i] : !vector
    affine.for %k = 0 to %n {
      %new = affine.load %a[%i, %k] : !matrix
      %old = affine.load %y[%i] : !vector
      %less = arith.cmpf olt, %new, %old : f64
      scf.if %less {
        affine.store %new, %y[%i] : !vector
      }
    }
  }
  return
}

// The program may never write the element.
// CHECK-LABEL: func @maybe_left_alone
// CHECK-NOT: arith.select
// CHECK: poly.write {{.*}} if
func.func @maybe_left_alone(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  affine.for %i = 0 to %n {
    affine.for %k = 0 to %n {
      %new = affine.load %a[%i, %k] : !matrix
      %old = affine.load %y[%i] : !vector
      %less = arith.cmpf olt, %new, %old : f64
      scf.if %less {
        affine.store %new, %y[%i] : !vector
      }
    }
  }
  return
}

// CHECK-LABEL: func @smaller
// CHECK: %[[E:.*]] = arith.minsi
// CHECK-NEXT: poly.write %[[E]]
func.func @smaller(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %first = arith.constant 7 : i64
  affine.for %i = 0 to %n {
    %r = affine.for %k = 0 to %n iter_args(%old = %first) -> i64 {
      %0 = affine.load %a[%i, %k] : !matrix
      %new = arith.bitcast %0 : f64 to i64
      %c = arith.cmpi slt, %new, %old : i64
      %1 = arith.select %c, %new, %old : i64
      affine.yield %1 : i64
    }
    %2 = arith.bitcast %r : i64 to f64
    affine.store %2, %y[%i] : !vector
  }
  return
}

// CHECK-LABEL: func @larger
// CHECK: %[[E:.*]] = arith.maxsi
// CHECK-NEXT: poly.write %[[E]]
func.func @larger(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %first = arith.constant 7 : i64
  affine.for %i = 0 to %n {
    %r = affine.for %k = 0 to %n iter_args(%old = %first) -> i64 {
      %0 = affine.load %a[%i, %k] : !matrix
      %new = arith.bitcast %0 : f64 to i64
      %c = arith.cmpi sle, %new, %old : i64
      %1 = arith.select %c, %old, %new : i64
      affine.yield %1 : i64
    }
    %2 = arith.bitcast %r : i64 to f64
    affine.store %2, %y[%i] : !vector
  }
  return
}

// CHECK-LABEL: func @unsigned_smaller
// CHECK: %[[E:.*]] = arith.minui
// CHECK-NEXT: poly.write %[[E]]
func.func @unsigned_smaller(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %first = arith.constant 7 : i64
  affine.for %i = 0 to %n {
    %r = affine.for %k = 0 to %n iter_args(%old = %first) -> i64 {
      %0 = affine.load %a[%i, %k] : !matrix
      %new = arith.bitcast %0 : f64 to i64
      %c = arith.cmpi ugt, %new, %old : i64
      %1 = arith.select %c, %old, %new : i64
      affine.yield %1 : i64
    }
    %2 = arith.bitcast %r : i64 to f64
    affine.store %2, %y[%i] : !vector
  }
  return
}

// CHECK-LABEL: func @unsigned_larger
// CHECK: %[[E:.*]] = arith.maxui
// CHECK-NEXT: poly.write %[[E]]
func.func @unsigned_larger(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %first = arith.constant 7 : i64
  affine.for %i = 0 to %n {
    %r = affine.for %k = 0 to %n iter_args(%old = %first) -> i64 {
      %0 = affine.load %a[%i, %k] : !matrix
      %new = arith.bitcast %0 : f64 to i64
      %c = arith.cmpi uge, %new, %old : i64
      %1 = arith.select %c, %new, %old : i64
      affine.yield %1 : i64
    }
    %2 = arith.bitcast %r : i64 to f64
    affine.store %2, %y[%i] : !vector
  }
  return
}

func.func @main() {
  %written_anyway = func.constant @written_anyway : !kernel
  func.call @exercise(%written_anyway) : (!kernel) -> ()
  %maybe_left_alone = func.constant @maybe_left_alone : !kernel
  func.call @exercise(%maybe_left_alone) : (!kernel) -> ()
  %smaller = func.constant @smaller : !kernel
  func.call @exercise(%smaller) : (!kernel) -> ()
  %larger = func.constant @larger : !kernel
  func.call @exercise(%larger) : (!kernel) -> ()
  %unsigned_smaller = func.constant @unsigned_smaller : !kernel
  func.call @exercise(%unsigned_smaller) : (!kernel) -> ()
  %unsigned_larger = func.constant @unsigned_larger : !kernel
  func.call @exercise(%unsigned_larger) : (!kernel) -> ()
  return
}
