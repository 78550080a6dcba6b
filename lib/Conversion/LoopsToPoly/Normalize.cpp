//===- Normalize.cpp - Copy ops in normal form ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Affine and `index` ops become `arith`, small functions are inlined, and an
// op whose effects have no model is refused.
//
//===----------------------------------------------------------------------===//

#include "Normalizer.h"

#include "Callees.h"

#include "polymlir/Dialect/Poly/Analysis/Extrema.h"
#include "polymlir/Dialect/Poly/IR/PolyOps.h"

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;
using Predicate = arith::CmpIPredicate;

/// Ops in a region, with those of the functions that it calls.
constexpr unsigned opLimit = 10'000;
constexpr unsigned callDepthLimit = 4;
constexpr unsigned caseLimit = 16;

//===----------------------------------------------------------------------===//
// Ops with regions
//===----------------------------------------------------------------------===//

Normalizer::Values Normalizer::buildIf(Operation *op, Value condition,
                                       function_ref<Values(bool)> branch) {
  if (!llvm::all_of(op->getResultTypes(), isScalar))
    refuse(op, "yields a value that is not a scalar");
  auto built = scf::IfOp::create(builder, op->getResultTypes(), condition,
                                 /*addThenBlock=*/true, /*addElseBlock=*/true);
  OpBuilder::InsertionGuard guard(builder);
  for (Block *block : {built.thenBlock(), built.elseBlock()}) {
    builder.setInsertionPointToStart(block);
    scf::YieldOp::create(builder, branch(block == built.thenBlock()));
  }
  return built.getResults();
}

Normalizer::Values Normalizer::buildIf(Operation *op, Value condition) {
  return buildIf(op, condition, [&](bool isThen) {
    Region &region = op->getRegion(isThen ? 0 : 1);
    return region.empty() ? Values() : copy(region.front());
  });
}

Normalizer::Values Normalizer::rewrite(scf::IndexSwitchOp op, unsigned first) {
  if (op.getNumCases() > caseLimit)
    refuse(op, "has more than " + Twine(caseLimit) + " cases");
  if (first == op.getNumCases())
    return copy(op.getDefaultBlock());
  Value matches = builder.compare(Predicate::eq, copyOf(op.getArg()),
                                  builder.index(op.getCases()[first]));
  return buildIf(op, matches, [&](bool isThen) {
    return isThen ? copy(op.getCaseBlock(first)) : rewrite(op, first + 1);
  });
}

Normalizer::Values Normalizer::rewrite(affine::AffineIfOp op) {
  IntegerSet set = op.getIntegerSet();
  Values operands = copiesOf(op.getOperands());
  Values conditions{arith::ConstantIntOp::create(builder, 1, 1)};
  for (auto [expr, isEquality] :
       llvm::zip_equal(set.getConstraints(), set.getEqFlags())) {
    Value value = builder.expand(expr, set.getNumDims(), operands);
    conditions.push_back(builder.compare(
        isEquality ? Predicate::eq : Predicate::sge, value, builder.index(0)));
  }
  return buildIf(op,
                 combine<arith::AndIOp>(
                     ArrayRef(conditions).drop_front(conditions.size() > 1)));
}

Normalizer::Values Normalizer::rewrite(scf::IfOp op) {
  return buildIf(op, copyOf(op.getCondition()));
}

Normalizer::Values Normalizer::rewrite(scf::ExecuteRegionOp op) {
  if (!op.getRegion().hasOneBlock())
    refuse(op, "holds branches; 'scf.if' is supported");
  return copy(op.getRegion().front());
}

Normalizer::Values Normalizer::rewrite(memref::AllocaScopeOp op) {
  return copy(op.getBodyRegion().front());
}

Normalizer::Values Normalizer::rewrite(func::CallOp call) {
  func::FuncOp callee = calleeOf(call, symbolScope);
  if (!callee || callDepth == callDepthLimit || !canInline(callee)) {
    if (callee && call.getNumResults() == 1 &&
        hasNoEffect(callee, symbolScope, callDepthLimit))
      return builder.clone(*call, copies)->getResults();
    refuse("the call to @" + call.getCallee(), call.getLoc(),
           "has effects that are not known; a function must have one block "
           "and no loop, or give one value and touch no memory, as "
           "'llvm.readnone' says of a declaration");
  }
  ++callDepth;
  Values results = copy(callee.front(), copiesOf(call.getOperands()));
  --callDepth;
  return results;
}

