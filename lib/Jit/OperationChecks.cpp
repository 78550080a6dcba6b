//===- OperationChecks.cpp - The preconditions of single ops --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OperationChecks.h"
#include "Views.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

#include <string>
#include <utility>

using namespace mlir;
using namespace polymlir;

static bool isSignedDivision(Operation *op) {
  return isa<arith::DivSIOp, arith::RemSIOp, arith::CeilDivSIOp,
             arith::FloorDivSIOp, index::DivSOp, index::RemSOp,
             index::CeilDivSOp, index::FloorDivSOp, LLVM::SDivOp, LLVM::SRemOp>(
      op);
}

Value polymlir::getDivisor(Operation *op) {
  bool isDivision =
      isSignedDivision(op) ||
      isa<arith::DivUIOp, arith::RemUIOp, arith::CeilDivUIOp, index::DivUOp,
          index::RemUOp, index::CeilDivUOp, LLVM::UDivOp, LLVM::URemOp>(op);
  return isDivision && !isa<TensorType>(op->getOperand(1).getType())
             ? op->getOperand(1)
             : nullptr;
}

/// Returns the bytes of an element, or an upper bound for a nested memref.
static int64_t getElementSize(MemRefType type) {
  Type element = type.getElementType();
  if (!element.isIntOrIndexOrFloat() && !isa<ComplexType, VectorType>(element))
    return 1024;
  return static_cast<int64_t>(
      DataLayout().getTypeSize(element).getKnownMinValue());
}

namespace {

/// Collects the checks of one op.
struct Collector {
  /// Adds a check unless `condition` is always true. The message names the op
  /// and its location.
  void require(Check check) {
    if (auto type = dyn_cast<VectorType>(check.condition.getType())) {
      Value lanes = check.condition;
      if (type.getRank() != 1)
        lanes = vector::ShapeCastOp::create(
            b, VectorType::get(type.getNumElements(), b.getI1Type()), lanes);
      if (matchPattern(check.condition, m_One()))
        return;
      check.condition =
          vector::ReductionOp::create(b, vector::CombiningKind::AND, lanes);
    }
    if (matchPattern(check.condition, m_One()))
      return;
    if (auto at = op->getLoc()->findInstanceOf<FileLineColLoc>())
      check.trap.message += (", at " + at.getFilename().getValue() + ":" +
                             Twine(at.getLine()) + ":" + Twine(at.getColumn()))
                                .str();
    checks.push_back(std::move(check));
  }

  void checkIndex(Value condition, Value index, Value memref, int64_t dim) {
    require({condition,
             {"IndexError", "index {first} is out of bounds for dimension " +
                                std::to_string(dim) +
                                " of {buffer}, whose size is {second}"},
             index,
             b.buildSize(memref, dim),
             memref,
             dim});
  }

  /// `lengths` holds, for each trailing dimension, the number of consecutive
  /// elements that are accessed, or 0 if the op masks those out of bounds.
  void checkAccess(Value memref, ValueRange indices,
                   ArrayRef<int64_t> lengths = {}) {
    if (!isa<MemRefType>(memref.getType()))
      return;
    for (auto [position, index] : llvm::enumerate(indices)) {
      auto dim = static_cast<int64_t>(position);
      size_t leadingCount = indices.size() - lengths.size();
      int64_t length =
          position < leadingCount ? 1 : lengths[position - leadingCount];
      Value size = b.buildSize(memref, dim);
      if (length > 0)
        checkIndex(b.compare(Predicate::ult, index, size), index, memref, dim);
      if (length > 1) {
        Value last = b.add(index, b.buildIndex(length - 1));
        checkIndex(b.compare(Predicate::ult, last, size), last, memref, dim);
      }
    }
    // A reinterpretation may be larger than the buffer, as with a short last
    // row.
    auto view = getReinterpretation(memref);
    if (!view || llvm::is_contained(lengths, 0))
      return;
    Value offset = b.buildOffset(buildViewLayout(b, view),
                                 llvm::map_to_vector(indices, [&](Value index) {
                                   return b.widen(index);
                                 }));
    Value count = buildElementCount(b, view.getSource());
    require({b.compare(Predicate::ult, offset, b.widen(count)),
             {"IndexError", "offset {first} is out of bounds for {buffer}, "
                            "which has {second} elements"},
             arith::IndexCastOp::create(b, b.getIndexType(), offset),
             count,
             memref});
  }

