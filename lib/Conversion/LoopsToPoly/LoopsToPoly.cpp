//===- LoopsToPoly.cpp - Choose the regions to raise ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A region is a run of consecutive ops that starts and ends with a nest. Its
// model is built beside the loops, from a copy; only if that succeeds do the
// loops move into the `poly.scop`. A run that fails is cut to its longest
// prefix that does not, and a nest that fails alone is searched for nests.
//
//===----------------------------------------------------------------------===//

#include "polymlir/Conversion/LoopsToPoly/LoopsToPoly.h"

#include "Model.h"
#include "SourceNames.h"

#include "polymlir/Dialect/Poly/Analysis/Report.h"
#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/OwningOpRef.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/SCCIterator.h"

namespace polymlir {
#define GEN_PASS_DEF_CONVERTLOOPSTOPOLY
#include "polymlir/Conversion/LoopsToPoly/Passes.h.inc"
} // namespace polymlir

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;

/// No nest joins a region that would then have more stores than this.
constexpr unsigned storesPerRegion = 30;
/// Blocks that are nested deeper are left alone.
constexpr unsigned nestingLimit = 256;

static bool isLoop(Operation *op) { return isa<LoopLikeOpInterface>(op); }

static bool isNest(Operation *op) {
  return isLoop(op) || isa<memref::CopyOp>(op);
}

static unsigned countStores(Operation *root) {
  unsigned count = 0;
  root->walk([&](Operation *op) {
    count += isa<affine::AffineStoreOp, memref::StoreOp, memref::CopyOp>(op);
    if (isLoop(op))
      count += op->getNumResults();
  });
  return count;
}

/// Whether `op` may stand between two nests of a region.
static bool canBeBetween(Operation *root) {
  auto isPlain = [](Operation *op) {
    bool plain =
        isa<affine::AffineLoadOp, affine::AffineStoreOp, memref::LoadOp,
            memref::StoreOp, affine::AffineIfOp, scf::IfOp>(op) ||
        (op->getNumRegions() == 0 && isMemoryEffectFree(op));
    return plain ? WalkResult::advance() : WalkResult::interrupt();
  };
  return isa<memref::AllocOp, memref::AllocaOp>(root) ||
         !root->walk<WalkOrder::PreOrder>(isPlain).wasInterrupted();
}

/// The nests before `end` that could form a region with `first`, itself
/// included. `end` is null for the end of the block.
static SmallVector<Operation *> nestsFrom(Operation *first, Operation *end) {
  SmallVector<Operation *> nests{first};
  unsigned stores = countStores(first);
  for (Operation *op = first->getNextNode(); op != end;
       op = op->getNextNode()) {
    if (!isNest(op) && !canBeBetween(op))
      break;
    stores += std::max(countStores(op), unsigned(isNest(op)));
    if (stores > storesPerRegion)
      break;
    if (isNest(op))
      nests.push_back(op);
  }
  return nests;
}

namespace {

/// Why loops have no model.
struct RejectReason {
  std::string text;
  bool isOverQuota = false;
};

/// The ops from one nest to another, and their model if they have one.
class Candidate {
public:
  Candidate(Operation *first, Operation *last);

  /// Says whether it worked; if not, `reason` says why.
  bool buildModel(Operation *symbolScope, uint64_t quota);
  /// Moves the ops into the `poly.scop`, and gives it.
  poly::ScopOp commit();
  /// Gives the `poly.scop` without the ops, or null if any would stay outside.
  OwningOpRef<poly::ScopOp> takeModel() {
    return above.empty() ? std::move(scop) : nullptr;
  }

  RejectReason reason;

private:
  void build(Operation *symbolScope, isl::ctx ctx, Ambitions ambitions);

  /// The ops that move above the region, and those that move into it.
  SmallVector<Operation *> above, inside;
  SmallVector<Value> escaping;
  OwningOpRef<poly::ScopOp> scop;
};

/// Finds the largest regions that can be raised, and raises them.
struct RegionFinder {
  /// Searches the regions of `parent`, which is `depth` blocks deep.
  void search(Operation *parent, unsigned depth, bool isOutermost);
  /// Searches the ops from `first` up to `end`, or to the end of the block.
  void search(Operation *first, Operation *end, unsigned depth,
              bool isOutermost);
  Operation *raiseFrom(Operation *first, Operation *end, RejectReason &reason);
  void reportRefusal(Operation *loop, const Twine &reason);
  /// Reports each cycle of branches in `region`, at its first block's branch.
  void reportUnstructuredLoops(Region &region);

  Operation *symbolScope;
  ConvertLoopsToPolyOptions options;
};

struct ConvertLoopsToPoly
    : polymlir::impl::ConvertLoopsToPolyBase<ConvertLoopsToPoly> {
  using ConvertLoopsToPolyBase::ConvertLoopsToPolyBase;

  void runOnOperation() override {
    RegionFinder{getOperation(), {report, maxOperations}}.search(getOperation(),
                                                                 0, true);
    assignSourceNames(getOperation());
  }
};

} // namespace