//===----------------------------------------------------------------------===//
// Ops without regions
//===----------------------------------------------------------------------===//

Normalizer::Values Normalizer::rewrite(affine::AffineLoadOp op) {
  return {memref::LoadOp::create(
      builder, copyOf(op.getMemRef()),
      builder.expand(op.getAffineMap(), copiesOf(op.getMapOperands())))};
}

Normalizer::Values Normalizer::rewrite(affine::AffineStoreOp op) {
  memref::StoreOp::create(
      builder, copyOf(op.getValue()), copyOf(op.getMemRef()),
      builder.expand(op.getAffineMap(), copiesOf(op.getMapOperands())));
  return {};
}

Normalizer::Values Normalizer::rewrite(affine::AffineApplyOp op) {
  return builder.expand(op.getAffineMap(), copiesOf(op.getOperands()));
}

Normalizer::Values Normalizer::rewrite(affine::AffineMinOp op) {
  return {combine<arith::MinSIOp>(
      builder.expand(op.getAffineMap(), copiesOf(op.getOperands())))};
}

Normalizer::Values Normalizer::rewrite(affine::AffineMaxOp op) {
  return {combine<arith::MaxSIOp>(
      builder.expand(op.getAffineMap(), copiesOf(op.getOperands())))};
}

/// A basis may leave out the outermost extent.
Normalizer::Values Normalizer::extentsOf(ArrayRef<OpFoldResult> basis,
                                         unsigned rank) {
  Values extents(rank - basis.size(), builder.index(1));
  for (OpFoldResult extent : basis)
    extents.push_back(copyOf(builder.index(extent)));
  return extents;
}

Normalizer::Values Normalizer::rewrite(affine::AffineLinearizeIndexOp op) {
  Values subscripts = copiesOf(op.getMultiIndex());
  if (subscripts.empty())
    return {builder.index(0)};
  return {builder.linearize(subscripts,
                            extentsOf(op.getMixedBasis(), subscripts.size()))};
}

Normalizer::Values Normalizer::rewrite(affine::AffineDelinearizeIndexOp op) {
  if (op.getNumResults() == 0)
    return {};
  return builder.delinearize(copyOf(op.getLinearIndex()),
                             extentsOf(op.getMixedBasis(), op.getNumResults()));
}

Normalizer::Values Normalizer::rewrite(memref::DimOp op) {
  return {builder.createOrFold<memref::DimOp>(copyOf(op.getSource()),
                                              copyOf(op.getIndex()))};
}

/// An op of another name in place of `op`.
Normalizer::Values Normalizer::build(StringRef name, Operation *op,
                                     ValueRange operands) {
  OperationState state(op->getLoc(), name, operands, op->getResultTypes());
  return static_cast<OpBuilder &>(builder).create(state)->getResults();
}

/// A floor-mod asks `(x % n ^ n) < 0`, which is affine sign by sign.
Normalizer::Values Normalizer::rewrite(arith::CmpIOp op) {
  auto both = op.getLhs().getDefiningOp<arith::XOrIOp>();
  if (!both || op.getPredicate() != Predicate::slt ||
      !matchPattern(op.getRhs(), m_Zero()) ||
      llvm::none_of(both.getOperands(), [](Value operand) {
        return operand.getDefiningOp<arith::RemSIOp>();
      }))
    return rewriteOther(op);
  return {combine<arith::XOrIOp>(
      llvm::map_to_vector(both.getOperands(), [&](Value operand) {
        return builder.compare(Predicate::slt, copyOf(operand),
                               copyOf(op.getRhs()));
      }))};
}

Normalizer::Values Normalizer::rewrite(arith::SelectOp op) {
  StringRef name = poly::extremumFor(op);
  if (name.empty())
    return rewriteOther(op);
  return build(name, op, copiesOf({op.getTrueValue(), op.getFalseValue()}));
}

