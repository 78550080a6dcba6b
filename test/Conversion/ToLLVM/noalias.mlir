// RUN: polymlir-opt %s --polymlir-lower-to-llvm | mlir-translate --mlir-to-llvmir | FileCheck %s

// CHECK-LABEL: define void @marked(double %0, ptr %1, ptr noalias %2, i64 %3, i64 %4, i64 %5, ptr %6, ptr %7, i64 %8, i64 %9, i64 %10)
// CHECK-SAME: #[[WIDE:[0-9]+]]
func.func @marked(%x: f64, %a: memref<?xf64> {llvm.noalias}, %b: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  memref.store %x, %a[%c0] : memref<?xf64>
  return
}

// The buffer is freed through the other pointer of its descriptor.
// CHECK-LABEL: define void @freed(ptr %0, ptr %1,
func.func @freed(%a: memref<?xf64> {llvm.noalias}) {
  memref.dealloc %a : memref<?xf64>
  return
}

// CHECK-LABEL: define internal void @threaded..omp_par
// CHECK: load double, {{.*}} !alias.scope ![[A:[0-9]+]], !noalias ![[B:[0-9]+]]
// CHECK: store double {{.*}} !alias.scope ![[B]], !noalias ![[A]]
func.func @threaded(%a: memref<64xf64> {llvm.noalias}, %b: memref<64xf64> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  omp.parallel {
    omp.wsloop {
      omp.loop_nest (%i) : index = (%c0) to (%c64) step (%c1) {
        %x = memref.load %a[%i] : memref<64xf64>
        memref.store %x, %b[%i] : memref<64xf64>
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// CHECK: attributes #[[WIDE]] = { "prefer-vector-width"="512" }
