//===- Check.cpp - The dataflow checker as a pass -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The references are made in a copy of the IR, so that their uses of values
// are not seen by the passes that are checked.
//
//===----------------------------------------------------------------------===//

#include "polymlir/Pipelines/Check.h"

#include "polymlir/Conversion/LoopsToPoly/LoopsToPoly.h"
#include "polymlir/Dialect/Poly/Analysis/Check.h"
#include "polymlir/Dialect/Poly/Analysis/Lifetimes.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

constexpr uint64_t defaultQuota = 10'000'000;

static SmallVector<ScopOp> regionsOf(Operation *root) {
  SmallVector<ScopOp> regions;
  root->walk([&](ScopOp op) { regions.push_back(op); });
  return regions;
}

/// { : the program is undefined, as it reaches past an array of one element }
/// Passes take such an array for a scalar, whatever its subscripts.
static isl::set whereScalarsOverrun(const Scop &scop) {
  isl::set undefined = isl::set::empty(scop.parameterSpace);
  for (const Statement &statement : scop.statements) {
    for (const Access &access : statement.accesses) {
      if (!access.isExact() || !isScalar(*access.array))
        continue;
      isl::set elements = access.relation.range();
      for (unsigned dim : llvm::seq(access.array->rank))
        undefined = undefined.unite(
            elements.subtract(elements.fix_si(isl::dim::set, dim, 0)).params());
    }
  }
  return undefined.intersect(scop.context);
}

static std::optional<Objection>
compare(ScopOp reference, ScopOp op, const IRMapping &outside, uint64_t quota) {
  IslContext context;
  std::optional<Objection> objection;
  auto outcome = context.attempt(quota, [&] {
    auto after = Scop::loadVerified(op, context.get());
    auto before = Scop::loadVerified(reference, context.get(), after.get());
    after->context = after->context.subtract(whereScalarsOverrun(*before));
    objection = checkSchedule(*after);
    if (!objection)
      objection = checkValues(*before, *after, outside);
  });
  if (outcome)
    return objection;
  return Objection{op, "the proof " + outcome.error().message, false};
}

static std::string describe(const Objection &objection) {
  return (objection.isCertain ? "" : "cannot prove the model right: ") +
         objection.text;
}

/// Copies `root`. `outside` gets the values that no `poly.scop` holds.
static OwningOpRef<Operation *> copyOf(Operation *root, IRMapping &outside) {
  OwningOpRef<Operation *> copy = root->clone(outside);
  for (Value value :
       llvm::to_vector(llvm::make_first_range(outside.getValueMap())))
    if (value.getParentRegion()->getParentOfType<ScopOp>())
      outside.erase(value);
  return copy;
}

namespace {
struct CheckPass : PassWrapper<CheckPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckPass)

  CheckPass() = default;
  CheckPass(const CheckPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "poly-check"; }
  StringRef getDescription() const override {
    return "Proves that each model computes what its original loops do";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    createConvertLoopsToPoly()->getDependentDialects(registry);
  }

  /// Puts a new model of the original loops in `copy`.
  bool raiseAgain(ScopOp copy, Operation *root) {
    OwningOpRef<ScopOp> raised = raiseOriginal(copy, root, maxOperations);
    if (!raised || raised->getResultTypes() != copy.getResultTypes())
      return false;
    copy.getModel().takeBody(raised->getModel());
    return true;
  }

  void runOnOperation() override {
    markAllAnalysesPreserved();
    IRMapping outside;
    OwningOpRef<Operation *> root = copyOf(getOperation(), outside);
    for (auto [copy, op] :
         llvm::zip_equal(regionsOf(*root), regionsOf(getOperation()))) {
      std::optional<Objection> objection =
          raiseAgain(copy, *root)
              ? compare(copy, op, outside, maxOperations)
              : Objection{op, "the original loops cannot be raised", false};
      if (!objection)
        continue;
      emitError(objection->op->getLoc(), describe(*objection));
      signalPassFailure();
    }
  }

  Option<uint64_t> maxOperations{
      *this, "max-operations",
      llvm::cl::desc("The quota of isl operations for a region, or 0 for none"),
      llvm::cl::init(defaultQuota)};
};

struct CheckedPass : PassWrapper<CheckedPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckedPass)

  explicit CheckedPass(std::unique_ptr<Pass> pass) : name(pass->getArgument()) {
    pipeline.addPass(std::move(pass));
  }

  void getDependentDialects(DialectRegistry &registry) const override {
    pipeline.getDependentDialects(registry);
  }

  void runOnOperation() override {
    IRMapping outside;
    OwningOpRef<Operation *> root = copyOf(getOperation(), outside);
    if (failed(runPipeline(pipeline, getOperation())))
      return signalPassFailure();
    for (auto [copy, op] :
         llvm::zip_equal(regionsOf(*root), regionsOf(getOperation()))) {
      std::optional<Objection> objection =
          compare(copy, op, outside, defaultQuota);
      if (!objection)
        continue;
      std::string text = "after --" + name + ": " + describe(*objection);
      if (!objection->isCertain) {
        emitWarning(objection->op->getLoc(), text);
        continue;
      }
      emitError(objection->op->getLoc(), text);
      signalPassFailure();
    }
  }

  std::string name;
  OpPassManager pipeline;
};
} // namespace

std::unique_ptr<Pass> polymlir::createCheckPass() {
  return std::make_unique<CheckPass>();
}

std::unique_ptr<Pass> polymlir::createCheckedPass(std::unique_ptr<Pass> pass) {
  return std::make_unique<CheckedPass>(std::move(pass));
}