  /// A vector may run from one row into the next, but not past the last one.
  void checkVectorAccess(Value memref, ValueRange indices, VectorType type) {
    checkAccess(memref, indices);
    auto memrefType = cast<MemRefType>(memref.getType());
    if (indices.empty() || type.getRank() != 1 || type.isScalable() ||
        isa<VectorType>(memrefType.getElementType()))
      return;
    auto dim = static_cast<int64_t>(indices.size()) - 1;
    Value last = b.add(indices.back(), b.buildIndex(type.getDimSize(0) - 1));
    StridedLayout layout = b.buildLayout(memref);
    SmallVector<Value> wide = llvm::map_to_vector(
        indices.drop_back(), [&](Value index) { return b.widen(index); });
    wide.push_back(b.widen(last));
    checkIndex(b.compare(Predicate::sle, b.buildOffset(layout, wide),
                         b.buildOffsetRange(layout).second),
               last, memref, dim);
  }

  /// Checks the active lanes of an access to a memref of rank 1. `offsets`
  /// holds their distances from `indices`, or is null for consecutive elements.
  void checkMaskedAccess(Value memref, ValueRange indices, Value mask,
                         Value offsets = {}) {
    auto type = cast<VectorType>(mask.getType()).clone(b.getIndexType());
    if (indices.size() != 1 || type.getRank() != 1 || type.isScalable() ||
        !isa<MemRefType>(memref.getType()))
      return;
    if (!offsets)
      offsets = vector::StepOp::create(b, type);
    else if (offsets.getType() != type)
      offsets = arith::IndexCastOp::create(b, type, offsets);
    Value size = b.buildSize(memref, 0);
    Value isOutside = b.compare(
        Predicate::uge,
        b.add(vector::BroadcastOp::create(b, type, indices.front()), offsets),
        vector::BroadcastOp::create(b, type, size));
    require({b.compare(Predicate::eq, b.buildAnd(isOutside, mask), 0),
             {"IndexError", "an active lane is out of bounds for {buffer}, "
                            "whose size is {first}"},
             size,
             nullptr,
             memref});
  }

  void checkTransfer(VectorTransferOpInterface transfer) {
    if (transfer.getMask() || transfer.getVectorType().isScalable() ||
        isa<VectorType>(transfer.getShapedType().getElementType()))
      return;
    SmallVector<int64_t> lengths(transfer.getIndices().size(), 1);
    for (auto [dim, expression] :
         llvm::enumerate(transfer.getPermutationMap().getResults()))
      if (auto source = dyn_cast<AffineDimExpr>(expression))
        lengths[source.getPosition()] =
            transfer.isDimInBounds(dim)
                ? transfer.getVectorType().getDimSize(dim)
                : 0;
    checkAccess(transfer.getBase(), transfer.getIndices(), lengths);
  }

  void checkEqualSizes(Value memref, int64_t dim, Value size, Value expected) {
    require({b.compare(Predicate::eq, size, expected),
             {"ValueError", "dimension " + std::to_string(dim) +
                                " of {buffer} has size {first}, but " +
                                op->getName().getStringRef().str() +
                                " requires {second}"},
             size,
             expected,
             memref});
  }

  void checkCopy(memref::CopyOp copy) {
    auto source = dyn_cast<MemRefType>(copy.getSource().getType());
    if (!source || !isa<MemRefType>(copy.getTarget().getType()))
      return;
    // The message names the operand that is more likely to be an argument.
    Value named = copy.getTarget(), other = copy.getSource();
    if (!isa<BlockArgument>(getViewRoot(named)))
      std::swap(named, other);
    for (int64_t dim = 0; dim < source.getRank(); ++dim) {
      Value size = b.buildSize(named, dim);
      for (Value memref : {named, other})
        checkEqualSizes(named, dim, size,
                        b.createOrFold<memref::DimOp>(memref, dim));
    }
  }

  void checkCast(memref::CastOp cast) {
    auto result = dyn_cast<MemRefType>(cast.getType());
    if (!result)
      return;
    Value source = cast.getSource();
    if (!isa<MemRefType>(source.getType())) {
      Value rank = memref::RankOp::create(b, source);
      require({b.compare(Predicate::eq, rank, result.getRank()),
               {"ValueError", "a memref has rank {first}, but memref.cast "
                              "requires {second}"},
               rank,
               b.buildIndex(result.getRank())});
    } else if (result.isStrided() &&
               result.getLayout() !=
                   mlir::cast<MemRefType>(source.getType()).getLayout()) {
      checkStrides(buildHasStrides(b, source, result), source);
    }
    for (int64_t dim = 0; dim < result.getRank(); ++dim)
      if (!result.isDynamicDim(dim))
        checkEqualSizes(source, dim, b.buildSize(source, dim),
                        b.buildIndex(result.getDimSize(dim)));
  }

  void checkStrides(Value condition, Value source) {
    require(
        {condition,
         {"ValueError", "the strides of {buffer} are not those that " +
                            op->getName().getStringRef().str() + " requires"},
         nullptr,
         nullptr,
         source});
  }

