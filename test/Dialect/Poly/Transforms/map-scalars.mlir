// RUN: cat %s %S/Inputs/exercise.mlir > %t.mlir
// RUN: polymlir-opt %t.mlir --polymlir-lower-to-llvm | %run > %t.expected
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-map-scalars \
// RUN:   --convert-poly-to-scf=trace=true \
// RUN:   --polymlir-lower-to-llvm | %run > %t.traced
// RUN: grep -q "polymlir: optimised" %t.traced
// RUN: grep -v "polymlir: optimised" %t.traced | cmp - %t.expected
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-map-scalars=overapproximate-writes \
// RUN:   --convert-poly-to-scf=trace=true \
// RUN:   --polymlir-lower-to-llvm | %run > %t.traced
// RUN: grep -q "polymlir: optimised" %t.traced
// RUN: grep -v "polymlir: optimised" %t.traced | cmp - %t.expected
// RUN: polymlir-opt %t.mlir --polymlir-optimize="force=true check=true trace=true" \
// RUN:   --polymlir-lower-to-llvm | %run > %t.traced
// RUN: grep -q "polymlir: optimised" %t.traced
// RUN: grep -v "polymlir:" %t.traced | cmp - %t.expected

// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-map-scalars --poly-check \
// RUN:   | FileCheck %s --implicit-check-not=poly.stmt --check-prefixes=CHECK,EXACT
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly \
// RUN:   --poly-map-scalars=overapproximate-writes --poly-check \
// RUN:   | FileCheck %s --implicit-check-not=poly.stmt --check-prefixes=CHECK,OVER
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-map-scalars=report \
// RUN:   -o /dev/null 2>&1 | FileCheck %s --check-prefix=REPORT

!matrix = memref<?x?xf64>
!vector = memref<?xf64>
!kernel = (index, !matrix, !vector, !vector) -> ()

// CHECK-LABEL: func @accumulator
// CHECK-NOT: poly.local
// CHECK: poly.stmt
// CHECK: poly.write {{.*}} A1[(i0)] }"
// CHECK: poly.stmt
// CHECK: poly.write {{.*}} A1[(i0)] }"
// REPORT: scalar mapping: mapped=1, partial=0, overapproximated=0, expanded=0, arrays=0, allocations=0, erased=1, declined=0
func.func @accumulator(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  affine.for %i = 0 to %n {
    %sum = affine.for %k = 0 to %n iter_args(%s = %zero) -> f64 {
      %0 = affine.load %a[%i, %k] : !matrix
      %1 = arith.addf %s, %0 : f64
      affine.yield %1 : f64
    }
    affine.store %sum, %y[%i] : !vector
  }
  return
}

// The scalar is a buffer, starts as the element that it ends in, and lives among
// reads of other elements of that array.
// CHECK-LABEL: func @substitution
// CHECK-NOT: poly.local
// CHECK-NOT: poly.array {{.*}} memref<f64>
// CHECK-COUNT-2: poly.stmt
// CHECK: arith.divf
// REPORT: mapped=1, {{.*}} allocations=1, erased=1,
func.func @substitution(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %w = memref.alloca() : memref<f64>
  affine.for %i = 0 to %n {
    %0 = affine.load %x[%i] : !vector
    affine.store %0, %w[] : memref<f64>
    affine.for %k = 0 to affine_map<(i) -> (i)>(%i) {
      %1 = affine.load %w[] : memref<f64>
      %2 = affine.load %x[%k] : !vector
      %3 = arith.subf %1, %2 : f64
      affine.store %3, %w[] : memref<f64>
    }
    %4 = affine.load %w[] : memref<f64>
    %5 = affine.load %a[%i, %i] : !matrix
    %6 = arith.divf %4, %5 : f64
    affine.store %6, %x[%i] : !vector
  }
  return
}

