// RUN: polymlir-opt %s --polymlir-optimize="fp=fast cpu=haswell" > %t.mlir
// RUN: FileCheck %s --check-prefix=INLINE --implicit-check-not=math.exp --implicit-check-not=math.log \
// RUN:   --implicit-check-not=math.tanh --implicit-check-not=math.erf < %t.mlir
// RUN: polymlir-opt %t.mlir --polymlir-lower-to-llvm | %run | FileCheck %s
// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | FileCheck %s

// NaN, infinity, its negative, 0, 1, -1, 2 and 200.
memref.global "private" constant @inputs : memref<8xf32> =
  dense<[0x7FC00000, 0x7F800000, 0xFF800000, 0.0, 1.0, -1.0, 2.0, 200.0]>

// INLINE: math.fma {{.*}} : vector<8xf32>
func.func @main() {
  %x = memref.get_global @inputs : memref<8xf32>
  %y = memref.alloca() : memref<4x8xf32>
  affine.for %i = 0 to 8 {
    %0 = affine.load %x[%i] : memref<8xf32>
    %1 = math.exp %0 : f32
    affine.store %1, %y[0, %i] : memref<4x8xf32>
    %2 = math.log %0 : f32
    affine.store %2, %y[1, %i] : memref<4x8xf32>
    %3 = math.tanh %0 : f32
    affine.store %3, %y[2, %i] : memref<4x8xf32>
    %4 = math.erf %0 : f32
    affine.store %4, %y[3, %i] : memref<4x8xf32>
  }
  // CHECK: {{-?}}nan, inf, 0, 1, 2.71828, 0.367879, 7.38906, inf
  // CHECK: {{-?}}nan, inf, {{-?}}nan, -inf, 0, {{-?}}nan, 0.693147, 5.29832
  // CHECK: {{-?}}nan, 1, -1, 0, 0.761594, -0.761594, 0.964028, 1
  // CHECK: {{-?}}nan, 1, -1, 0, 0.842701, -0.842701, 0.995322, 1
  affine.for %row = 0 to 4 {
    %0 = affine.vector_load %y[%row, 0] : memref<4x8xf32>, vector<8xf32>
    vector.print %0 : vector<8xf32>
  }
  return
}
