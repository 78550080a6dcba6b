// RUN: cat %s %root/test/Inputs/buffers.mlir \
// RUN:   | polymlir-opt --convert-loops-to-poly --poly-narrow-integers | FileCheck %s
// RUN: %same-results

// Each function sees all pairs of bytes.

// CHECK-LABEL: @differences
// CHECK-DAG: math.absi {{.*}} : i16
// CHECK-DAG: arith.divui {{.*}} : i16
// CHECK-DAG: arith.cmpi slt, {{.*}} : i16
// CHECK: poly.schedule
func.func @differences(%x: memref<256xi8>, %out: memref<?xi32>) {
  %c3 = arith.constant 3 : i32
  %c7 = arith.constant 7 : i32
  affine.for %i = 0 to 256 {
    affine.for %j = 0 to 256 {
      %0 = affine.load %x[%i] : memref<256xi8>
      %1 = affine.load %x[%j] : memref<256xi8>
      %a = arith.extui %0 : i8 to i32
      %b = arith.extsi %1 : i8 to i32
      %2 = arith.muli %a, %c7 : i32
      %3 = arith.subi %b, %2 : i32
      %4 = math.absi %3 : i32
      %5 = arith.divsi %4, %c3 : i32
      %6 = arith.shrsi %3, %c3 : i32
      %7 = arith.remsi %3, %c7 : i32
      %8 = arith.cmpi slt, %6, %b : i32
      %9 = arith.select %8, %5, %7 : i32
      %10 = arith.minsi %9, %a : i32
      affine.store %10, %out[%i * 256 + %j] : memref<?xi32>
    }
  }
  return
}

// The product needs all 16 bits, so it is shifted and compared as an unsigned number.
// CHECK-LABEL: @unsigned
// CHECK-DAG: arith.shrui {{.*}} : i16
// CHECK-DAG: arith.cmpi ugt, {{.*}} : i16
// CHECK: poly.schedule
func.func @unsigned(%x: memref<256xi8>, %out: memref<?xi32>) {
  %c3 = arith.constant 3 : i32
  affine.for %i = 0 to 256 {
    affine.for %j = 0 to 256 {
      %0 = affine.load %x[%i] : memref<256xi8>
      %1 = affine.load %x[%j] : memref<256xi8>
      %a = arith.extui %0 : i8 to i32
      %b = arith.extui %1 : i8 to i32
      %2 = arith.muli %a, %b : i32
      %3 = arith.shrsi %2, %c3 : i32
      %4 = arith.shli %a, %c3 : i32
      %5 = arith.cmpi sgt, %2, %4 : i32
      %6 = arith.select %5, %3, %4 : i32
      %7 = arith.maxsi %6, %b : i32
      %8 = arith.maxsi %7, %2 : i32
      affine.store %8, %out[%i * 256 + %j] : memref<?xi32>
    }
  }
  return
}

// Three times the product does not fit.
// CHECK-LABEL: @wide
// CHECK-NOT: i16
// CHECK: poly.schedule
func.func @wide(%x: memref<256xi8>, %out: memref<?xi32>) {
  %c3 = arith.constant 3 : i32
  affine.for %i = 0 to 256 {
    affine.for %j = 0 to 256 {
      %0 = affine.load %x[%i] : memref<256xi8>
      %1 = affine.load %x[%j] : memref<256xi8>
      %a = arith.extui %0 : i8 to i32
      %b = arith.extui %1 : i8 to i32
      %2 = arith.muli %a, %b : i32
      %3 = arith.muli %2, %c3 : i32
      %4 = arith.shrsi %3, %c3 : i32
      affine.store %4, %out[%i * 256 + %j] : memref<?xi32>
    }
  }
  return
}

func.func @main() attributes {polymlir.skip} {
  %n = arith.constant 65536 : index
  %x = memref.alloca() : memref<256xi8>
  affine.for %i = 0 to 256 {
    %0 = arith.index_cast %i : index to i8
    affine.store %0, %x[%i] : memref<256xi8>
  }
  %out = call @make(%n) : (index) -> memref<?xi32>
  call @differences(%x, %out) : (memref<256xi8>, memref<?xi32>) -> ()
  call @show(%out) : (memref<?xi32>) -> ()
  call @unsigned(%x, %out) : (memref<256xi8>, memref<?xi32>) -> ()
  call @show(%out) : (memref<?xi32>) -> ()
  call @wide(%x, %out) : (memref<256xi8>, memref<?xi32>) -> ()
  call @show(%out) : (memref<?xi32>) -> ()
  return
}
