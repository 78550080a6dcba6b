// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" --poly-check \
// RUN:   | FileCheck %s
// RUN: polymlir-opt %s --polymlir-optimize=force=true --polymlir-lower-to-llvm | %run \
// RUN:   | FileCheck %s --check-prefix=RESULT

// A magnitude is never -0.0, so the order of the comparisons does not matter.
// CHECK-LABEL: @magnitude
// CHECK: loop i by 16 [Vectorized]
func.func @magnitude(%x: memref<?xf32>, %n: index, %start: f32) -> f32 {
  %most = affine.for %i = 0 to %n iter_args(%old = %start) -> f32 {
    %0 = affine.load %x[%i] : memref<?xf32>
    %1 = math.absf %0 : f32
    %2 = arith.cmpf ogt, %1, %old : f32
    %3 = arith.select %2, %1, %old : f32
    affine.yield %3 : f32
  }
  return %most : f32
}

// Of 0.0 and -0.0, the first would be kept.
// CHECK-LABEL: @signed
// CHECK: [NotVectorized]
func.func @signed(%x: memref<?xf32>, %n: index, %start: f32) -> f32 {
  %most = affine.for %i = 0 to %n iter_args(%old = %start) -> f32 {
    %0 = affine.load %x[%i] : memref<?xf32>
    %1 = arith.cmpf ogt, %0, %old : f32
    %2 = arith.select %1, %0, %old : f32
    affine.yield %2 : f32
  }
  return %most : f32
}

// The sum keeps its order, but its terms need not.
// CHECK-LABEL: @costly
// CHECK: [OperandsDistributed]
func.func @costly(%x: memref<?xf32>, %n: index, %start: f32) -> f32 {
  %sum = affine.for %i = 0 to %n iter_args(%old = %start) -> f32 {
    %0 = affine.load %x[%i] : memref<?xf32>
    %1 = math.exp %0 : f32
    %2 = arith.addf %old, %1 : f32
    affine.yield %2 : f32
  }
  return %sum : f32
}

memref.global "private" constant @x : memref<6xf32> = dense<[0.0, -0.0, 0.0, -3.0, 0x7FC00000, 2.0]>

func.func @main() {
  %c3 = arith.constant 3 : index
  %c6 = arith.constant 6 : index
  %zero = arith.constant -0.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %global = memref.get_global @x : memref<6xf32>
  %x = memref.cast %global : memref<6xf32> to memref<?xf32>
  // RESULT: {{^-0$}}
  %0 = call @magnitude(%x, %c3, %zero) : (memref<?xf32>, index, f32) -> f32
  vector.print %0 : f32
  // RESULT-NEXT: {{^3$}}
  %1 = call @magnitude(%x, %c6, %zero) : (memref<?xf32>, index, f32) -> f32
  vector.print %1 : f32
  // RESULT-NEXT: nan
  %2 = call @magnitude(%x, %c6, %nan) : (memref<?xf32>, index, f32) -> f32
  vector.print %2 : f32
  // RESULT-NEXT: {{^3$}}
  %3 = call @costly(%x, %c3, %zero) : (memref<?xf32>, index, f32) -> f32
  vector.print %3 : f32
  return
}