// The sum reads the element that will receive it.
// CHECK-LABEL: func @element_is_in_use
// CHECK: poly.local "[[L:.*]]" rank 1
// CHECK: poly.stmt
// CHECK: poly.write {{.*}} [[L]][(i0)] }"
// CHECK-COUNT-2: poly.stmt
// REPORT: mapped=0, partial=0, overapproximated=0, expanded=1,
func.func @element_is_in_use(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  affine.for %i = 0 to %n {
    %sum = affine.for %k = 0 to %n iter_args(%s = %zero) -> f64 {
      %0 = affine.load %x[%k] : !vector
      %1 = arith.addf %s, %0 : f64
      affine.yield %1 : f64
    }
    affine.store %sum, %x[%i] : !vector
  }
  return
}

// CHECK-LABEL: func @nested_accumulators
// CHECK-NOT: poly.local
// CHECK-COUNT-2: poly.stmt
// REPORT: partial=0, overapproximated=0, expanded=0,
func.func @nested_accumulators(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  affine.for %i = 0 to %n {
    %outer = affine.for %j = 0 to 3 iter_args(%t = %zero) -> f64 {
      %inner = affine.for %k = 0 to %n iter_args(%s = %t) -> f64 {
        %0 = affine.load %a[%i + %j, %k] : !matrix
        %1 = arith.addf %s, %0 : f64
        affine.yield %1 : f64
      }
      affine.yield %inner : f64
    }
    affine.store %outer, %y[%i] : !vector
  }
  return
}

// Two sums end in one element, so only one can live there.
// CHECK-LABEL: func @two_accumulators
// CHECK: poly.local "{{.*}}" rank 1
// CHECK-NOT: poly.local
// CHECK-COUNT-5: poly.stmt
// REPORT: mapped=1, partial=0, overapproximated=0, expanded=1,
func.func @two_accumulators(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %one = arith.constant 1.0 : f64
  affine.for %i = 0 to %n {
    %r:2 = affine.for %k = 0 to %n iter_args(%s = %one, %p = %one) -> (f64, f64) {
      %0 = affine.load %a[%i, %k] : !matrix
      %1 = arith.addf %s, %0 : f64
      %2 = affine.load %x[%k] : !vector
      %3 = arith.mulf %p, %2 : f64
      affine.yield %1, %3 : f64, f64
    }
    %4 = arith.subf %r#0, %r#1 : f64
    affine.store %4, %y[%i] : !vector
  }
  return
}

// The reduction runs only in some iterations, and its result meets a constant.
// CHECK-LABEL: func @conditional_reduction
// CHECK-NOT: poly.local
// CHECK-COUNT-3: poly.stmt
// REPORT: mapped=2, {{.*}} expanded=0,
func.func @conditional_reduction(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  %step = arith.constant 4.2 : f64
  affine.for %j = -1 to 3 {
    %value = affine.if affine_set<(j) : (j - 1 >= 0)>(%j) -> f64 {
      %sum = affine.for %i = 0 to affine_map<(j) -> (j)>(%j) iter_args(%s = %zero) -> f64 {
        %0 = arith.addf %s, %step : f64
        affine.yield %0 : f64
      }
      affine.yield %sum : f64
    } else {
      affine.yield %zero : f64
    }
    affine.store %value, %y[%j + 1] : !vector
  }
  return
}

// The first two elements keep their values, so neither mode may write them.
// CHECK-LABEL: func @stored_in_part
// CHECK-NOT: poly.local
// CHECK: poly.stmt "{{.*}} 2 <= i0 < p0 }"
// CHECK: poly.stmt "{{.*}} 2 <= i0 < p0 and
// REPORT: mapped=1, partial=1, overapproximated=0,
func.func @stored_in_part(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  affine.for %i = 0 to %n {
    %sum = affine.for %k = 0 to %n iter_args(%s = %zero) -> f64 {
      %0 = affine.load %a[%i, %k] : !matrix
      %1 = arith.addf %s, %0 : f64
      affine.yield %1 : f64
    }
    affine.if affine_set<(i) : (i - 2 >= 0)>(%i) {
      affine.store %sum, %y[%i] : !vector
    }
  }
  return
}

