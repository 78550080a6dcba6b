//===- PolyToSCF.cpp - From the model to loops ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The code for a region is built in a detached block, and replaces the region
// only when it is complete.
//
//===----------------------------------------------------------------------===//

#include "polymlir/Conversion/PolyToSCF/Passes.h"

#include "Guard.h"
#include "LoopBuilder.h"
#include "PartialResults.h"
#include "polymlir/Conversion/StackBudgets.h"

#include "polymlir/Dialect/Poly/Analysis/Report.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Transforms/DialectConversion.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_CONVERTPOLYTOSCF
#include "polymlir/Conversion/PolyToSCF/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// What one region may put on a thread's stack, in bytes.
constexpr int64_t regionStackLimit = 32 << 10;

namespace {

/// The code for a model.
struct Generated {
  Block block;
  /// Its else block is empty, and will receive the original loops.
  scf::IfOp branch;

  Guard guard;
  /// The bytes that the function's frame may still grow by.
  int64_t stackBudget;
};

struct ConvertPolyToSCF : poly::impl::ConvertPolyToSCFBase<ConvertPolyToSCF> {
  using Base::Base;

  void runOnOperation() override;
  LogicalResult convert(ScopOp op, StackBudgets &budgets);
  void generate(const Scop &scop, Generated &code);
  void buildTrace(OpBuilder &builder, Location loc, StringRef branch);
  void reportNests(ScopOp op, const Guard &guard);
};
} // namespace

static Value buildPreload(IndexBuilder &b, const Scop &scop, PreloadOp op,
                          const IRMapping &values) {
  isl::set when = parseSet(checked(scop.context).ctx(), op.getWhen())
                      .align_params(scop.parameterSpace);
  Value condition = b.evaluate(when).scalar;
  Value source = values.lookupOrDefault(op.getMemref());
  SmallVector<Value> indices;
  for (auto [dim, index] : llvm::enumerate(op.getIndices())) {
    indices.push_back(values.lookupOrDefault(index));
    Value size = b.builder.createOrFold<memref::DimOp>(b.loc, source, dim);
    condition = b.both(
        condition, b.compare(arith::CmpIPredicate::ult, indices.back(), size));
  }
  return buildIf(b, condition, op.getType(),
                 [&] { return b.create<memref::LoadOp>(source, indices); });
}

/// Clones the ops of the model that run once.
static IRMapping buildPrologue(IndexBuilder &b, const Scop &scop) {
  IRMapping values;
  for (Operation &op : scop.op.getModel().front()) {
    if (auto param = dyn_cast<ParamOp>(op))
      b.parameters.push_back(values.lookupOrDefault(param.getValue()));
    else if (auto preload = dyn_cast<PreloadOp>(op))
      values.map(preload.getResult(), buildPreload(b, scop, preload, values));
    else if (!isa_and_present<PolyDialect>(op.getDialect()))
      b.builder.clone(op, values);
  }
  return values;
}

void ConvertPolyToSCF::buildTrace(OpBuilder &builder, Location loc,
                                  StringRef branch) {
  if (trace)
    vector::PrintOp::create(builder, loc, ("polymlir: " + branch + "\n").str());
}

void ConvertPolyToSCF::generate(const Scop &scop, Generated &code) {
  OpBuilder builder(&getContext());
  builder.setInsertionPointToEnd(&code.block);
  IndexBuilder b(builder, scop.op.getLoc());
  IRMapping prologue = buildPrologue(b, scop);

  for (const Statement &statement : scop.statements)
    if (matchReduction(statement))
      allowPartialResults(statement);
  ScheduleSpaceModel scheduleSpace(scop);
  Storage storage(b, scop, scheduleSpace,
                  std::min(regionStackLimit, code.stackBudget));
  code.stackBudget -= storage.getStackBytes();
  code.guard = buildGuard(b, scop, storage.heapBytes());
  // The setup cost matters only for a region inside a loop.
  if (!force && scop.op->getParentOfType<LoopLikeOpInterface>() &&
      code.guard.condition)
    code.guard.require(b, hasEnoughWork(b, scop), "there is enough work");
  code.guard.require(b, storage.allocate(code.guard.condition),
                     "scratch memory is available");
  Value condition = code.guard.condition ? code.guard.condition : b.truth(true);
  code.branch =
      b.create<scf::IfOp>(scop.op.getResultTypes(), condition, true, true);
  storage.release();

  IndexBuilder::Scope scope(b, code.branch.thenBlock());
  buildTrace(builder, b.loc, "optimised");
  LoopBuilder(b, storage, scheduleSpace, {force, reverseParallel})
      .buildSequence(scop.schedule,
                     extendTo(isl::set::universe(scop.parameterSpace), 0));
  SmallVector<Value> results(scop.op.getNumResults());
  for (const Array &array : scop.arrays) {
    if (std::optional<unsigned> result = array.result()) {
      const Buffer &buffer = storage.getBuffer(&array);
      results[*result] = buffer.load(b, {buffer.offset, nullptr}, {});
    }
  }
  b.create<scf::YieldOp>(results);

  // Statements and arrays refer to the ops of the model, not to their clones.
  code.block.walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      operand.set(prologue.lookupOrDefault(operand.get()));
  });
}

