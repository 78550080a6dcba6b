//===- RuntimeChecks.cpp - Checks for a module of unknown origin ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An op outside the optimiser's regions is checked where it is. A region gets
// two versions:
//
//   if (the footprint fits && the inspector finds no invalid data)
//     the optimised loops, with no checks
//   else
//     the original loops, with a check before each op
//
// The condition needs the model as raising left it, but the optimiser must see
// the region unchanged, in the block of its temporaries. So the condition and a
// copy of the loops are kept outside the module, and two marker calls delimit
// the region until it is optimised.
//
//===----------------------------------------------------------------------===//

#include "RuntimeChecks.h"

#include "Footprint.h"
#include "OperationChecks.h"
#include "Views.h"

#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <utility>

using namespace mlir;
using namespace polymlir;

/// As deep as raising inlines.
constexpr unsigned callDepthLimit = 4;

func::CallOp RuntimeChecks::createMarker(Operation *before,
                                         ValueRange operands) {
  OpBuilder b(before);
  FunctionType type = b.getFunctionType(operands.getTypes(), {});
  func::FuncOp &function = markerFunctions[type];
  if (!function) {
    auto top = OpBuilder::atBlockEnd(module.getBody());
    function = func::FuncOp::create(top, module.getLoc(),
                                    "polymlir.runtime_check." +
                                        std::to_string(markerFunctions.size()),
                                    type);
    function.setPrivate();
  }
  return func::CallOp::create(b, before->getLoc(), function, operands);
}

void RuntimeChecks::prepareForRaising() {
  SmallVector<Operation *> ops;
  for (auto function : module.getOps<FunctionOpInterface>())
    llvm::append_range(ops, findRegionBoundaries(function));
  for (Operation *op : ops)
    if (isa<func::FuncOp, LoopLikeOpInterface, scf::IfOp, affine::AffineIfOp>(
            op->getParentOp()))
      boundaries.push_back(createMarker(op, {}));
}

/// Inlines the calls in `root` that raising inlines, so that the model's
/// accesses all have a counterpart.
static void inlineCalls(Operation *root, ModuleOp module) {
  for (unsigned depth = 0; depth < callDepthLimit; ++depth) {
    root->walk([&](func::CallOp call) {
      auto callee = module.lookupSymbol<func::FuncOp>(call.getCalleeAttr());
      if (!callee || !callee.getBody().hasOneBlock() ||
          !isa<func::ReturnOp>(callee.front().getTerminator()) ||
          callee
              .walk([](LoopLikeOpInterface) { return WalkResult::interrupt(); })
              .wasInterrupted())
        return;
      OpBuilder b(call);
      IRMapping values;
      values.map(callee.getArguments(), call.getOperands());
      for (Operation &op : callee.front().without_terminator())
        b.clone(op, values);
      for (auto [result, value] :
           llvm::zip_equal(call.getResults(),
                           callee.front().getTerminator()->getOperands()))
        result.replaceAllUsesWith(values.lookup(value));
      call.erase();
    });
  }
}

static LogicalResult lowerAffineOps(Operation *root) {
  RewritePatternSet patterns(root->getContext());
  populateAffineToStdConversionPatterns(patterns);
  ConversionTarget target(*root->getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa_and_present<affine::AffineDialect>(op->getDialect()) ||
           isa<affine::AffineDelinearizeIndexOp,
               affine::AffineLinearizeIndexOp>(op);
  });
  return applyPartialConversion(root, target, std::move(patterns));
}

/// Returns "A0" for the function "[p0] -> { S0[i] -> A0[i] }".
static StringRef getArrayName(poly::AccessOpInterface access) {
  return access.getElement()
      .split('{')
      .second.split("->")
      .second.split('[')
      .first.trim();
}

