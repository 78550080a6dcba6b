//===- Guard.cpp - The run-time checks ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Guard.h"

#include "Storage.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;
using arith::CmpIPredicate;

/// Scratch memory may exceed the size of the arrays by this many bytes.
constexpr int64_t scratchAllowance = 64 << 20;

/// With fewer instances, the setup costs more than the original loops.
constexpr int64_t leastInstances = 128;

void Guard::require(IndexBuilder &b, Value holds, StringRef reason) {
  if (!holds || matchPattern(holds, m_One()))
    return;
  condition = b.both(condition, holds);
  reasons.insert(reason);
}

namespace {
/// Where a memref's memory comes from, as far as the function shows.
struct Origin {
  enum Kind : uint8_t { Unknown, Argument, Global, Exclusive } kind = Unknown;
  const void *identity = nullptr;
};

/// The addresses that an array spans, from `begin` up to `end`.
struct Extent {
  Value begin, end;
};
} // namespace

static Origin findOrigin(Value memref) {
  while (auto view = memref.getDefiningOp<ViewLikeOpInterface>())
    memref = view.getViewSource();
  if (isa_and_present<memref::AllocOp, memref::AllocaOp>(
          memref.getDefiningOp()))
    return {Origin::Exclusive, memref.getAsOpaquePointer()};
  if (auto global = memref.getDefiningOp<memref::GetGlobalOp>())
    return {Origin::Global, global.getNameAttr().getAsOpaquePointer()};
  auto argument = dyn_cast<BlockArgument>(memref);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return {};
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  if (!function)
    return {};
  return {function.getArgAttr(argument.getArgNumber(), "llvm.noalias")
              ? Origin::Exclusive
              : Origin::Argument,
          memref.getAsOpaquePointer()};
}

static bool areDistinct(Value first, Value second) {
  Origin lhs = findOrigin(first), rhs = findOrigin(second);
  if (lhs.kind == Origin::Unknown || rhs.kind == Origin::Unknown ||
      lhs.identity == rhs.identity)
    return false;
  return lhs.kind == Origin::Exclusive || rhs.kind == Origin::Exclusive ||
         (lhs.kind == Origin::Global && rhs.kind == Origin::Global);
}

/// Returns the address range of `array`. Adds checks to `guard` that a dynamic
/// innermost stride is 1 and, if `isWritten`, that no two elements alias.
static Extent checkLayout(IndexBuilder &b, Guard &guard, const Array &array,
                          bool isWritten) {
  Layout layout = buildLayout(b, array.memref);
  MemRefType type = array.memref.getType();
  SmallVector<int64_t> staticStrides = type.getStridesAndOffset().first;
  if (array.rank > 0 && ShapedType::isDynamic(staticStrides.back()))
    guard.require(
        b, b.compare(CmpIPredicate::eq, layout.strides.back(), b.index(1)),
        "rows are contiguous");

  auto fromInnermost = llvm::to_vector(llvm::reverse(llvm::seq(array.rank)));
  if (llvm::none_of(staticStrides, ShapedType::isDynamic))
    llvm::sort(fromInnermost, [&](unsigned lhs, unsigned rhs) {
      return std::pair(std::abs(staticStrides[lhs]), rhs) <
             std::pair(std::abs(staticStrides[rhs]), lhs);
    });
  Value begin = layout.offset, length = b.index(1);
  for (unsigned dim : fromInnermost) {
    Value last = b.add(layout.sizes[dim], -1);
    Value stride = layout.strides[dim];
    Value magnitude = b.max(stride, b.sub(b.index(0), stride));
    if (isWritten && !type.getLayout().isIdentity())
      guard.require(b,
                    b.either(b.compare(CmpIPredicate::sle, last, b.index(0)),
                             b.compare(CmpIPredicate::sge, magnitude, length)),
                    "no array overlaps itself");
    last = b.max(last, b.index(0));
    begin = b.add(begin, b.mul(last, b.min(stride, b.index(0))));
    length = b.add(length, b.mul(last, magnitude));
  }
  int64_t bytes = getByteSize(array);
  begin = b.add(b.create<memref::ExtractAlignedPointerAsIndexOp>(array.memref),
                b.mul(begin, bytes));
  return {begin, b.add(begin, b.mul(length, bytes))};
}

