//===- Passes.td - From the model to loops -----------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_CONVERSION_POLYTOSCF_PASSES_TD
#define POLYMLIR_CONVERSION_POLYTOSCF_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertPolyToSCF : Pass<"convert-poly-to-scf", "::mlir::ModuleOp"> {
  let summary = "Generate loops, guards and precomputed parameters";
  let description = [{
    Replaces each `poly.scop` by the loops of its schedule, under a guard that
    checks what the model assumes, with the original loops as the other branch.
    Locals get storage for what is live together, and elements that a loop does
    not move away from stay in registers.

    It follows the schedule as it is written; `--poly-check` judges one that was
    edited. A region that exceeds the quota, or whose schedule cannot be
    scanned, keeps its original loops. Where a quota is the cause, that is a
    warning.
  }];
  let options = [
    Option<"force", "force", "bool", "false",
           "Use the new loops, and threads, however little work there is">,
    Option<"report", "report", "bool", "false",
           "Emit one remark for each loop nest">,
    Option<"trace", "trace", "bool", "false",
           "Print which branch of each guard runs">,
    Option<"reverseParallel", "reverse-parallel", "bool", "false",
           "Run parallel loops backwards on one thread">,
    Option<"keepDivisible", "keep-divisible", "bool", "false",
           "Leave a declined region of several loops in the IR, to be split">,
    Option<"maxOperations", "max-operations", "uint64_t", "12000000",
           "The quota of isl operations for one region">
  ];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect", "::mlir::arith::ArithDialect",
    "::mlir::complex::ComplexDialect", "::mlir::func::FuncDialect",
    "::mlir::memref::MemRefDialect", "::mlir::omp::OpenMPDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"
  ];
}

def VectorizeExp : Pass<"poly-vectorize-exp"> {
  let summary = "Computes exp on vectors, with the bits of the C library";
  let description = [{
    LLVM makes one call for each lane of a `math.exp`. This pass computes all
    lanes of an f32 or f64 vector at once, and calls the library only for those
    whose rounding is in doubt: about one in 200 in f32, and one in 25 in f64.

    It relies on the error bounds that glibc and musl state, and is fast only
    with a fused multiply-add. The pipeline runs it for Linux on such CPUs.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect", "::mlir::arith::ArithDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect"
  ];
}

#endif // POLYMLIR_CONVERSION_POLYTOSCF_PASSES_TD
