//===- Views.cpp - Fold views into subscripts -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Arrays with different names must be different memory. So a view that varies
// in the region is folded into its accesses, and the fixed views of one memref
// are folded up to the nearest view that they share.
//
//===----------------------------------------------------------------------===//

#include "Invariants.h"
#include "NormalForm.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;

/// What `memref` is a view of, if its subscripts can be translated.
static Value sourceOf(Value memref) {
  Operation *op = memref.getDefiningOp();
  if (!isa_and_present<memref::SubViewOp, memref::ExpandShapeOp,
                       memref::CollapseShapeOp, memref::TransposeOp,
                       memref::CastOp, memref::AssumeAlignmentOp>(op))
    return nullptr;
  auto type = dyn_cast<MemRefType>(op->getOperand(0).getType());
  return type && type.isStrided() ? op->getOperand(0) : nullptr;
}

static SmallVector<Value>
translate(FormBuilder &builder, memref::SubViewOp view, ValueRange subscripts) {
  llvm::SmallBitVector dropped = view.getDroppedDims();
  SmallVector<OpFoldResult> strides = view.getMixedStrides();
  SmallVector<Value> result;
  for (auto [dim, offset] : llvm::enumerate(view.getMixedOffsets())) {
    result.push_back(builder.index(offset));
    if (dropped[dim])
      continue;
    Value moved = builder.mul(subscripts.front(), builder.index(strides[dim]));
    result.back() = builder.add(result.back(), moved);
    subscripts = subscripts.drop_front();
  }
  return result;
}

static SmallVector<Value> translate(FormBuilder &builder,
                                    memref::ExpandShapeOp view,
                                    ValueRange subscripts) {
  SmallVector<Value> extents =
      llvm::map_to_vector(view.getMixedOutputShape(), [&](OpFoldResult extent) {
        return builder.index(extent);
      });
  SmallVector<Value> result;
  for (const ReassociationIndices &group : view.getReassociationIndices())
    result.push_back(builder.linearize(
        subscripts.slice(group.front(), group.size()),
        ArrayRef(extents).slice(group.front(), group.size())));
  return result;
}

static SmallVector<Value> translate(FormBuilder &builder,
                                    memref::CollapseShapeOp view,
                                    ValueRange subscripts) {
  if (subscripts.empty())
    return SmallVector<Value>(view.getSrcType().getRank(), builder.index(0));
  SmallVector<Value> result;
  for (auto [group, place] :
       llvm::zip_equal(view.getReassociationIndices(), subscripts)) {
    SmallVector<Value> extents = llvm::map_to_vector(
        group, [&](int64_t dim) { return builder.extent(view.getSrc(), dim); });
    llvm::append_range(result, builder.delinearize(place, extents));
  }
  return result;
}

static SmallVector<Value> translate(FormBuilder &, memref::TransposeOp view,
                                    ValueRange subscripts) {
  SmallVector<Value> result(subscripts.size());
  for (auto [dim, subscript] : llvm::enumerate(subscripts))
    result[view.getPermutation().getDimPosition(dim)] = subscript;
  return result;
}

/// Makes `access` use the source of its view.
static void foldOnce(Operation *access) {
  Value memref = memrefOf(access).get();
  FormBuilder builder(access->getLoc(), access);
  SmallVector<Value> subscripts = subscriptsOf(access);
  redirect(
      access, sourceOf(memref),
      TypeSwitch<Operation *, SmallVector<Value>>(memref.getDefiningOp())
          .Case<memref::SubViewOp, memref::ExpandShapeOp,
                memref::CollapseShapeOp, memref::TransposeOp>(
              [&](auto view) { return translate(builder, view, subscripts); })
          .Default(subscripts));
}