  void checkExpansion(memref::ExpandShapeOp expansion) {
    SmallVector<OpFoldResult> sizes = expansion.getMixedOutputShape();
    for (auto [dim, group] :
         llvm::enumerate(expansion.getReassociationIndices())) {
      Value product = b.buildWide(1);
      for (int64_t member : group)
        product = b.multiply(product, b.widen(sizes[member]));
      Value size = b.widen(b.buildSize(expansion.getSrc(), dim));
      checkViewFits(b.compare(Predicate::ule, product, size),
                    expansion.getSrc());
    }
  }

  void checkSubview(memref::SubViewOp view) {
    SmallVector<OpFoldResult> sizes = view.getMixedSizes();
    Value isEmpty = b.buildBool(false);
    for (OpFoldResult size : sizes)
      isEmpty = b.buildOr(isEmpty, b.compare(Predicate::sle, toIndex(size), 0));
    for (auto [dim, offset, size, stride] : llvm::enumerate(
             view.getMixedOffsets(), sizes, view.getMixedStrides())) {
      Value first = b.widen(offset);
      Value last =
          b.add(first, b.multiply(b.subtract(b.widen(size), b.buildWide(1)),
                                  b.widen(stride)));
      Value end = b.widen(b.buildSize(view.getSource(), dim));
      for (Value index : {first, last})
        checkIndex(b.buildOr(isEmpty, b.compare(Predicate::ult, index, end)),
                   arith::IndexCastOp::create(b, b.getIndexType(), index),
                   view.getSource(), dim);
    }
  }

  void checkViewFits(Value condition, Value source) {
    require(
        {condition,
         {"IndexError", "the result of " + op->getName().getStringRef().str() +
                            " extends beyond {buffer}, which has {first} "
                            "elements"},
         buildElementCount(b, source),
         nullptr,
         source});
  }

  /// `checkAccess` covers a view that is only accessed directly.
  void checkReinterpretation(memref::ReinterpretCastOp view) {
    if (getReinterpretation(view) &&
        !llvm::all_of(
            view->getUsers(),
            llvm::IsaPred<memref::LoadOp, memref::StoreOp, memref::DimOp,
                          memref::ExtractStridedMetadataOp,
                          memref::ExtractAlignedPointerAsIndexOp>))
      checkViewFits(buildIsWithinSource(b, view), view.getSource());
  }

  void checkByteView(memref::ViewOp view) {
    Value bytes = b.buildWide(getElementSize(view.getType()));
    for (OpFoldResult size :
         getMixedValues(view.getType().getShape(), view.getSizes(), b))
      bytes = b.multiply(bytes, b.widen(size));
    Value start = b.widen(view.getByteShift());
    Value end = b.widen(b.buildSize(view.getSource(), 0));
    checkViewFits(
        b.buildAnd(b.compare(Predicate::ule, start, end),
                   b.compare(Predicate::ule, b.add(start, bytes), end)),
        view.getSource());
  }

  void checkReshape(memref::ReshapeOp reshape) {
    auto result = dyn_cast<MemRefType>(reshape.getType());
    if (!result || !isa<MemRefType>(reshape.getSource().getType()))
      return;
    Value count = b.buildWide(1);
    for (int64_t dim = 0; dim < result.getRank(); ++dim) {
      Value size =
          result.isDynamicDim(dim)
              ? memref::LoadOp::create(b, reshape.getShape(), b.buildIndex(dim))
              : b.buildIndex(result.getDimSize(dim));
      count = b.multiply(count, b.widen(toIndex(size)));
    }
    checkViewFits(b.compare(Predicate::ule, count,
                            b.widen(buildElementCount(b, reshape.getSource()))),
                  reshape.getSource());
  }

  void checkAllocation(MemRefType type, ValueRange dynamicSizes) {
    // The product saturates at a size that no address space has.
    Value limit = b.buildWide(int64_t{1} << 60);
    Value bytes = b.buildWide(getElementSize(type));
    for (OpFoldResult size : getMixedValues(type.getShape(), dynamicSizes, b)) {
      require({b.compare(Predicate::sge, toIndex(size), 0),
               {"ValueError", "the size {first} of an allocation is negative"},
               toIndex(size)});
      bytes = b.createOrFold<arith::MinSIOp>(b.multiply(bytes, b.widen(size)),
                                             limit);
    }
    require({b.compare(Predicate::slt, bytes, limit),
             {"MemoryError", "the size in bytes of an allocation overflows"}});
  }

  void checkSteps(ValueRange steps, Predicate predicate = Predicate::sgt) {
    for (Value step : steps)
      require({b.compare(predicate, step, 0),
               {"ValueError",
                "the step of a loop is {first}, which is not positive"},
               toIndex(step)});
  }

  void checkNonzero(Value condition) {
    require({condition,
             {"ZeroDivisionError", "integer division or remainder by zero"}});
  }

