// The module's triple chooses NEON, and so does the option.

// RUN: polymlir-opt %s --polymlir-optimize="fp=contract trace=true" --polymlir-lower-to-llvm > %t.mlir
// RUN: %aarch64 %t < %t.mlir | FileCheck %s
// RUN: llvm-objdump --disassemble-symbols=square %t | FileCheck %s --check-prefix=NEON
// RUN: polymlir-opt %root/examples/matmul/matmul.mlir --polymlir-optimize="triple=aarch64-linux-gnu" \
// RUN:   | FileCheck %s --check-prefix=OPTION

// NEON: fmla v{{[0-9]+}}.4s
// OPTION: llvm.target_triple = "aarch64
// OPTION: vector<2xf64>

module attributes {llvm.target_triple = "aarch64-unknown-linux-gnu"} {
  func.func @square(%a: memref<101x101xf32>, %c: memref<101x101xf32>) attributes {no_inline} {
    affine.for %i = 0 to 101 {
      affine.for %j = 0 to 101 {
        affine.for %k = 0 to 101 {
          %x = affine.load %a[%i, %k] : memref<101x101xf32>
          %y = affine.load %a[%k, %j] : memref<101x101xf32>
          %z = affine.load %c[%i, %j] : memref<101x101xf32>
          %product = arith.mulf %x, %y : f32
          %sum = arith.addf %z, %product : f32
          affine.store %sum, %c[%i, %j] : memref<101x101xf32>
        }
      }
    }
    return
  }

  memref.global @a : memref<101x101xf32> = dense<2.0>
  memref.global @c : memref<101x101xf32> = dense<1.0>

  func.func @main() attributes {polymlir.skip} {
    %a = memref.get_global @a : memref<101x101xf32>
    %c = memref.get_global @c : memref<101x101xf32>
    // CHECK: polymlir: optimised
    func.call @square(%a, %c) : (memref<101x101xf32>, memref<101x101xf32>) -> ()
    // CHECK: {{^}}405{{$}}
    // CHECK-NEXT: {{^}}405{{$}}
    %first = affine.load %c[0, 0] : memref<101x101xf32>
    %last = affine.load %c[100, 100] : memref<101x101xf32>
    vector.print %first : f32
    vector.print %last : f32
    return
  }
}
