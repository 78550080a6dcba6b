//===- Inspector.cpp - Checks on data, before a region runs ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The inspector-executor technique. A subscript or a divisor that comes from
// data is checked in a copy of the loops that computes nothing else:
//
//   for (i = 0; i < n; ++i)            valid = true;
//     for (j = 0; j < m; ++j)     =>   for (i = 0; i < n; ++i)
//       b[i][j] = a[row[i]][j];          if (0 < m) valid &= row[i] < size(a);
//
// The region itself then needs no check, and is optimised as usual.
//
//===----------------------------------------------------------------------===//

#include "Inspector.h"

#include "OperationChecks.h"
#include "Views.h"
#include "polymlir/Dialect/Poly/IR/Scop.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "llvm/ADT/SetVector.h"

#include <optional>
#include <utility>

using namespace mlir;
using namespace polymlir;

//===----------------------------------------------------------------------===//
// Slicing
//===----------------------------------------------------------------------===//

namespace {

/// A backward slice within `scope`, by SSA values and by control dependence.
class Slice {
public:
  explicit Slice(Operation *scope) : scope(scope) {}

  void insert(Value value) {
    worklist.push_back(value);
    propagate();
  }

  /// Adds what decides whether `op` runs, but not its operands.
  void insertControl(Operation *op) {
    visitOp(op->getParentOp());
    propagate();
  }

  void insert(Operation *op) {
    visitOp(op);
    propagate();
  }

  bool contains(Operation *op) const { return ops.contains(op); }
  bool contains(Value value) const { return values.contains(value); }

private:
  /// Returns true if each result of `op` can be followed by itself.
  static bool isStructured(Operation *op) {
    return isa<scf::ForOp, scf::IfOp, affine::AffineForOp, affine::AffineIfOp>(
        op);
  }

  void visitOp(Operation *op) {
    if (!scope->isProperAncestor(op) || !ops.insert(op).second)
      return;
    visitOp(op->getParentOp());
    if (isStructured(op)) {
      auto loop = dyn_cast<LoopLikeOpInterface>(op);
      llvm::append_range(worklist, op->getOperands().drop_back(
                                       loop ? loop.getInits().size() : 0));
      return;
    }
    llvm::append_range(worklist, op->getOperands());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        if (block.mightHaveTerminator())
          visitOp(block.getTerminator());
  }

  void visitValue(Value value) {
    Operation *owner = value.getDefiningOp();
    auto argument = dyn_cast<BlockArgument>(value);
    if (argument)
      owner = argument.getOwner()->getParentOp();
    visitOp(owner);
    if (!scope->isProperAncestor(owner) || !isStructured(owner) ||
        (argument && argument.getArgNumber() == 0))
      return;
    unsigned position = argument ? argument.getArgNumber() - 1
                                 : cast<OpResult>(value).getResultNumber();
    for (Region &region : owner->getRegions())
      worklist.push_back(region.front().getTerminator()->getOperand(position));
    if (auto loop = dyn_cast<LoopLikeOpInterface>(owner))
      worklist.append(
          {loop.getInits()[position], loop.getRegionIterArgs()[position]});
  }

  void propagate() {
    while (!worklist.empty())
      if (Value value = worklist.pop_back_val(); values.insert(value).second)
        visitValue(value);
  }

  Operation *scope;
  DenseSet<Operation *> ops;
  DenseSet<Value> values;
  SmallVector<Value> worklist;
};

} // namespace

//===----------------------------------------------------------------------===//
// Dependences from stores to loads
//===----------------------------------------------------------------------===//

/// Returns the memref that `op` loads from, or null.
static Value getLoadedMemRef(Operation *op) {
  return isa<memref::LoadOp, affine::AffineLoadOp>(op) ? op->getOperand(0)
                                                       : nullptr;
}

/// Returns the memref that `op` stores or copies to, or null.
static Value getStoredMemRef(Operation *op) {
  return isa<memref::StoreOp, affine::AffineStoreOp, memref::CopyOp>(op)
             ? op->getOperand(1)
             : nullptr;
}