/// The later steps need to know only `arith`.
Normalizer::Values Normalizer::rewriteIndexOp(Operation *op) {
  Values operands = copiesOf(op->getOperands());
  if (auto test = dyn_cast<index::CmpOp>(op))
    return {builder.compare(
        arith::symbolizeCmpIPredicate(index::stringifyEnum(test.getPred()))
            .value(),
        operands[0], operands[1])};
  if (isa<index::CastSOp, index::CastUOp>(op) &&
      isScalar(operands[0].getType()) && isScalar(op->getResult(0).getType()))
    return {builder.convert(operands[0], op->getResult(0).getType(),
                            isa<index::CastUOp>(op))};
  if (operands.size() != 2)
    return rewriteOther(op);
  // The binary ops have the same names, but for a final "i".
  std::string name = ("arith." + op->getName().stripDialect() + "i").str();
  if (RegisteredOperationName::lookup(name, op->getContext()))
    return build(name, op, operands);
  return rewriteOther(op);
}

Normalizer::Values Normalizer::rewriteOther(Operation *op) {
  if (isa<memref::AllocOp, memref::AllocaOp>(op)) {
    auto type = cast<MemRefType>(op->getResult(0).getType());
    if (type.getLayout().isIdentity())
      return {
          memref::AllocaOp::create(builder, type, copiesOf(op->getOperands()))};
  }
  // Hints are dropped. An assumption must not move out of its condition.
  if (isa<memref::AssumeAlignmentOp, memref::DistinctObjectsOp>(op))
    return copiesOf(op->getOperands());
  if (isa<memref::PrefetchOp, affine::AffinePrefetchOp>(op))
    return {};
  if (isa<memref::DeallocOp>(op) && form.isLocal(copyOf(op->getOperand(0))))
    return {};
  if (op->getNumRegions() != 0)
    refuse(op, "is not a supported loop or condition; lower it to affine or "
               "scf loops first");
  if (!isa<memref::LoadOp, memref::StoreOp>(op) && !isMemoryEffectFree(op))
    refuse(op, "has effects other than loading or storing a scalar; move it "
               "out of the loop");
  return builder.clone(*op, copies)->getResults();
}

void Normalizer::copy(Operation *op) {
  if (op->hasAttr(poly::skipAttrName))
    refuse(op, "is marked " + poly::skipAttrName);
  if (++numOps > opLimit)
    throw Refusal{"it has more than " + std::to_string(opLimit) + " ops"};
  builder.setLoc(op->getLoc());
  Values results =
      TypeSwitch<Operation *, Values>(op)
          .Case<affine::AffineForOp, affine::AffineParallelOp, scf::ForOp,
                scf::ParallelOp, scf::ForallOp, scf::WhileOp,
                affine::AffineIfOp, scf::IfOp, scf::IndexSwitchOp,
                scf::ExecuteRegionOp, memref::AllocaScopeOp,
                affine::AffineLoadOp, affine::AffineStoreOp,
                affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp,
                affine::AffineLinearizeIndexOp,
                affine::AffineDelinearizeIndexOp, memref::CopyOp, memref::DimOp,
                arith::CmpIOp, arith::SelectOp, func::CallOp>(
              [&](auto known) { return rewrite(known); })
          .Default([&](Operation *) {
            return op->getName().getDialectNamespace() == "index"
                       ? rewriteIndexOp(op)
                       : rewriteOther(op);
          });
  copies.map(op->getResults(), results);
}

Normalizer::Values Normalizer::copy(Block &block, ValueRange arguments) {
  copies.map(block.getArguments(), arguments);
  for (Operation &op : block.without_terminator())
    copy(&op);
  return copiesOf(block.getTerminator()->getOperands());
}

void Normalizer::copyRegion(ArrayRef<Operation *> ops,
                            ArrayRef<Value> escaping) {
  Operation *end = form.body->getTerminator();
  unsigned nest = 0;
  for (Operation *op : ops) {
    Operation *previous = end->getPrevNode();
    copy(op);
    if (!isa<LoopLikeOpInterface>(op))
      continue;
    for (Operation *made = end->getPrevNode(); made != previous;
         made = made->getPrevNode())
      form.nests[made] = nest;
    ++nest;
  }
  for (auto [position, value] : llvm::enumerate(escaping)) {
    if (!isScalar(value.getType()))
      refuse(value.getDefiningOp(), "gives a value that is not a scalar");
    builder.setLoc(value.getLoc());
    form.results[takeLocal(copyOf(value))] = position;
  }
}

void raising::normalize(ArrayRef<Operation *> ops, ArrayRef<Value> escaping,
                        Operation *symbolScope, NormalForm &form) {
  Normalizer(form, symbolScope).copyRegion(ops, escaping);
}
