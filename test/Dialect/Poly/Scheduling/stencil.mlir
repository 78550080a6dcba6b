// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Two sweeps that feed each other are skewed and tiled in time, if the data is large.
// CHECK: [Skewed]{{.*}}tiled loop t by {{[0-9]+}} [Tiled]
func.func @kernel(%n: index, %A: memref<?x?xi32>, %B: memref<?x?xi32>, %C: memref<?x?xi32>) {
  affine.for %t = 0 to 35 {
    affine.for %i = 1 to affine_map<()[s] -> (s-1)>()[%n] {
      affine.for %j = 1 to affine_map<()[s] -> (s-1)>()[%n] {
        %1 = affine.load %A[%i - 1, %j] : memref<?x?xi32>
        %2 = affine.load %A[%i + 1, %j] : memref<?x?xi32>
        %3 = arith.addi %1, %2 : i32
        %4 = affine.load %A[%i, %j - 1] : memref<?x?xi32>
        %5 = arith.addi %3, %4 : i32
        %6 = affine.load %A[%i, %j + 1] : memref<?x?xi32>
        %7 = arith.subi %5, %6 : i32
        %8 = affine.load %A[%i, %j] : memref<?x?xi32>
        %9 = arith.addi %7, %8 : i32
        affine.store %9, %B[%i, %j] : memref<?x?xi32>
      }
    }
    affine.for %i = 1 to affine_map<()[s] -> (s-1)>()[%n] {
      affine.for %j = 1 to affine_map<()[s] -> (s-1)>()[%n] {
        %10 = affine.load %B[%i - 1, %j] : memref<?x?xi32>
        %11 = affine.load %B[%i + 1, %j] : memref<?x?xi32>
        %12 = arith.addi %10, %11 : i32
        %13 = affine.load %B[%i, %j - 1] : memref<?x?xi32>
        %14 = arith.addi %12, %13 : i32
        %15 = affine.load %B[%i, %j + 1] : memref<?x?xi32>
        %16 = arith.subi %14, %15 : i32
        %17 = affine.load %B[%i, %j] : memref<?x?xi32>
        %18 = arith.addi %16, %17 : i32
        affine.store %18, %A[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-4: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 3, 17, 67, 601]>
