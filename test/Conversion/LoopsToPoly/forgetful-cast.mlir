// RUN: polymlir-opt %s --convert-loops-to-poly | FileCheck %s

// The model keeps the sizes that the cast forgets.
// CHECK: poly.array {{.*}} memref<?x3xf32>
func.func @channels(%pixels: memref<?x3xf32>, %n: index, %value: f32) {
  %any = memref.cast %pixels : memref<?x3xf32> to memref<?x?xf32>
  affine.for %i = 0 to %n {
    affine.store %value, %any[%i, 2] : memref<?x?xf32>
  }
  return
}
