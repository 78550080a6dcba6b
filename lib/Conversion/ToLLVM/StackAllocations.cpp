//===- StackAllocations.cpp - Keep allocas from growing the stack ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM promotes only the allocas of a function's entry block, and frees none
// before the function returns. So a small one moves to the entry block. That
// reserves its memory on every path, so a large one stays where it is, and a
// loop around it restores the stack pointer after each iteration.
//
//===----------------------------------------------------------------------===//

#include "Expansions.h"
#include "polymlir/Conversion/StackBudgets.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

/// An alloca of up to this many bytes moves even in a recursive function.
constexpr uint64_t scalarBytes = 64;

/// Whether `buffer` may be live in a later iteration than the one that made it.
static bool mayOutliveIteration(Value buffer) {
  return llvm::any_of(buffer.getUsers(), [&](Operation *user) {
    if (auto store = dyn_cast<memref::StoreOp>(user))
      return store.getValue() == buffer;
    if (user->hasTrait<OpTrait::IsTerminator>() || user->getNumRegions() != 0)
      return true;
    return llvm::any_of(user->getResults(), [](Value result) {
      return isa<BaseMemRefType>(result.getType()) &&
             mayOutliveIteration(result);
    });
  });
}

/// The size of `alloca`, if its type tells.
static std::optional<uint64_t> computeBytes(memref::AllocaOp alloca) {
  MemRefType type = alloca.getType();
  Type element = type.getElementType();
  if (alloca->getNumOperands() != 0 || !type.getLayout().isIdentity() ||
      !(element.isIntOrIndexOrFloat() || isa<ComplexType, VectorType>(element)))
    return std::nullopt;
  uint64_t bytes =
      DataLayout::closest(alloca).getTypeSize(element).getKnownMinValue();
  for (uint64_t size : type.getShape())
    bytes = llvm::SaturatingMultiply(bytes, size);
  return bytes;
}

/// The entry block of the function or parallel region that runs `op`, or null
/// if an unknown op is between them.
static Block *findFrameEntry(Operation *op) {
  Region *scope = op->getParentRegion();
  while (isa_and_present<memref::MemRefDialect, scf::SCFDialect>(
             scope->getParentOp()->getDialect()) ||
         isa<omp::WsloopOp, omp::LoopNestOp>(scope->getParentOp()))
    scope = scope->getParentRegion();
  return isa<FunctionOpInterface, omp::ParallelOp>(scope->getParentOp())
             ? &scope->front()
             : nullptr;
}

/// The body of the innermost loop around `op`, or null if there is none or
/// something within it frees the stack already.
static Block *findLoopBody(Operation *op) {
  for (; op->getParentOp(); op = op->getParentOp()) {
    Operation *parent = op->getParentOp();
    if (isa<scf::ForOp, scf::WhileOp, scf::ParallelOp, scf::ForallOp,
            omp::LoopNestOp>(parent))
      return op->getParentRegion()->hasOneBlock() ? op->getBlock() : nullptr;
    if (parent->hasTrait<OpTrait::AutomaticAllocationScope>())
      break;
  }
  return nullptr;
}

static void restoreStackAtEnd(Block *body) {
  WalkResult escape = body->walk([](memref::AllocaOp alloca) {
    return mayOutliveIteration(alloca) ? WalkResult::interrupt()
                                       : WalkResult::advance();
  });
  if (escape.wasInterrupted())
    return;
  auto b =
      ImplicitLocOpBuilder::atBlockBegin(body->getParentOp()->getLoc(), body);
  Value saved =
      LLVM::StackSaveOp::create(b, b.getType<LLVM::LLVMPointerType>());
  b.setInsertionPoint(body->getTerminator());
  LLVM::StackRestoreOp::create(b, saved);
}

void polymlir::hoistAllocas(ModuleOp module) {
  SmallVector<memref::AllocaOp> allocas;
  module.walk([&](memref::AllocaOp alloca) { allocas.push_back(alloca); });
  if (allocas.empty())
    return;
  StackBudgets budgets(module);
  llvm::SetVector<Block *> growingBodies;
  for (memref::AllocaOp alloca : allocas) {
    if (mayOutliveIteration(alloca))
      continue;
    Block *entry = findFrameEntry(alloca);
    std::optional<uint64_t> bytes = computeBytes(alloca);
    int64_t &budget = budgets.getRemainingBytes(alloca);
    // One in the entry block runs on every path as it is.
    if (entry && bytes &&
        (entry == alloca->getBlock() || *bytes <= scalarBytes ||
         std::cmp_less_equal(*bytes, budget))) {
      budget -= entry == alloca->getBlock() ? 0 : int64_t(*bytes);
      if (&entry->front() != alloca)
        alloca->moveBefore(&entry->front());
    } else if (Block *body = findLoopBody(alloca)) {
      growingBodies.insert(body);
    }
  }
  llvm::for_each(growingBodies, restoreStackAtEnd);
}