// Here they are overwritten before anything reads them.
// CHECK-LABEL: func @rest_is_overwritten
// CHECK-NOT: poly.local
// EXACT: poly.stmt "{{.*}} 2 <= i0 < p0 }"
// OVER: poly.stmt "{{.*}} 0 <= i0 < p0 }"
// CHECK-COUNT-2: poly.stmt
// REPORT: mapped=1, partial=1, overapproximated=0,
func.func @rest_is_overwritten(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  affine.for %i = 0 to %n {
    %sum = affine.for %k = 0 to %n iter_args(%s = %zero) -> f64 {
      %0 = affine.load %a[%i, %k] : !matrix
      %1 = arith.addf %s, %0 : f64
      affine.yield %1 : f64
    }
    affine.if affine_set<(i) : (i - 2 >= 0)>(%i) {
      affine.store %sum, %y[%i] : !vector
    }
  }
  affine.for %i = 0 to 2 {
    affine.store %zero, %y[%i] : !vector
  }
  return
}

// And here they are read first.
// CHECK-LABEL: func @rest_is_read
// CHECK: poly.stmt "{{.*}} 2 <= i0 < p0 }"
// CHECK-COUNT-2: poly.stmt
// REPORT: mapped=1, partial=1, overapproximated=0,
func.func @rest_is_read(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  affine.for %i = 0 to %n {
    %sum = affine.for %k = 0 to %n iter_args(%s = %zero) -> f64 {
      %0 = affine.load %a[%i, %k] : !matrix
      %1 = arith.addf %s, %0 : f64
      affine.yield %1 : f64
    }
    affine.if affine_set<(i) : (i - 2 >= 0)>(%i) {
      affine.store %sum, %y[%i] : !vector
    }
  }
  affine.for %i = 0 to 2 {
    %old = affine.load %y[%i] : !vector
    %new = arith.negf %old : f64
    affine.store %new, %y[%i] : !vector
  }
  return
}

// The buffer is read after the region, so the last sum is copied out.
// CHECK-LABEL: func @escapes
// CHECK-COUNT-2: poly.stmt
// CHECK: poly.stmt "{{.*}} Out0[{{.*}}-1 + p0]
// CHECK: poly.write {{.*}} A0[] }"
// REPORT: mapped=1, partial=0,
func.func @escapes(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  %w = memref.alloca() : memref<f64>
  affine.store %zero, %w[] : memref<f64>
  affine.for %i = 0 to %n {
    affine.store %zero, %w[] : memref<f64>
    affine.for %k = 0 to %n {
      %0 = affine.load %w[] : memref<f64>
      %1 = affine.load %a[%i, %k] : !matrix
      %2 = arith.addf %0, %1 : f64
      affine.store %2, %w[] : memref<f64>
    }
    %3 = affine.load %w[] : memref<f64>
    affine.store %3, %y[%i] : !vector
  }
  %last = affine.load %w[] : memref<f64>
  affine.store %last, %x[0] : !vector
  return
}

// A write under a condition on data lets a value pass to the next iteration.
// CHECK-LABEL: func @carried_by_data
// CHECK-NOT: poly.local "{{.*}}" rank 1
// CHECK: poly.stmt
// CHECK: poly.write {{.*}} A{{.}}[] }" if
// CHECK: poly.stmt
// REPORT: mapped=0, {{.*}} expanded=0, {{.*}} declined=1
func.func @carried_by_data(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %zero = arith.constant 0.0 : f64
  %w = memref.alloca() : memref<f64>
  affine.store %zero, %w[] : memref<f64>
  affine.for %i = 0 to %n {
    %0 = affine.load %x[%i] : !vector
    %positive = arith.cmpf ogt, %0, %zero : f64
    scf.if %positive {
      affine.store %0, %w[] : memref<f64>
    }
    %1 = affine.load %w[] : memref<f64>
    affine.store %1, %y[%i] : !vector
  }
  return
}