/// Matches the loads and stores in `loops` with the accesses of the model of
/// `scop`, by location. `values` maps the model's values to those of `loops`.
static AccessCoverage computeCoverage(poly::ScopOp scop, Operation *loops,
                                      const IRMapping &values) {
  struct ModelAccess {
    Value memref;
    ArrayRef<int64_t> indirectDims;
    bool isPreload;
  };
  llvm::StringMap<Value> arrays;
  for (auto array : scop.getModel().getOps<poly::ArrayOp>())
    arrays[array.getName()] = array.getMemref();
  DenseMap<Location, SmallVector<ModelAccess, 1>> accesses;
  // The element type of each indirect access, and whether it is a write.
  DenseSet<std::pair<Type, unsigned>> indirectKinds;
  scop.getModel().walk([&](Operation *op) {
    if (auto preload = dyn_cast<poly::PreloadOp>(op))
      accesses[op->getLoc()].push_back({preload.getMemref(), {}, true});
    auto access = dyn_cast<poly::AccessOpInterface>(op);
    // A local may also hold a loaded value for later statements.
    if (Value memref = access ? arrays.lookup(getArrayName(access)) : nullptr) {
      accesses[op->getLoc()].push_back(
          {memref, access.getIndirectDims(), false});
      if (!access.getIndirectDims().empty())
        indirectKinds.insert(
            {access.getValue().getType(), isa<poly::WriteOp>(op)});
    }
  });

  // The subview that each value of `loops` is, or stands for as an argument.
  DenseMap<Value, Operation *> subviews;
  for (auto [outer, inner] : values.getValueMap())
    if (auto subview = outer.getDefiningOp<memref::SubViewOp>())
      subviews[inner] = subview;
  loops->walk([&](memref::SubViewOp subview) { subviews[subview] = subview; });
  // Raising may fold a subview into its source, whose bounds are wider.
  auto isFoldedSubview = [&](Value memref, Value array) {
    if (isDelinearizedView(scop, array))
      array = array.getDefiningOp()->getOperand(0);
    Operation *subview = subviews.lookup(memref);
    return subview && subview->getLoc() != array.getLoc();
  };

  AccessCoverage coverage;
  loops->walk([&](Operation *op) {
    if (!isa<memref::LoadOp, memref::StoreOp>(op))
      return;
    bool isStore = isa<memref::StoreOp>(op);
    Value memref = op->getOperand(isStore);
    // A buffer that is allocated in the loops is a local, which has no bounds.
    if (isa_and_present<memref::AllocOp, memref::AllocaOp>(
            getViewRoot(memref).getDefiningOp()))
      return;
    auto found = accesses.find(op->getLoc());
    if (found == accesses.end()) {
      if (!indirectKinds.contains({getElementTypeOrSelf(memref), isStore}))
        coverage.merged.insert(op);
      return;
    }
    SmallVector<int64_t, 1> dims;
    bool isPreload = false;
    for (const ModelAccess &access : found->second) {
      if (isFoldedSubview(memref, access.memref))
        return;
      // The dimensions of another view are not those of `op`.
      if (!access.indirectDims.empty() &&
          values.lookupOrDefault(access.memref) != memref)
        return;
      llvm::append_range(dims, access.indirectDims);
      isPreload |= access.isPreload;
    }
    coverage.indirectDims[op] = dims;
    if (isPreload && !isStore)
      coverage.preloads.insert(op);
  });
  return coverage;
}

void RuntimeChecks::recordRegion(poly::ScopOp scop) {
  llvm::SetVector<Value> captures;
  getUsedValuesDefinedAbove(scop->getRegions(), captures);
  // Constants are repeated so that checks fold, and reinterpretations because
  // their accesses check their sources.
  SmallVector<Operation *> repeatedOps;
  for (Value value : llvm::to_vector(captures)) {
    if (Operation *view = getReinterpretation(value)) {
      repeatedOps.push_back(view);
      captures.remove(value);
      captures.insert_range(view->getOperands());
    } else if (matchPattern(value, m_Constant())) {
      repeatedOps.push_back(value.getDefiningOp());
    }
  }
  RegionRecord &region = regions.emplace_back();
  SmallVector<Value> operands;
  for (Value value : captures)
    (isa_and_present<memref::AllocOp, memref::AllocaOp>(value.getDefiningOp())
         ? region.allocations
         : operands)
        .push_back(value);
  region.begin = createMarker(scop, operands);
  region.end = createMarker(scop->getNextNode(), scop.getResults());
  operands.insert(operands.begin(), region.allocations.begin(),
                  region.allocations.end());

  CheckBuilder b(scop.getLoc(), scop.getContext());
  region.function = func::FuncOp::create(
      scop.getLoc(), "region",
      b.getFunctionType(ValueRange(operands).getTypes(), {}));
  Block *body = region.function->addEntryBlock();
  b.setInsertionPointToStart(body);
  IRMapping values;
  values.map(operands, body->getArguments());
  for (Operation *op : repeatedOps)
    b.clone(*op, values);
  region.fits = buildFootprintCheck(b, scop, values);

  region.loops = scf::ExecuteRegionOp::create(b, scop.getResultTypes());
  b.createBlock(&region.loops.getRegion());
  Block &original = scop.getOriginal().front();
  for (Operation &op : original.without_terminator())
    b.clone(op, values);
  scf::YieldOp::create(
      b,
      llvm::map_to_vector(original.getTerminator()->getOperands(),
                          [&](Value value) { return values.lookup(value); }));
  inlineCalls(region.loops, module);
  region.loops.walk(
      [&](memref::GetGlobalOp op) { op->moveBefore(region.loops); });
  // What fails here fails again, as an error, when the module is lowered.
  (void)lowerAffineOps(region.loops);
  if (region.fits)
    region.coverage = computeCoverage(scop, region.loops, values);
}