  void checkDivision(Value divisor) {
    checkNonzero(b.compare(Predicate::ne, divisor, 0));
    if (!isSignedDivision(op))
      return;
    Value fits = b.compare(Predicate::ne, divisor, -1);
    if (!ignoreDividend) {
      Type type = divisor.getType();
      Value minimum =
          b.buildConstant(type, APInt::getSignedMinValue(getBitWidth(type)));
      fits =
          b.buildOr(fits, b.compare(Predicate::ne, op->getOperand(0), minimum));
    }
    require({fits,
             {"OverflowError", "the minimum signed integer is divided by -1"}});
  }

  void checkOp() {
    if (Value divisor = getDivisor(op))
      return checkDivision(divisor);
    llvm::TypeSwitch<Operation *>(op)
        .Case<memref::LoadOp, memref::StoreOp, memref::AtomicRMWOp,
              memref::GenericAtomicRMWOp>([&](auto access) {
          checkAccess(access.getMemref(), access.getIndices());
        })
        .Case<vector::LoadOp, vector::StoreOp>([&](auto access) {
          checkVectorAccess(access.getBase(), access.getIndices(),
                            access.getVectorType());
        })
        .Case<vector::MaskedLoadOp, vector::MaskedStoreOp>([&](auto access) {
          checkMaskedAccess(access.getBase(), access.getIndices(),
                            access.getMask());
        })
        .Case<vector::GatherOp, vector::ScatterOp>([&](auto access) {
          checkMaskedAccess(access.getBase(), access.getOffsets(),
                            access.getMask(), access.getIndices());
        })
        .Case([&](VectorTransferOpInterface access) { checkTransfer(access); })
        .Case([&](memref::CopyOp copy) { checkCopy(copy); })
        .Case([&](memref::CastOp view) { checkCast(view); })
        .Case([&](memref::CollapseShapeOp view) {
          if (!view.getSrcType().getLayout().isIdentity())
            checkStrides(buildIsCollapsible(b, view), view.getSrc());
        })
        .Case([&](memref::ExpandShapeOp view) { checkExpansion(view); })
        .Case([&](memref::SubViewOp view) { checkSubview(view); })
        .Case([&](memref::ReinterpretCastOp view) {
          checkReinterpretation(view);
        })
        .Case([&](memref::ViewOp view) { checkByteView(view); })
        .Case([&](memref::ReshapeOp view) { checkReshape(view); })
        .Case<memref::AllocOp, memref::AllocaOp>([&](auto allocation) {
          checkAllocation(allocation.getType(), allocation.getDynamicSizes());
        })
        .Case([&](memref::ReallocOp allocation) {
          checkAllocation(allocation.getType(), op->getOperands().drop_front());
        })
        .Case([&](scf::ForOp loop) {
          checkSteps(loop.getStep(),
                     loop.getUnsignedCmp() ? Predicate::ne : Predicate::sgt);
        })
        .Case([&](scf::ParallelOp loop) { checkSteps(loop.getStep()); })
        .Case([&](scf::ForallOp loop) { checkSteps(loop.getDynamicStep()); })
        .Case([&](omp::LoopNestOp loop) {
          checkSteps(loop.getLoopSteps(), Predicate::ne);
        })
        .Case([&](affine::AffineDelinearizeIndexOp split) {
          for (Value size : split.getDynamicBasis().drop_front(
                   split.hasOuterBound() &&
                   ShapedType::isDynamic(split.getStaticBasis().front())))
            checkNonzero(b.compare(Predicate::ne, size, 0));
        })
        .Case([&](math::IPowIOp power) {
          if (!isa<TensorType>(power.getType()))
            checkNonzero(
                b.buildOr(b.compare(Predicate::ne, power.getLhs(), 0),
                          b.compare(Predicate::sge, power.getRhs(), 0)));
        });
  }

  Value toIndex(OpFoldResult value) {
    return getValueOrCreateCastToIndexLike(
        b, b.getLoc(), b.getIndexType(),
        getValueOrCreateConstantIndexOp(b, b.getLoc(), value));
  }

  CheckBuilder &b;
  Operation *op;
  bool ignoreDividend;
  SmallVector<Check> checks = {};
};

} // namespace

SmallVector<Check> polymlir::buildChecks(CheckBuilder &b, Operation *op,
                                         bool ignoreDividend) {
  Collector collector{b, op, ignoreDividend};
  collector.checkOp();
  return std::move(collector.checks);
}

void polymlir::insertChecks(Operation *op, TrapBuilder &traps) {
  // An OpenMP loop must be the only op in its wrappers.
  Operation *anchor = op;
  while (isa_and_present<omp::LoopWrapperInterface>(anchor->getParentOp()))
    anchor = anchor->getParentOp();
  CheckBuilder b(op->getLoc(), anchor);
  for (Check &check : buildChecks(b, op))
    traps.failUnless(b, check.condition, std::move(check.trap), check.first,
                     check.second, check.buffer);
}