// Each row is reversed through a buffer, which the caller sees.
// CHECK-LABEL: func @row_buffer
// CHECK: poly.local "[[L:.*]]" rank 2
// CHECK: poly.stmt
// CHECK: poly.write {{.*}} [[L]][(i0), (i1)] }"
// CHECK: poly.stmt
// CHECK: poly.stmt "{{.*}} Out0[
// REPORT: arrays=1, allocations=0,
func.func @row_buffer(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %0 = affine.load %a[%i, %j] : !matrix
      affine.store %0, %x[%j] : !vector
    }
    affine.for %j = 0 to %n {
      %0 = affine.load %x[symbol(%n) - 1 - %j] : !vector
      affine.store %0, %a[%i, %j] : !matrix
    }
  }
  return
}

// The time loop is ordered anyway, so a copy for each step would free nothing.
// CHECK-LABEL: func @buffer_in_time_loop
// CHECK-NOT: poly.local
// CHECK-COUNT-2: poly.stmt
// REPORT: arrays=0, allocations=0,
func.func @buffer_in_time_loop(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  affine.for %t = 0 to 3 {
    affine.for %j = 0 to %n {
      %0 = affine.load %y[%j + 1] : !vector
      affine.store %0, %x[%j] : !vector
    }
    affine.for %j = 0 to %n {
      %0 = affine.load %x[%j] : !vector
      affine.store %0, %y[%j] : !vector
    }
  }
  return
}

// CHECK-LABEL: func @private_allocation
// CHECK: poly.local "[[L:.*]]" rank 1
// CHECK: poly.stmt
// CHECK: poly.write {{.*}} [[L]][(i0)] }"
// CHECK: poly.stmt
// REPORT: arrays=0, allocations=1,
func.func @private_allocation(%n: index, %a: !matrix, %x: !vector, %y: !vector) {
  %buffer = memref.alloc(%n) : !vector
  affine.for %i = 0 to %n {
    %0 = affine.load %x[%i] : !vector
    affine.store %0, %buffer[%i] : !vector
  }
  affine.for %i = 0 to %n {
    %0 = affine.load %buffer[%i] : !vector
    affine.store %0, %y[%i] : !vector
  }
  memref.dealloc %buffer : !vector
  return
}

func.func @main() {
  %accumulator = func.constant @accumulator : !kernel
  func.call @exercise(%accumulator) : (!kernel) -> ()
  %substitution = func.constant @substitution : !kernel
  func.call @exercise(%substitution) : (!kernel) -> ()
  %element_is_in_use = func.constant @element_is_in_use : !kernel
  func.call @exercise(%element_is_in_use) : (!kernel) -> ()
  %nested_accumulators = func.constant @nested_accumulators : !kernel
  func.call @exercise(%nested_accumulators) : (!kernel) -> ()
  %two_accumulators = func.constant @two_accumulators : !kernel
  func.call @exercise(%two_accumulators) : (!kernel) -> ()
  %conditional_reduction = func.constant @conditional_reduction : !kernel
  func.call @exercise(%conditional_reduction) : (!kernel) -> ()
  %stored_in_part = func.constant @stored_in_part : !kernel
  func.call @exercise(%stored_in_part) : (!kernel) -> ()
  %rest_is_overwritten = func.constant @rest_is_overwritten : !kernel
  func.call @exercise(%rest_is_overwritten) : (!kernel) -> ()
  %rest_is_read = func.constant @rest_is_read : !kernel
  func.call @exercise(%rest_is_read) : (!kernel) -> ()
  %escapes = func.constant @escapes : !kernel
  func.call @exercise(%escapes) : (!kernel) -> ()
  %carried_by_data = func.constant @carried_by_data : !kernel
  func.call @exercise(%carried_by_data) : (!kernel) -> ()
  %row_buffer = func.constant @row_buffer : !kernel
  func.call @exercise(%row_buffer) : (!kernel) -> ()
  %buffer_in_time_loop = func.constant @buffer_in_time_loop : !kernel
  func.call @exercise(%buffer_in_time_loop) : (!kernel) -> ()
  %private_allocation = func.constant @private_allocation : !kernel
  func.call @exercise(%private_allocation) : (!kernel) -> ()
  return
}