Candidate::Candidate(Operation *first, Operation *last) {
  DenseSet<Operation *> members;
  for (Operation *op = first; op != last->getNextNode();
       op = op->getNextNode()) {
    bool canMove = op->getNumRegions() == 0 &&
                   (isMemoryEffectFree(op) ||
                    isa<memref::AllocOp, memref::AllocaOp>(op)) &&
                   llvm::none_of(op->getOperands(), [&](Value operand) {
                     return members.contains(operand.getDefiningOp());
                   });
    (canMove ? above : inside).push_back(op);
    if (!canMove)
      members.insert(op);
  }
  Block *block = first->getBlock();
  for (Operation *op : inside)
    for (Value result : op->getResults())
      if (llvm::any_of(result.getUsers(), [&](Operation *user) {
            return !members.contains(block->findAncestorOpInBlock(*user));
          }))
        escaping.push_back(result);
}

void Candidate::build(Operation *symbolScope, isl::ctx ctx,
                      Ambitions ambitions) {
  OpBuilder builder(symbolScope->getContext());
  Location loc = inside.front()->getLoc();
  scop = poly::ScopOp::create(builder, loc, ValueRange(escaping).getTypes(),
                              ArrayAttr(), StringAttr(), UnitAttr());
  for (Region &region : (*scop)->getRegions()) {
    builder.createBlock(&region);
    poly::YieldOp::create(builder, loc);
  }
  // The copy stands where the original will.
  NormalForm form;
  form.body = &scop->getOriginal().front();
  Block &model = scop->getModel().front();
  normalize(inside, escaping, symbolScope, form);
  Invariants invariants(form, model);
  foldViews(form, invariants);
  invariants.allowLoads(ambitions.writtenLoads);
  Terms terms(form, invariants, ambitions);
  flattenConditions(form, terms);
  if (ambitions.views)
    delinearize(form, terms, invariants);
  Translation translation(ctx, form, invariants, terms);
  Elements elements = modelAccesses(form, terms, translation);
  refuseOffsetsFromData(form, elements, terms);
  buildStatements(form, elements, invariants, translation);
  form.body->clear();
  poly::eraseDeadOps(model);
  poly::freezeSteeringValues(model);
}

bool Candidate::buildModel(Operation *symbolScope, uint64_t quota) {
  IslContext context;
  Ambitions ambitions;
  for (bool canRetry = true; canRetry;) {
    bool isBuilt = false;
    auto finished = context.attempt(quota, [&] {
      try {
        build(symbolScope, context.get(), ambitions);
        isBuilt = true;
      } catch (const Refusal &refusal) {
        canRetry = false;
        // Giving up pieces makes bounds look as if they were not affine.
        if (ambitions.pieces)
          reason = {refusal.reason};
      } catch (const TooBold &bold) {
        canRetry = std::exchange(ambitions.*bold.ambition, false);
        reason = {"its bounds or conditions have too many cases"};
      }
    });
    if (finished && isBuilt)
      return true;
    if (scop)
      (*scop)->dropAllReferences();
    scop = nullptr;
    if (!finished) {
      canRetry = ambitions.pieces || ambitions.branches;
      ambitions.pieces = ambitions.branches = false;
      reason = {"modelling it " + finished.error().message,
                finished.error().isOverQuota};
    }
  }
  return false;
}

poly::ScopOp Candidate::commit() {
  OpBuilder builder(inside.front());
  poly::ScopOp op = scop.release();
  builder.insert(op);
  for (Operation *moved : above)
    moved->moveBefore(op);
  Block *original = &op.getOriginal().front();
  for (Operation *moved : inside)
    moved->moveBefore(original, original->end());
  for (auto [value, result] : llvm::zip_equal(escaping, op.getResults()))
    value.replaceUsesWithIf(result, [&](OpOperand &use) {
      return !op->isAncestor(use.getOwner());
    });
  builder.setInsertionPointToEnd(original);
  poly::YieldOp::create(builder, op.getLoc(), escaping);
  return op;
}

OwningOpRef<poly::ScopOp> polymlir::raiseOriginal(poly::ScopOp scop,
                                                  Operation *symbolScope,
                                                  uint64_t quota) {
  Operation *last = scop.getOriginal().front().getTerminator()->getPrevNode();
  if (!last)
    return nullptr;
  Candidate candidate(&scop.getOriginal().front().front(), last);
  return candidate.buildModel(symbolScope, quota) ? candidate.takeModel()
                                                  : nullptr;
}