static void foldVaryingViews(Operation *access, const NormalForm &form,
                             Invariants &invariants) {
  auto type = cast<MemRefType>(memrefOf(access).get().getType());
  if (!isScalar(type.getElementType()))
    refuse("the access", access->getLoc(),
           "is to elements that are not signless integers, floats or complex "
           "numbers");
  if (!type.isStrided())
    refuse("the access", access->getLoc(),
           "is to a layout that is not strided; run --normalize-memrefs first");
  while (true) {
    Value memref = memrefOf(access).get();
    if (form.isLocal(memref))
      return;
    if (invariants.isFixed(memref))
      return memrefOf(access).set(invariants.hoist(memref));
    if (!sourceOf(memref))
      refuse(memref.getDefiningOp(),
             "makes a memref that varies in the loop; 'memref.subview' is "
             "supported");
    foldOnce(access);
  }
}

namespace {
/// What a memref is a view of, through any kind of view.
struct Root {
  Value memref;
  bool sharesFirstElement = true;
};
} // namespace

static Root rootOf(Value memref, Invariants &invariants) {
  Root root{memref};
  while (auto view = root.memref.getDefiningOp<ViewLikeOpInterface>()) {
    if (auto window = dyn_cast<OffsetSizeAndStrideOpInterface>(*view))
      root.sharesFirstElement &=
          llvm::all_of(window.getMixedOffsets(), isZeroInteger);
    if (auto bytes = dyn_cast<memref::ViewOp>(*view))
      root.sharesFirstElement &= isZeroInteger(bytes.getByteShift());
    root.memref = invariants.representative(view.getViewSource());
  }
  return root;
}

/// Refuses arrays that are sure to overlap, since the guard would always fail.
/// Smaller regions may each have one of them.
static void checkDistinct(const NormalForm &form, Invariants &invariants) {
  llvm::MapVector<Value, Operation *> stores;
  llvm::SetVector<Value> arrays;
  for (Operation *access : form.accesses()) {
    Value memref = memrefOf(access).get();
    if (form.isLocal(memref))
      continue;
    arrays.insert(memref);
    if (isa<memref::StoreOp>(access))
      stores.insert({memref, access});
  }
  for (auto [written, store] : stores) {
    Root first = rootOf(written, invariants);
    for (Value other : arrays) {
      Root second = rootOf(other, invariants);
      if (other != written && first.memref == second.memref &&
          (first.memref == written || first.memref == other ||
           (first.sharesFirstElement && second.sharesFirstElement)))
        refuse("the array that is written", store->getLoc(),
               "is also used through a 'memref.reinterpret_cast' or a "
               "'memref.view'; use one view, or 'memref.expand_shape'");
    }
  }
}

static bool forgetsSizes(Value memref) {
  auto cast = memref.getDefiningOp<memref::CastOp>();
  return cast && memref::CastOp::canFoldIntoConsumerOp(cast);
}

void raising::foldViews(NormalForm &form, Invariants &invariants) {
  // The views from the root down to `memref`.
  auto pathTo = [&](Value memref) {
    SmallVector<Value> path;
    for (; memref; memref = sourceOf(memref))
      path.insert(path.begin(), form.isLocal(memref)
                                    ? memref
                                    : invariants.representative(memref));
    return path;
  };
  SmallVector<Operation *> accesses = form.accesses();
  DenseMap<Value, SmallVector<Value>> sharedPaths;
  for (Operation *access : accesses) {
    foldVaryingViews(access, form, invariants);
    SmallVector<Value> path = pathTo(memrefOf(access).get());
    SmallVector<Value> &shared =
        sharedPaths.try_emplace(path.front(), path).first->second;
    shared.erase(llvm::mismatch(shared, path).first, shared.end());
  }
  // A cast that forgets sizes hides the strides.
  for (SmallVector<Value> &shared : llvm::make_second_range(sharedPaths))
    while (shared.size() > 1 && forgetsSizes(shared.back()))
      shared.pop_back();
  for (Operation *access : accesses) {
    SmallVector<Value> path = pathTo(memrefOf(access).get());
    const SmallVector<Value> &shared = sharedPaths[path.front()];
    for (size_t left = path.size(); left > shared.size(); --left)
      foldOnce(access);
    memrefOf(access).set(shared.back());
  }
  checkDistinct(form, invariants);
}
