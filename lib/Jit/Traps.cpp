//===- Traps.cpp - Failures that end a call, not the process --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Jit/Traps.h"
#include "Views.h"
#include "polymlir/Jit/Invocation.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/ADT/SetVector.h"

#include <utility>

using namespace mlir;
using namespace polymlir;

static bool isOpenMPOp(Operation *op) {
  return isa_and_present<omp::OpenMPDialect>(op->getDialect());
}

static bool containsOp(ModuleOp module, function_ref<bool(Operation *)> test) {
  return module
      .walk([&](Operation *op) { return WalkResult(failure(test(op))); })
      .wasInterrupted();
}

/// Returns the name of `op` if it declares an external function.
static StringRef getExternalName(Operation *op) {
  auto function = dyn_cast<FunctionOpInterface>(op);
  return function && function.isExternal() ? function.getName() : "";
}

static bool isBasicOpenMP(Operation *op) {
  if (auto loop = dyn_cast<omp::WsloopOp>(op))
    return !loop.getOrdered();
  if (auto single = dyn_cast<omp::SingleOp>(op))
    return single.getCopyprivateVars().empty();
  if (isOpenMPOp(op))
    return isa<omp::AtomicCaptureOp, omp::AtomicReadOp, omp::AtomicUpdateOp,
               omp::AtomicWriteOp, omp::BarrierOp, omp::CriticalDeclareOp,
               omp::CriticalOp, omp::DeclareReductionOp, omp::FlushOp,
               omp::LoopNestOp, omp::MaskedOp, omp::MasterOp, omp::ParallelOp,
               omp::PrivateClauseOp, omp::SectionOp, omp::SectionsOp,
               omp::SimdOp, omp::TerminatorOp, omp::ThreadprivateOp,
               omp::YieldOp>(op);
  StringRef name = getExternalName(op);
  return !name.starts_with("__kmpc_") &&
         !(name.starts_with("omp_") && name.ends_with("_lock"));
}

bool polymlir::usesOnlyBasicOpenMP(ModuleOp module) {
  return !containsOp(module, [](Operation *op) { return !isBasicOpenMP(op); });
}

bool polymlir::mayRetainBuffers(ModuleOp module) {
  // A public function's argument belongs to Python, unless the module calls it.
  auto mayBeAllocated = [&](Value value) {
    if (!isa<BaseMemRefType>(value.getType()))
      return false;
    auto argument = dyn_cast<BlockArgument>(getViewRoot(value));
    auto function =
        argument && argument.getOwner()->isEntryBlock()
            ? dyn_cast<func::FuncOp>(argument.getOwner()->getParentOp())
            : nullptr;
    return !function || !function.symbolKnownUseEmpty(module);
  };
  return containsOp(module, [&](Operation *op) {
    if (isa<memref::StoreOp, affine::AffineStoreOp>(op))
      return mayBeAllocated(op->getOperand(0));
    auto call = dyn_cast<CallOpInterface>(op);
    Operation *callee = call ? call.resolveCallable() : nullptr;
    if ((call && (!callee || !getExternalName(callee).empty())) ||
        isa<memref::ExtractAlignedPointerAsIndexOp, UnrealizedConversionCastOp>(
            op))
      return llvm::any_of(op->getOperands(), mayBeAllocated);
    return getExternalName(op) == "malloc" || getExternalName(op) == "calloc";
  });
}

TrapBuilder::TrapBuilder(ModuleOp module, std::vector<Trap> &traps)
    : module(module), traps(traps) {
  module.getContext()
      ->loadDialect<arith::ArithDialect, func::FuncDialect, LLVM::LLVMDialect,
                    memref::MemRefDialect, scf::SCFDialect, ub::UBDialect,
                    vector::VectorDialect>();
  if (usesOnlyBasicOpenMP(module))
    return;
  llvm::SetVector<Operation *> blocked;
  auto blockReferences = [&](Operation *op) {
    op->getAttrDictionary().walk([&](SymbolRefAttr name) {
      if (Operation *symbol = SymbolTable::lookupNearestSymbolFrom(op, name))
        blocked.insert(symbol);
    });
  };
  module.walk([&](Operation *op) {
    if (isOpenMPOp(op))
      blocked.insert(op);
    else if (isa<func::ConstantOp, LLVM::AddressOfOp>(op))
      blockReferences(op);
  });
  for (size_t next = 0; next < blocked.size(); ++next)
    blocked[next]->walk(blockReferences);
  blockedOps.insert_range(blocked);
}

bool TrapBuilder::canTrapAt(Operation *op) const {
  while ((op = op->getParentOp()))
    // Besides the blocked ops, these regions cannot hold a branch.
    if (blockedOps.contains(op) ||
        isa<memref::GenericAtomicRMWOp, vector::MaskOp, LLVM::GlobalOp,
            omp::AtomicCaptureOp, omp::AtomicUpdateOp, omp::DeclareReductionOp,
            omp::PrivateClauseOp>(op))
      return false;
  return true;
}