static SmallVector<Operation *> collectStores(Operation *root) {
  SmallVector<Operation *> stores;
  root->walk([&](Operation *op) {
    if (getStoredMemRef(op))
      stores.push_back(op);
  });
  return stores;
}

/// Returns true if `load` and `store` access one element, which differs for
/// each iteration of `loop`.
static bool isElementwise(Operation *load, Operation *store,
                          LoopLikeOpInterface loop) {
  std::optional<Value> inductionVariable = loop.getSingleInductionVar();
  auto map = load->getAttrOfType<AffineMapAttr>("map");
  return inductionVariable && !isa<memref::CopyOp>(store) &&
         map == store->getAttr("map") &&
         (!map || map.getValue().isPermutation()) &&
         llvm::equal(load->getOperands(), store->getOperands().drop_front()) &&
         llvm::is_contained(load->getOperands(), *inductionVariable);
}

/// If `load` may read what `store` wrote, supposing that their memrefs overlap,
/// returns the op before which a region must end to exclude that. Else null.
static Operation *findBoundary(Operation *load, Operation *store) {
  Operation *ancestor = load;
  while (!ancestor->getParentOp()->isAncestor(store))
    ancestor = ancestor->getParentOp();
  Operation *sibling = ancestor->getBlock()->findAncestorOpInBlock(*store);
  if (sibling && sibling->isBeforeInBlock(ancestor))
    return ancestor;
  for (; ancestor->getParentOp(); ancestor = ancestor->getParentOp())
    if (auto loop = dyn_cast<LoopLikeOpInterface>(ancestor->getParentOp());
        loop && !isElementwise(load, store, loop))
      return ancestor;
  return nullptr;
}

/// Returns the operands that the preconditions of `op` depend on.
static SmallVector<Value> getCheckedOperands(Operation *op) {
  if (Value divisor = getDivisor(op))
    return {divisor};
  if (getLoadedMemRef(op) || isa<ViewLikeOpInterface>(op))
    return op->getOperands().drop_front();
  if (getStoredMemRef(op))
    return op->getOperands().drop_front(2);
  return {};
}

SmallVector<Operation *> polymlir::findRegionBoundaries(Operation *function) {
  // The values that are computed from loads, or carried by loops and branches.
  DenseSet<Value> data;
  auto isData = [&](Value value) { return data.contains(value); };
  Slice slice(function);
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
      data.insert_range(loop.getRegionIterArgs());
    if (getLoadedMemRef(op) || op->getNumRegions() != 0 ||
        llvm::any_of(op->getOperands(), isData))
      data.insert_range(op->getResults());
    SmallVector<Value> operands = getCheckedOperands(op);
    if (llvm::none_of(operands, isData))
      return;
    for (Value operand : operands)
      slice.insert(operand);
    slice.insertControl(op);
  });

  llvm::SetVector<Operation *> boundaries;
  SmallVector<Operation *> stores = collectStores(function);
  function->walk([&](Operation *load) {
    if (!slice.contains(load) || !getLoadedMemRef(load))
      return;
    Value root = getViewRoot(getLoadedMemRef(load));
    for (Operation *store : stores)
      if (getViewRoot(getStoredMemRef(store)) == root)
        if (Operation *boundary = findBoundary(load, store))
          boundaries.insert(boundary);
  });
  return boundaries.takeVector();
}

//===----------------------------------------------------------------------===//
// The inspector
//===----------------------------------------------------------------------===//

/// Follows views back to a memref that is defined outside `loops`, or to an op
/// that is no view.
static Value getOuterMemRef(Value memref, Operation *loops) {
  while (auto view = memref.getDefiningOp<ViewLikeOpInterface>()) {
    if (!loops->isAncestor(view))
      break;
    memref = view.getViewSource();
  }
  return memref;
}