void RuntimeChecks::recordRegions() {
  for (func::CallOp boundary : std::exchange(boundaries, {}))
    boundary.erase();
  SmallVector<poly::ScopOp> scops;
  for (auto function : module.getOps<FunctionOpInterface>())
    function.walk([&](poly::ScopOp scop) { scops.push_back(scop); });
  for (poly::ScopOp scop : scops)
    recordRegion(scop);
}

/// Checks each op in `root`, except in `skippedOps`.
static void insertChecksInPlace(Operation *root, TrapBuilder &traps,
                                const DenseSet<Operation *> &skippedOps = {}) {
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (skippedOps.contains(op) || (op != root && isa<ModuleOp>(op)))
      return WalkResult::skip();
    if (op != root && traps.canTrapAt(op))
      ops.push_back(op);
    return WalkResult::advance();
  });
  for (Operation *op : ops)
    insertChecks(op, traps);
}

/// Returns the ops that the optimiser has put between two markers.
static auto getOpsBetween(Operation *begin, Operation *end) {
  return llvm::make_range(std::next(begin->getIterator()), end->getIterator());
}

/// Returns true if the optimiser may have gained more than a second pass over
/// the data costs: if `loops` are nested, or became vector or threaded code.
static bool
isInspectionProfitable(Operation *loops,
                       llvm::iterator_range<Block::iterator> optimised) {
  bool isProfitable = false;
  loops->walk([&](LoopLikeOpInterface loop) {
    isProfitable |= loop->getParentOfType<LoopLikeOpInterface>() != nullptr;
  });
  for (Operation &root : optimised)
    root.walk([&](Operation *op) {
      isProfitable |=
          isa<omp::ParallelOp>(op) ||
          llvm::any_of(op->getResultTypes(), llvm::IsaPred<VectorType>);
    });
  return isProfitable;
}

void RuntimeChecks::createVersions(RegionRecord &region, TrapBuilder &traps) {
  auto optimised = getOpsBetween(region.begin, region.end);
  CheckBuilder b(region.loops.getLoc(), region.loops);
  // With no footprint, the inspector checks every subscript.
  Value fits = region.fits ? region.fits : b.buildBool(true);
  Value isValid = b.buildIf(fits, b.getI1Type(), [&] {
    return buildInspector(b, region.loops, region.coverage, traps,
                          isInspectionProfitable(region.loops, optimised));
  });
  if (matchPattern(isValid, m_One()))
    return;
  insertChecksInPlace(region.loops, traps);

  Block &body = region.function->front();
  SmallVector<Value> captures(region.allocations);
  llvm::append_range(captures, region.begin.getOperands());
  Block *block = region.begin->getBlock();
  for (auto [argument, value] : llvm::zip_equal(body.getArguments(), captures))
    argument.replaceAllUsesWith(value);
  block->getOperations().splice(region.begin->getIterator(),
                                body.getOperations());

  b.setInsertionPoint(region.begin);
  auto branch = scf::IfOp::create(b, region.loops.getResultTypes(), isValid,
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  branch.thenBlock()->getOperations().splice(
      branch.thenBlock()->end(), block->getOperations(), optimised.begin(),
      optimised.end());
  SmallVector<Value> results(region.end.getOperands());
  b.setInsertionPointToEnd(branch.thenBlock());
  scf::YieldOp::create(b, results);
  for (auto [inner, outer] : llvm::zip_equal(results, branch.getResults()))
    if (branch->isAncestor(inner.getParentBlock()->getParentOp()))
      inner.replaceUsesWithIf(outer, [&](OpOperand &use) {
        return !branch->isAncestor(use.getOwner());
      });
  region.loops->moveBefore(branch.elseBlock(), branch.elseBlock()->end());
  b.setInsertionPointToEnd(branch.elseBlock());
  scf::YieldOp::create(b, region.loops.getResults());
}

void RuntimeChecks::insertAllChecks(TrapBuilder &traps) {
  DenseSet<Operation *> optimisedOps;
  for (RegionRecord &region : regions) {
    for (Operation &op : getOpsBetween(region.begin, region.end))
      optimisedOps.insert(&op);
  }
  insertChecksInPlace(module, traps, optimisedOps);
  for (RegionRecord &region : regions) {
    if (traps.canTrapAt(region.begin))
      createVersions(region, traps);
    region.begin.erase();
    region.end.erase();
  }
  for (func::FuncOp function : llvm::make_second_range(markerFunctions))
    function.erase();
}