/// Adds checks to `guard` that the inner subscripts of `array` are in bounds.
/// Otherwise two subscript tuples could alias, unseen by dependence analysis.
static void checkSubscripts(IndexBuilder &b, Guard &guard, const Scop &scop,
                            const Array &array) {
  for (unsigned dim = 1; dim < array.rank; ++dim) {
    isl::set values;
    for (const Statement &statement : scop.statements) {
      for (const Access &access : statement.accesses) {
        if (access.array != &array || access.op.getPredicate() ||
            llvm::is_contained(access.op.getIndirectDims(), dim))
          continue;
        isl::set taken = projectOnto(access.relation.range(), dim + 1)
                             .project_out(isl::dim::set, 0, dim);
        values = checked(values.is_null() ? taken : values.unite(taken));
      }
    }
    if (values.is_null())
      continue;
    Value size =
        b.builder.createOrFold<memref::DimOp>(b.loc, array.memref, dim);
    // Use the exact extrema: a looser bound would reject arrays that just fit.
    for (const isl::basic_set &part : computeDisjuncts(values.coalesce())) {
      for (const isl::pw_multi_aff &end :
           {isl::set(part).lexmin_pw_multi_aff(),
            isl::set(part).lexmax_pw_multi_aff()}) {
        for (const auto &[where, subscript] : getPieces(end)) {
          Value fits =
              b.compare(CmpIPredicate::ult, b.evaluate(subscript.at(0)), size);
          guard.require(b,
                        b.select(b.evaluate(where).scalar, fits, b.truth(true)),
                        "subscripts stay within their rows");
        }
      }
    }
  }
}

Guard poly::buildGuard(IndexBuilder &b, const Scop &scop, Value heapBytes) {
  Guard guard;
  for (Value parameter : b.parameters)
    guard.require(b,
                  b.compare(CmpIPredicate::ult,
                            b.add(parameter, parameterLimit),
                            b.index(2 * parameterLimit)),
                  "sizes are under 2^36");
  for (AssumeOp assume : scop.op.getModel().getOps<AssumeOp>()) {
    isl::set condition =
        parseSet(checked(scop.context).ctx(), assume.getCondition())
            .align_params(scop.parameterSpace);
    guard.require(b, b.evaluate(condition).scalar, assume.getReason());
  }

  llvm::SmallPtrSet<const Array *, 8> written;
  for (const Statement &statement : scop.statements)
    written.insert(statement.write().array);
  SmallVector<std::pair<const Array *, Extent>> extents;
  Value allowance = b.index(scratchAllowance);
  llvm::SmallPtrSet<Value, 8> counted;
  for (const Array &array : scop.arrays) {
    if (array.isLocal())
      continue;
    Extent extent = checkLayout(b, guard, array, written.contains(&array));
    if (written.contains(&array))
      checkSubscripts(b, guard, scop, array);
    for (auto [other, otherExtent] : extents) {
      if ((!written.contains(&array) && !written.contains(other)) ||
          areDistinct(array.memref, other->memref))
        continue;
      guard.require(
          b,
          b.either(
              b.compare(CmpIPredicate::ule, extent.end, otherExtent.begin),
              b.compare(CmpIPredicate::ule, otherExtent.end, extent.begin)),
          "arrays do not overlap");
    }
    extents.push_back({&array, extent});
    counted.insert(array.memref);
    allowance = b.add(allowance, b.sub(extent.end, extent.begin));
  }

  // Count the size of temporaries that became locals too.
  visitUsedValuesDefinedAbove(scop.op.getOriginal(), [&](OpOperand *use) {
    auto allocation = use->get().getDefiningOp<memref::AllocOp>();
    if (!allocation || !heapBytes || !counted.insert(allocation).second)
      return;
    Value bytes =
        b.index(getByteSize(allocation.getType().getElementType(), allocation));
    for (OpFoldResult size : allocation.getMixedSizes())
      bytes =
          b.mul(bytes, getValueOrCreateConstantIndexOp(b.builder, b.loc, size));
    allowance = b.add(allowance, bytes);
  });
  if (heapBytes) {
    Value limit = b.create<arith::SIToFPOp>(
        heapBytes.getType(),
        b.create<arith::IndexCastOp>(b.builder.getI64Type(), allowance));
    guard.require(
        b, b.create<arith::CmpFOp>(arith::CmpFPredicate::OLE, heapBytes, limit),
        "scratch memory is available");
  }
  return guard;
}

Value poly::hasEnoughWork(IndexBuilder &b, const Scop &scop) {
  Value enough = b.index(leastInstances), most = b.index(0);
  for (const Statement &statement : scop.statements) {
    Value count = b.index(1);
    for (unsigned dim : llvm::seq(getDimCount(statement.domain)))
      count = timesSpan(b, count, statement.domain, dim, enough);
    most = b.max(most, count);
  }
  return getConstantIntValue(most)
             ? nullptr
             : b.compare(CmpIPredicate::sge, most, enough);
}
