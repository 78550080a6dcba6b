// RUN: polymlir-opt %s --polymlir-optimize="report=true" -o /dev/null 2>&1 | FileCheck %s
// RUN: polymlir-opt %s --polymlir-optimize="fp=fast cpu=haswell report=true" -o /dev/null 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FAST
// RUN: polymlir-opt %s --polymlir-optimize="fp=fast triple=aarch64-linux-gnu report=true" 2>&1 \
// RUN:   | FileCheck %s --check-prefix=NEON
// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="max-operations=1" \
// RUN:   --convert-poly-to-scf="report=true" 2>&1 | FileCheck %s --check-prefix=QUOTA
// RUN: not polymlir-opt %s --polymlir-optimize="cpu=abacus" 2>&1 | FileCheck %s --check-prefix=CPU
// RUN: not polymlir-opt %s --polymlir-optimize="triple=mips" 2>&1 | FileCheck %s --check-prefix=TRIPLE

// CPU: error: unknown CPU 'abacus'
// TRIPLE: error: the target 'mips' is neither x86-64 nor AArch64
// FAST: remark: vectorised loop i by 4 [Vectorized]
// NEON: remark: vectorised loop i by 2 [Vectorized]
// NEON: llvm.target_triple = "aarch64-linux-gnu"
// QUOTA: remark: not optimised: scheduling exceeds the quota
// QUOTA: func.func @sum
// QUOTA-NEXT: affine.for
func.func @sum(%x: memref<?xf64>, %total: memref<f64>, %n: index) {
  // CHECK: :[[@LINE+1]]:3: remark: loop i not vectorised: each iteration depends on an earlier one through total (fp=fast would let a sum be reordered) [NotVectorized]; checked at run time that {{.*}}arrays do not overlap
  affine.for %i = 0 to %n {
    %0 = affine.load %x[%i] : memref<?xf64>
    %1 = affine.load %total[] : memref<f64>
    %2 = arith.addf %1, %0 : f64
    affine.store %2, %total[] : memref<f64>
  }
  return
}