/// Returns the half-open range of the addresses of `memref`, as wide values.
static std::pair<Value, Value> buildAddressRange(CheckBuilder &b, Value memref,
                                                 ModuleOp module) {
  auto [low, high] = b.buildOffsetRange(b.buildLayout(memref));
  Value bytes = b.buildWide(poly::getByteSize(
      cast<MemRefType>(memref.getType()).getElementType(), module));
  Value base = b.widen(
      memref::ExtractAlignedPointerAsIndexOp::create(b, memref).getResult());
  return {b.add(base, b.multiply(low, bytes)),
          b.add(base, b.multiply(b.add(high, b.buildWide(1)), bytes))};
}

/// Returns whether no store in `loops` changes what one of `loads` reads.
static Value buildIsUnmodified(CheckBuilder &b, Operation *loops,
                               ArrayRef<Operation *> loads,
                               const AccessCoverage &coverage,
                               ModuleOp module) {
  llvm::SetVector<std::pair<Value, Value>> pairs;
  for (Operation *store : collectStores(loops)) {
    Value written = getOuterMemRef(getStoredMemRef(store), loops);
    for (Operation *load : loads) {
      Value read = getOuterMemRef(getLoadedMemRef(load), loops);
      if (!findBoundary(load, store) ||
          (read == written && coverage.preloads.contains(load) &&
           getLoadedMemRef(load) == getStoredMemRef(store)))
        continue;
      if (read == written)
        return b.buildBool(false);
      pairs.insert({read, written});
    }
  }
  auto isAllocation = [](Value memref) {
    return isa_and_present<memref::AllocOp, memref::AllocaOp>(
        memref.getDefiningOp());
  };
  auto isAvailable = [&](Value memref) {
    auto type = dyn_cast<MemRefType>(memref.getType());
    return type && type.isStrided() &&
           !loops->isAncestor(memref.getParentBlock()->getParentOp());
  };
  Value areDisjoint = b.buildBool(true);
  for (auto [read, written] : pairs) {
    if (isAllocation(read) || isAllocation(written))
      continue;
    if (!isAvailable(read) || !isAvailable(written))
      return b.buildBool(false);
    auto [readBegin, readEnd] = buildAddressRange(b, read, module);
    auto [writtenBegin, writtenEnd] = buildAddressRange(b, written, module);
    areDisjoint =
        b.buildAnd(areDisjoint,
                   b.buildOr(b.compare(Predicate::sle, readEnd, writtenBegin),
                             b.compare(Predicate::sle, writtenEnd, readBegin)));
  }
  return areDisjoint;
}

/// Moves the ops from `first` up to `b` out of the loops of `root` if their
/// operands allow, and `b` with them.
static void hoistIfInvariant(CheckBuilder &b, Operation *first,
                             Operation *root) {
  Operation *nest = root->getRegion(0).front().findAncestorOpInBlock(*first);
  SmallVector<Operation *> ops;
  for (Operation &op :
       llvm::make_range(first->getIterator(), b.getInsertionPoint()))
    ops.push_back(&op);
  for (Operation *op : ops)
    for (Value operand : op->getOperands())
      if (!llvm::is_contained(ops, operand.getDefiningOp()) &&
          nest->isAncestor(operand.getParentBlock()->getParentOp()))
        return;
  if (nest == first)
    return;
  for (Operation *op : ops)
    op->moveBefore(nest);
  b.setInsertionPoint(nest);
}

/// Makes `op` clear `flag` where a precondition is false. `dims` restricts the
/// subscripts to check, unless it is null. Returns the store, or null.
static Operation *insertFlagUpdate(Operation *op, Value flag, Operation *root,
                                   const SmallVector<int64_t, 1> *dims) {
  if (dims && dims->empty())
    return nullptr;
  CheckBuilder b(op->getLoc(), op);
  Value isValid = b.buildBool(true);
  Operation *first = isValid.getDefiningOp();
  for (Check &check : buildChecks(b, op, /*ignoreDividend=*/true))
    if (!dims || !check.dim || llvm::is_contained(*dims, *check.dim))
      isValid = b.buildAnd(isValid, check.condition);
  if (matchPattern(isValid, m_One()))
    return nullptr;
  if (getDivisor(op) || isa<LoopLikeOpInterface>(op))
    hoistIfInvariant(b, first, root);
  Value previous = memref::LoadOp::create(b, flag, ValueRange());
  return memref::StoreOp::create(b, b.buildAnd(previous, isValid), flag,
                                 ValueRange());
}

