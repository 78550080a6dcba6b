// RUN: polymlir-opt %s --poly-vectorize-exp | FileCheck %s
// RUN: polymlir-opt %s --poly-vectorize-exp --polymlir-lower-to-llvm | %run \
// RUN:   | FileCheck %s --check-prefix=DIFFERENCES

// CHECK-LABEL: @differences
// CHECK-NOT: math.exp {{.*}} vector

// Counts the lanes whose bits are not the library's, in f32 and in f64. Any two NaNs are equal.
func.func @differences(%wide: vector<8xf64>) -> i64 {
  %zero = arith.constant 0 : i64
  %narrow = arith.truncf %wide : vector<8xf64> to vector<8xf32>
  %singles = math.exp %narrow : vector<8xf32>
  %doubles = math.exp %wide : vector<8xf64>
  %count = affine.for %lane = 0 to 8 iter_args(%before = %zero) -> i64 {
    %0 = vector.extract %narrow[%lane] : f32 from vector<8xf32>
    %1 = math.exp %0 : f32
    %2 = vector.extract %singles[%lane] : f32 from vector<8xf32>
    %3 = arith.extf %1 : f32 to f64
    %4 = arith.extf %2 : f32 to f64
    %5 = func.call @differs(%3, %4) : (f64, f64) -> i64
    %6 = vector.extract %wide[%lane] : f64 from vector<8xf64>
    %7 = math.exp %6 : f64
    %8 = vector.extract %doubles[%lane] : f64 from vector<8xf64>
    %9 = func.call @differs(%7, %8) : (f64, f64) -> i64
    %10 = arith.addi %5, %9 : i64
    %11 = arith.addi %before, %10 : i64
    affine.yield %11 : i64
  }
  return %count : i64
}

func.func @differs(%x: f64, %y: f64) -> i64 {
  %0 = arith.bitcast %x : f64 to i64
  %1 = arith.bitcast %y : f64 to i64
  %2 = arith.cmpi ne, %0, %1 : i64
  %3 = arith.cmpf ord, %x, %x : f64
  %4 = arith.cmpf ord, %y, %y : f64
  %5 = arith.ori %3, %4 : i1
  %6 = arith.andi %2, %5 : i1
  %7 = arith.extui %6 : i1 to i64
  return %7 : i64
}

// The lanes sweep past underflow and overflow in each type, and through tiny values. The last
// step is NaN or infinite.
// DIFFERENCES: {{^0$}}
func.func @main() {
  %steps = arith.constant dense<[8.1e-4, -8.1e-4, 1.1e-4, -1.1e-4, 1.3e-6, -1.3e-6, 1.0e-15, -0.0]>
    : vector<8xf64>
  %infinity = arith.constant dense<0x7FF0000000000000> : vector<8xf64>
  %far = arith.mulf %steps, %infinity : vector<8xf64>
  %start = func.call @differences(%far) : (vector<8xf64>) -> i64
  %count = affine.for %i = 0 to 1000000 iter_args(%before = %start) -> i64 {
    %0 = arith.index_cast %i : index to i64
    %1 = arith.sitofp %0 : i64 to f64
    %2 = vector.broadcast %1 : f64 to vector<8xf64>
    %3 = arith.mulf %2, %steps : vector<8xf64>
    %4 = func.call @differences(%3) : (vector<8xf64>) -> i64
    %5 = arith.addi %before, %4 : i64
    affine.yield %5 : i64
  }
  vector.print %count : i64
  return
}