void ConvertPolyToSCF::reportNests(ScopOp op, const Guard &guard) {
  for (auto [position, nest] : llvm::enumerate(collectNests(op))) {
    if (std::optional<StringRef> reason = op.getDeclined()) {
      emitReport(nest, "nest", report, false, "not optimised: " + *reason);
      if (op.getOverQuota())
        warnNotOptimized(nest, *reason);
      continue;
    }
    std::string text = llvm::join(getNotes(op, position), "; ");
    if (text.empty())
      text = "original schedule kept";
    if (!guard.reasons.empty())
      text += "; checked at run time that " + llvm::join(guard.reasons, ", ");
    emitReport(nest, "nest", report, true, text);
  }
}

/// Affine ops may not take symbols that are defined in a branch.
static LogicalResult lowerAffine(Block &block) {
  MLIRContext *context = block.getParentOp()->getContext();
  RewritePatternSet patterns(context);
  populateAffineToStdConversionPatterns(patterns);
  ConversionTarget target(*context);
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa_and_present<affine::AffineDialect>(op->getDialect());
  });
  return applyPartialConversion(
      llvm::to_vector(llvm::make_pointer_range(block)), target,
      std::move(patterns));
}

/// An alloca in a loop would grow the stack on each iteration.
static void hoistAllocas(Block &block, Operation *scop) {
  Operation *top = scop;
  while (isa<scf::ForOp, scf::WhileOp, scf::IfOp, affine::AffineForOp,
             affine::AffineIfOp>(top->getParentOp()))
    top = top->getParentOp();
  for (auto alloca :
       llvm::make_early_inc_range(block.getOps<memref::AllocaOp>()))
    alloca->moveBefore(top);
}

LogicalResult ConvertPolyToSCF::convert(ScopOp op, StackBudgets &budgets) {
  IRRewriter rewriter(op);
  Generated code;
  code.stackBudget = budgets.getRemainingBytes(op);
  if (!op.getDeclined()) {
    IslContext context;
    auto outcome = context.attempt(scaleQuota(op, maxOperations), [&] {
      generate(*Scop::loadVerified(op, context.get()), code);
    });
    if (!outcome) {
      code.block.dropAllReferences();
      declineRegion(op, "code generation", outcome.error());
    }
  }
  if (op.getDeclined() && hasStatedLoop(op))
    return emitError(op.getLoc(), "the stated schedule cannot be used: ")
           << *op.getDeclined();
  if (op.getDeclined() && keepDivisible && isDivisible(op))
    return success();
  reportNests(op, code.guard);

  Block &original = op.getOriginal().front();
  if (op.getDeclined()) {
    buildTrace(rewriter, op.getLoc(), "original");
    replaceByOriginal(op);
    return success();
  }

  budgets.getRemainingBytes(op) = code.stackBudget;
  Block *fallback = code.branch.elseBlock();
  rewriter.setInsertionPointToEnd(fallback);
  buildTrace(rewriter, op.getLoc(), "original");
  scf::YieldOp::create(rewriter, op.getLoc(),
                       original.getTerminator()->getOperands());
  original.getTerminator()->erase();
  fallback->getOperations().splice(std::prev(fallback->end()),
                                   original.getOperations());
  hoistAllocas(code.block, op);
  op->getBlock()->getOperations().splice(op->getIterator(),
                                         code.block.getOperations());
  rewriter.replaceOp(op, code.branch);
  if (code.guard.condition)
    return lowerAffine(*fallback);
  scf::YieldOp yield = code.branch.thenYield();
  rewriter.inlineBlockBefore(code.branch.thenBlock(), code.branch);
  rewriter.replaceOp(code.branch, yield.getOperands());
  rewriter.eraseOp(yield);
  return success();
}

void ConvertPolyToSCF::runOnOperation() {
  SmallVector<ScopOp> scops;
  getOperation().walk([&](ScopOp op) { scops.push_back(op); });
  StackBudgets budgets(getOperation());
  for (ScopOp op : scops)
    if (failed(convert(op, budgets)))
      return signalPassFailure();
}