/// Erases the ops in `root` that are not in `slice`, and limits each loop whose
/// iterations are then all alike to the first one.
static void reduceToSlice(Operation *root, const Slice &slice) {
  root->walk([&](Operation *op) {
    if (op == root || op->hasTrait<OpTrait::IsTerminator>())
      return;
    CheckBuilder b(op->getLoc(), op);
    if (!slice.contains(op)) {
      for (Value result : op->getResults())
        if (!result.use_empty())
          result.replaceAllUsesWith(ub::PoisonOp::create(b, result.getType()));
      return op->erase();
    }
    auto loop = dyn_cast<scf::ForOp>(op);
    if (loop && !loop.getUnsignedCmp() &&
        llvm::none_of(loop.getBody()->getArguments(), [&](Value argument) {
          return slice.contains(argument);
        })) {
      Value lower = loop.getLowerBound();
      Value runs = b.compare(Predicate::slt, lower, loop.getUpperBound());
      Value one = b.buildConstant(lower.getType(), 1);
      loop.setUpperBound(
          arith::SelectOp::create(b, runs, b.add(lower, one), lower));
    }
  });
}

Value polymlir::buildInspector(CheckBuilder &b, scf::ExecuteRegionOp loops,
                               const AccessCoverage &coverage,
                               TrapBuilder &traps, bool mayInspect) {
  Value flag = memref::AllocaOp::create(b, MemRefType::get({}, b.getI1Type()));
  IRMapping copies;
  Operation *inspector = b.clone(*loops, copies);
  SmallVector<Operation *> originals;
  loops.getRegion().walk([&](Operation *op) { originals.push_back(op); });
  auto getIndirectDims = [&](Operation *op) {
    auto found = coverage.indirectDims.find(op);
    return found == coverage.indirectDims.end() ? nullptr : &found->second;
  };

  // 1. Find what the checks are computed from.
  Slice slice(inspector);
  bool hasChecks = false;
  for (Operation *op : originals) {
    if (coverage.merged.contains(op))
      continue;
    if (Operation *update = insertFlagUpdate(copies.lookup(op), flag, inspector,
                                             getIndirectDims(op))) {
      slice.insert(update);
      hasChecks = true;
    }
  }

  // 2. The inspector runs first, so the region must not modify those values.
  SmallVector<Operation *> loads, needingChecks;
  for (Operation *op : originals) {
    bool isInSlice = slice.contains(copies.lookup(op));
    if (getLoadedMemRef(op) && (isInSlice || coverage.preloads.contains(op)))
      loads.push_back(op);
    const auto *dims = getIndirectDims(op);
    if (isInSlice && (!dims || !dims->empty()))
      needingChecks.push_back(copies.lookup(op));
  }
  bool needsLoop = false;
  inspector->walk([&](LoopLikeOpInterface loop) {
    needsLoop |= slice.contains(loop.getOperation());
  });
  Value isUnmodified =
      needsLoop && !mayInspect
          ? b.buildBool(false)
          : buildIsUnmodified(b, loops, loads, coverage, traps.getModule());
  if (!hasChecks || matchPattern(isUnmodified, m_Zero())) {
    inspector->erase();
    flag.getDefiningOp()->erase();
    return isUnmodified;
  }

  // 3. Keep the slice. An invalid op in it cannot be skipped, so it raises.
  reduceToSlice(inspector, slice);
  for (Operation *op : needingChecks)
    insertChecks(op, traps);
  return b.buildIf(isUnmodified, b.getI1Type(), [&]() -> Value {
    memref::StoreOp::create(b, b.buildBool(true), flag, ValueRange());
    inspector->moveBefore(b.getInsertionBlock(), b.getInsertionPoint());
    return memref::LoadOp::create(b, flag, ValueRange());
  });
}