void TrapBuilder::buildFailCall(ImplicitLocOpBuilder &b, ValueRange operands) {
  auto fail = module.lookupSymbol<func::FuncOp>(failFunctionName);
  if (!fail) {
    auto top = OpBuilder::atBlockBegin(module.getBody());
    fail = func::FuncOp::create(top, module.getLoc(), failFunctionName,
                                b.getFunctionType(operands.getTypes(), {}));
    fail.setPrivate();
  }
  func::CallOp::create(b, fail, operands);
}

/// Moves `b` into a new branch that runs if `condition` is false.
static void enterFailureBranch(ImplicitLocOpBuilder &b, Value condition) {
  b.setInsertionPointToStart(
      scf::IfOp::create(b, condition, /*withElseRegion=*/true).elseBlock());
}

/// Returns the allocated pointer of `buffer` as an i64 if it is a borrowed
/// pointer, and otherwise 0. Views and calls preserve that pointer.
static Value buildBorrowedPointer(ImplicitLocOpBuilder &b, Value buffer) {
  Value zero = arith::ConstantIntOp::create(b, 0, 64);
  Type type =
      buffer && isa<MemRefType>(buffer.getType())
          ? LLVMTypeConverter(b.getContext()).convertType(buffer.getType())
          : nullptr;
  if (!type)
    return zero;
  MemRefDescriptor descriptor(
      UnrealizedConversionCastOp::create(b, type, buffer).getResult(0));
  Value pointer = LLVM::PtrToIntOp::create(
      b, b.getI64Type(), descriptor.allocatedPtr(b, b.getLoc()));
  // No allocation is in the first 64 KiB of the address space.
  Value isBorrowed =
      arith::CmpIOp::create(b, arith::CmpIPredicate::ult, pointer,
                            arith::ConstantIntOp::create(b, 1 << 16, 64));
  return arith::SelectOp::create(b, isBorrowed, pointer, zero);
}

void TrapBuilder::failUnless(ImplicitLocOpBuilder b, Value condition, Trap trap,
                             Value first, Value second, Value buffer) {
  enterFailureBranch(b, condition);
  auto constant = [&](int64_t value) -> Value {
    return arith::ConstantIntOp::create(b, value, 64);
  };
  auto toInteger = [&](Value index) -> Value {
    return index ? arith::IndexCastOp::create(b, b.getI64Type(), index)
                 : constant(0);
  };
  Value code = constant(firstTrapCode + static_cast<int64_t>(traps.size()));
  if (buffer) {
    Value pointer = buildBorrowedPointer(b, buffer);
    code = arith::OrIOp::create(
        b, code, arith::ShLIOp::create(b, pointer, constant(pointerShift)));
  }
  buildFailCall(b, {code, toInteger(first), toInteger(second)});
  traps.push_back(std::move(trap));
}

LogicalResult TrapBuilder::trapAssertions() {
  SmallVector<cf::AssertOp> assertions;
  module.walk([&](cf::AssertOp op) { assertions.push_back(op); });
  for (cf::AssertOp assertion : assertions) {
    if (!canTrapAt(assertion))
      return assertion.emitError(
          "an assertion cannot end a call from inside an atomic op, or from "
          "inside an OpenMP region of a module that uses tasks, teams, "
          "'ordered', 'copyprivate', cancellation or locks");
    failUnless({assertion.getLoc(), assertion}, assertion.getArg(),
               {"AssertionError", assertion.getMsg().str()});
    assertion.erase();
  }
  return success();
}

static bool isComparedWithNull(memref::AllocOp allocation) {
  return llvm::any_of(allocation->getUsers(), [](Operation *address) {
    return isa<memref::ExtractAlignedPointerAsIndexOp>(address) &&
           llvm::any_of(address->getUsers(), [](Operation *user) {
             return matchPattern(
                 user, m_Op<arith::CmpIOp>(matchers::m_Any(), m_Zero()));
           });
  });
}

/// Rewrites each `memref.realloc` as an allocation and a copy.
static LogicalResult expandReallocations(ModuleOp module) {
  if (!containsOp(module, llvm::IsaPred<memref::ReallocOp>))
    return success();
  RewritePatternSet patterns(module.getContext());
  memref::populateExpandReallocPatterns(patterns);
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal(
      [](Operation *op) { return !isa<memref::ReallocOp>(op); });
  return applyPartialConversion(module, target, std::move(patterns));
}

LogicalResult TrapBuilder::trapAllocations() {
  if (failed(expandReallocations(module)))
    return failure();
  SmallVector<memref::AllocOp> untested;
  module.walk([&](memref::AllocOp op) {
    if (canTrapAt(op) && !isComparedWithNull(op))
      untested.push_back(op);
  });
  for (memref::AllocOp allocation : untested) {
    ImplicitLocOpBuilder b(allocation.getLoc(), allocation->getNextNode());
    Value address =
        memref::ExtractAlignedPointerAsIndexOp::create(b, allocation);
    enterFailureBranch(
        b, arith::CmpIOp::create(b, arith::CmpIPredicate::ne, address,
                                 arith::ConstantIndexOp::create(b, 0)));
    Value code = arith::ConstantIntOp::create(b, outOfMemoryCode, 64);
    buildFailCall(b, {code, code, code});
  }
  return success();
}
