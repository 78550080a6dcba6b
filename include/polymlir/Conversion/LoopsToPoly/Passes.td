//===- Passes.td - Raising ---------------------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_CONVERSION_LOOPSTOPOLY_PASSES_TD
#define POLYMLIR_CONVERSION_LOOPSTOPOLY_PASSES_TD

include "mlir/Pass/PassBase.td"

def ConvertLoopsToPoly : Pass<"convert-loops-to-poly"> {
  let summary = "Raise affine and scf loops to `poly.scop` regions";
  let description = [{
    Each run of consecutive loop nests becomes one region, with one statement
    for each store and the original order as its schedule. The invariant loads,
    divisions and remainders that bounds and subscripts need become parameters.
    Where a loop cannot be raised, the nests inside it are tried.
  }];
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect", "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::polymlir::poly::PolyDialect"];
  let options = [
    Option<"report", "report", "bool", "false",
           "Say why each nest that is not raised is left alone">,
    Option<"maxOperations", "max-operations", "uint64_t", "2000000",
           "isl's quota for each region">];
}

#endif // POLYMLIR_CONVERSION_LOOPSTOPOLY_PASSES_TD
