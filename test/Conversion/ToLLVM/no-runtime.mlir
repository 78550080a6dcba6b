// The output links with libc and libm alone, on a CPU with no bf16 or f16.

// RUN: polymlir-opt %s --polymlir-lower-to-llvm | mlir-translate --mlir-to-llvmir > %t.ll
// RUN: clang -O0 -Wno-override-module %t.ll -shared -fPIC -lm -Wl,-z,defs -o %t.so
// RUN: clang -O3 -Wno-override-module %t.ll -shared -fPIC -lm -Wl,-z,defs -o %t.so
// RUN: nm -D %t.so | FileCheck %s

// CHECK: T _mlir_ciface_copies
// CHECK: T copies
func.func @copies(%a: memref<?x?xf32, strided<[?, ?], offset: ?>>, %b: memref<?x?xf32>, %c: memref<*xf32>)
    attributes {llvm.emit_c_interface} {
  memref.copy %a, %b : memref<?x?xf32, strided<[?, ?], offset: ?>> to memref<?x?xf32>
  memref.copy %b, %c : memref<?x?xf32> to memref<*xf32>
  return
}

func.func @narrow(%a: bf16, %b: f64, %i: i64, %v: vector<8xbf16>, %h: f16) -> (bf16, f16, f64) {
  %0 = arith.truncf %b : f64 to bf16
  %1 = arith.sitofp %i : i64 to bf16
  %2 = math.fma %a, %0, %1 : bf16
  %3 = math.erf %2 : bf16
  %4 = vector.reduction <add>, %v, %3 : vector<8xbf16> into bf16
  %5 = math.cbrt %h : f16
  %6 = arith.extf %4 : bf16 to f64
  return %4, %5, %6 : bf16, f16, f64
}

func.func @functions(%x: vector<4xf64>, %i: vector<4xi32>) -> (vector<4xf64>, vector<4xi32>) {
  %0 = math.erf %x : vector<4xf64>
  %1 = math.erfc %0 : vector<4xf64>
  %2 = math.acosh %1 : vector<4xf64>
  %3 = math.asinh %2 : vector<4xf64>
  %4 = math.atanh %3 : vector<4xf64>
  %5 = math.atan2 %4, %x : vector<4xf64>
  %6 = math.tanh %5 : vector<4xf64>
  %7 = math.fpowi %6, %i : vector<4xf64>, vector<4xi32>
  %8 = math.rsqrt %7 : vector<4xf64>
  %9 = math.clampf %8 to [%x, %0] : vector<4xf64>
  %10 = math.roundeven %9 : vector<4xf64>
  %11 = math.ipowi %i, %i : vector<4xi32>
  %12 = arith.floordivsi %11, %i : vector<4xi32>
  return %10, %12 : vector<4xf64>, vector<4xi32>
}

func.func @complex(%z: complex<f64>, %n: i32) -> f64 {
  %0 = complex.exp %z : complex<f64>
  %1 = complex.log1p %0 : complex<f64>
  %2 = complex.div %1, %z : complex<f64>
  %3 = complex.pow %2, %z : complex<f64>
  %4 = complex.tanh %3 : complex<f64>
  %5 = complex.powi %4, %n : complex<f64>, i32
  %6 = complex.abs %5 : complex<f64>
  return %6 : f64
}

func.func @views(%a: memref<?x8xf32>, %b: memref<?xf32>, %i: index) -> (f32, memref<?xf32>) {
  %flat = memref.collapse_shape %a [[0, 1]] : memref<?x8xf32> into memref<?xf32>
  %part = memref.subview %flat[%i] [4] [2] : memref<?xf32> to memref<4xf32, strided<[2], offset: ?>>
  %q:2 = affine.delinearize_index %i into (4, 4) : index, index
  %j = index.floordivs %q#0, %q#1
  memref.prefetch %part[%j], read, locality<3>, data : memref<4xf32, strided<[2], offset: ?>>
  %x = memref.load %part[%j] : memref<4xf32, strided<[2], offset: ?>>
  %longer = memref.realloc %b(%i) : memref<?xf32> to memref<?xf32>
  return %x, %longer : f32, memref<?xf32>
}