/// Raises the longest region that starts with `first`, or gives null.
Operation *RegionFinder::raiseFrom(Operation *first, Operation *end,
                                   RejectReason &reason) {
  SmallVector<Operation *> nests = nestsFrom(first, end);
  // A copy with no loop beside it is left to the C library.
  if (llvm::none_of(nests, isLoop))
    return nullptr;
  Type index = IndexType::get(first->getContext());
  if (DataLayout::closest(first).getTypeSizeInBits(index) != widthOf(index)) {
    reason = {"the module's data layout does not give 'index' 64 bits"};
    return nullptr;
  }
  std::unique_ptr<Candidate> best;
  // Prefixes of `good` nests can be raised, and those of `bad` cannot.
  size_t good = 0;
  size_t bad = nests.size() + 1;
  for (size_t count = nests.size(); good + 1 < bad;
       count = good == 0 ? 1 : (good + bad) / 2) {
    auto candidate = std::make_unique<Candidate>(first, nests[count - 1]);
    if (candidate->buildModel(symbolScope, options.maxOperations)) {
      best = std::move(candidate);
      good = count;
    } else {
      reason = candidate->reason;
      bad = count;
    }
  }
  if (llvm::none_of(ArrayRef(nests).take_front(good), isLoop))
    return nullptr;
  return best->commit();
}

void RegionFinder::reportRefusal(Operation *loop, const Twine &reason) {
  poly::emitReport(loop, "NotRaised", options.report, /*transformed=*/false,
                   "not raised: " + reason);
}

void RegionFinder::reportUnstructuredLoops(Region &region) {
  if (region.empty() || region.hasOneBlock())
    return;
  for (auto cycle = llvm::scc_begin(&region.front()); !cycle.isAtEnd(); ++cycle)
    if (cycle.hasCycle())
      reportRefusal(&cycle->back()->back(),
                    "the loop is made of branches; run --lift-cf-to-scf first");
}

/// Why nothing within `op` is raised, or an empty string.
static StringRef whyExempt(Operation *op) {
  if (op->hasAttr(poly::skipAttrName))
    return "is marked polymlir.skip";
  if (op->getName().getDialectNamespace() == "gpu")
    return "holds code for a GPU";
  return "";
}

void RegionFinder::search(Operation *parent, unsigned depth, bool isOutermost) {
  if (isa<poly::ScopOp>(parent) || depth > nestingLimit)
    return;
  if (StringRef why = whyExempt(parent); !why.empty()) {
    if (isOutermost)
      parent->walk<WalkOrder::PreOrder>([&](LoopLikeOpInterface loop) {
        reportRefusal(loop,
                      "'" + parent->getName().getStringRef() + "' " + why);
        return WalkResult::skip();
      });
    return;
  }
  for (Region &region : parent->getRegions()) {
    reportUnstructuredLoops(region);
    for (Block &block : region)
      if (!block.empty())
        search(&block.front(), nullptr, depth, isOutermost);
  }
}

static bool isInnermostLoop(Operation *op) {
  return isLoop(op) && !op->walk([&](LoopLikeOpInterface loop) {
                            return loop == op ? WalkResult::advance()
                                              : WalkResult::interrupt();
                          }).wasInterrupted();
}

void RegionFinder::search(Operation *first, Operation *end, unsigned depth,
                          bool isOutermost) {
  for (Operation *op = first; op != end; op = op->getNextNode()) {
    RejectReason reason;
    if (Operation *scop = isNest(op) ? raiseFrom(op, end, reason) : nullptr) {
      op = scop;
      continue;
    }
    if (isLoop(op) && isOutermost)
      reportRefusal(op, reason.text);
    if (reason.isOverQuota && isInnermostLoop(op))
      poly::warnNotOptimized(op, reason.text);
    search(op, depth + 1, isOutermost && !isLoop(op));
  }
}

void polymlir::splitRegion(poly::ScopOp scop, Operation *symbolScope,
                           const ConvertLoopsToPolyOptions &options) {
  std::string reason = scop.getDeclined().value_or("").str();
  Block &original = scop.getOriginal().front();
  SmallVector<Operation *> nests =
      llvm::filter_to_vector(llvm::make_pointer_range(original), isNest);
  Operation *first = &original.front(), *end = scop->getNextNode();
  Operation *parent = scop->getParentOp();
  poly::replaceByOriginal(scop);

  RegionFinder finder{symbolScope, options};
  if (nests.size() > 1) {
    Operation *middle = nests[nests.size() / 2];
    finder.search(first, middle, 0, /*isOutermost=*/true);
    finder.search(middle, end, 0, /*isOutermost=*/true);
    return assignSourceNames(parent);
  }
  poly::emitReport(first, "RegionSplit", options.report, /*transformed=*/false,
                   "split into its inner loops: " + reason);
  finder.search(first, 0, /*isOutermost=*/true);
  assignSourceNames(first);
}
