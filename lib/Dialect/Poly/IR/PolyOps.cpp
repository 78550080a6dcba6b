//===- PolyOps.cpp - The poly dialect and its verifier --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/IR/PolyOps.h"
#include "polymlir/Dialect/Poly/IR/Scop.h"

#include "llvm/ADT/SmallBitVector.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

#include "polymlir/Dialect/Poly/IR/PolyDialect.cpp.inc"
#include "polymlir/Dialect/Poly/IR/PolyEnums.cpp.inc"
#include "polymlir/Dialect/Poly/IR/PolyInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "polymlir/Dialect/Poly/IR/PolyOps.cpp.inc"

void PolyDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "polymlir/Dialect/Poly/IR/PolyOps.cpp.inc"
      >();
}

uint64_t poly::scaleQuota(ScopOp scop, uint64_t quota) {
  uint64_t leafCount = 0;
  scop.getModel().walk([&](RunOp) { ++leafCount; });
  return llvm::divideCeil(quota, 32) * std::min<uint64_t>(8 + leafCount, 32);
}

bool poly::hasStatedLoop(ScopOp scop) {
  return scop.getModel()
      .walk([](LoopOp loop) {
        return loop.getStated() ? WalkResult::interrupt()
                                : WalkResult::advance();
      })
      .wasInterrupted();
}

void poly::replaceByOriginal(ScopOp scop) {
  IRRewriter rewriter(scop);
  Block &original = scop.getOriginal().front();
  Operation *yield = original.getTerminator();
  rewriter.inlineBlockBefore(&original, scop);
  rewriter.replaceOp(scop, yield->getOperands());
  rewriter.eraseOp(yield);
}

/// isl operations that parsing a region may take, for each of its ops.
constexpr uint64_t quotaPerOp = 500'000;

static bool isElementType(Type type) {
  return isa<IntegerType, IndexType, FloatType, ComplexType>(type);
}

static LogicalResult verifyResults(ScopOp op) {
  Operation *modelEnd = op.getModel().front().getTerminator();
  if (modelEnd->getNumOperands() != 0)
    return modelEnd->emitOpError("takes no operand in a model");
  Operation *originalEnd = op.getOriginal().front().getTerminator();
  if (originalEnd->getOperandTypes() != op.getResultTypes())
    return originalEnd->emitOpError("must match the region's results");

  llvm::SmallBitVector given(op.getNumResults());
  for (LocalOp local : op.getModel().getOps<LocalOp>()) {
    if (!isElementType(local.getElementType()))
      return local.emitOpError("expects a scalar element type");
    std::optional<uint64_t> result = local.getResult();
    if (!result)
      continue;
    if (*result >= given.size() || given[*result] || local.getRank() != 0 ||
        local.getElementType() != op.getResult(*result).getType())
      return local.emitOpError("must have rank 0 and the type of a result "
                               "that no other local gives");
    given.set(*result);
  }
  if (!given.all())
    return op.emitOpError("expects a poly.local for each result");
  return success();
}

constexpr uint64_t widestVector = 128;

static LogicalResult verifyLoops(Block &block, LoopKind outer, int64_t lanes) {
  for (LoopOp loop : block.getOps<LoopOp>()) {
    LoopKind kind = loop.getKind().value_or(LoopKind::Serial);
    bool isUnrolledOrVectorized =
        kind == LoopKind::Unroll || kind == LoopKind::Vector;
    uint64_t extent = loop.getExtent().value_or(1);
    if (isUnrolledOrVectorized != loop.getExtent().has_value())
      return loop.emitOpError("has an extent if, and only if, it is unrolled "
                              "or a vector");
    if (loop.getThreshold().value_or(0) > thresholdLimit)
      return loop.emitOpError("must have a threshold between 0 and ")
             << thresholdLimit;
    // The lanes of a vector that fits a few registers are one copy.
    if (kind == LoopKind::Vector && extent > 0 && extent <= widestVector)
      extent = 1;
    if (extent == 0 || extent > uint64_t(unrollLimit / lanes))
      return loop.emitOpError("must make between 1 and ")
             << unrollLimit << " copies of a statement";
    if (outer == LoopKind::Vector ||
        (outer == LoopKind::Unroll && !isUnrolledOrVectorized))
      return loop.emitOpError("cannot be inside a loop of kind ")
             << stringifyLoopKind(outer);
    if (failed(verifyLoops(*loop.getBody(), kind, lanes * extent)))
      return failure();
  }
  return success();
}

static LogicalResult verifyModelOp(Operation &op) {
  if (auto array = dyn_cast<ArrayOp>(op))
    if (!isElementType(array.getMemref().getType().getElementType()))
      return op.emitOpError("expects a scalar element type");
  if (auto preload = dyn_cast<PreloadOp>(op)) {
    MemRefType type = preload.getMemref().getType();
    if (type.getRank() != int64_t(preload.getIndices().size()) ||
        !isElementType(type.getElementType()))
      return op.emitOpError("expects one index for each dimension of a memref "
                            "of scalars");
  }
  if (auto schedule = dyn_cast<ScheduleOp>(op))
    return verifyLoops(*schedule.getBody(), LoopKind::Serial, 1);
  if (auto stmt = dyn_cast<StmtOp>(op))
    for (Operation &inner : *stmt.getBody())
      if (inner.getNumRegions() != 0)
        return inner.emitOpError("has a region, so cannot be in a statement");
  return success();
}

LogicalResult ScopOp::verifyRegions() {
  if (failed(verifyResults(*this)))
    return failure();
  for (Operation &op : getOriginal().front().without_terminator())
    if (isa_and_present<PolyDialect>(op.getDialect()))
      return op.emitOpError("cannot be among the original loops");
  for (Operation &op : getModel().front())
    if (failed(verifyModelOp(op)))
      return failure();

  uint64_t quota = 0;
  getModel().walk([&](Operation *) { quota += quotaPerOp; });
  IslContext context;
  LogicalResult result = success();
  auto outcome = context.attempt(
      quota, [&] { result = LogicalResult(Scop::load(*this, context.get())); });
  if (!outcome && outcome.error().isOverQuota)
    return emitOpError("has sets that are too complex for isl to read");
  if (!outcome)
    return emitOpError("has sets whose parsing ") << outcome.error().message;
  return result;
}
