//===- Callees.cpp - What a called function does --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Callees.h"

#include "polymlir/Dialect/Poly/IR/PolyOps.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

using namespace mlir;
using namespace polymlir;

/// Whether the linker may put another body in its place.
static bool isReplaceable(func::FuncOp function) {
  auto linkage = function->getAttrOfType<LLVM::LinkageAttr>("llvm.linkage");
  return linkage &&
         llvm::is_contained({LLVM::Linkage::Weak, LLVM::Linkage::Linkonce},
                            linkage.getLinkage());
}

func::FuncOp raising::calleeOf(func::CallOp call, Operation *symbolScope) {
  Operation *table = SymbolTable::getNearestSymbolTable(call);
  if (!table || !symbolScope->isAncestor(table))
    return nullptr;
  auto callee = dyn_cast_if_present<func::FuncOp>(
      SymbolTable::lookupSymbolIn(table, call.getCalleeAttr()));
  return callee && !isReplaceable(callee) ? callee : nullptr;
}

bool raising::canInline(func::FuncOp callee) {
  auto isPlain = [](Operation *op) {
    return isa<LoopLikeOpInterface>(op) || op->hasAttr(poly::skipAttrName)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return callee.getBody().hasOneBlock() &&
         isa<func::ReturnOp>(callee.front().getTerminator()) &&
         !callee.walk<WalkOrder::PreOrder>(isPlain).wasInterrupted();
}

bool raising::hasNoEffect(func::FuncOp callee, Operation *symbolScope,
                          unsigned depth) {
  if (callee->hasAttr(LLVM::LLVMDialect::getReadnoneAttrName()))
    return true;
  auto check = [&](Operation *op) {
    // The callee may have been raised already. Its original loops are the
    // truth.
    if (auto scop = dyn_cast<poly::ScopOp>(op->getParentOp());
        scop && op->getParentRegion() == &scop.getModel())
      return WalkResult::skip();
    if (auto call = dyn_cast<func::CallOp>(op)) {
      func::FuncOp inner = depth ? calleeOf(call, symbolScope) : nullptr;
      return WalkResult(
          success(inner && hasNoEffect(inner, symbolScope, depth - 1)));
    }
    bool isContainer = isa<poly::ScopOp>(op) ||
                       (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
                        !isa<MemoryEffectOpInterface>(op));
    return WalkResult(success(isContainer || isMemoryEffectFree(op)));
  };
  return !callee.isExternal() &&
         !callee.getBody().walk<WalkOrder::PreOrder>(check).wasInterrupted();
}
