//===- HoistLoads.cpp - Read invariant elements once ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A read whose element depends on the parameters alone, and that no statement
// may write, becomes a `poly.preload`. It runs only for the parameters under
// which its statement has an instance, less those for which the statement's
// domain or the subscript is wrong. What then has only invariant operands
// follows it out, which may make the subscript of an indirect read invariant.
//
//===----------------------------------------------------------------------===//

#include "Evaluation.h"

#include "polymlir/Dialect/Poly/Analysis/Report.h"
#include "polymlir/Dialect/Poly/Analysis/Speculation.h"
#include "polymlir/Dialect/Poly/Transforms/Passes.h"
#include "polymlir/Isl/Spaces.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_HOISTLOADSPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

namespace {

/// Reads of one element.
struct Group {
  SmallVector<const Access *> reads;
  /// { [parameters] -> Element[] }
  isl::multi_aff element;
  /// { : one of the reads runs }
  isl::set when;
  std::string whenText;
  /// A preload that raising made, and that runs whenever a read does.
  SmallVector<PreloadOp> covering;
};

struct Plan {
  std::vector<Group> groups;
  int64_t overwritten = 0;
};

struct HoistLoads : poly::impl::HoistLoadsPassBase<HoistLoads> {
  using HoistLoadsPassBase::HoistLoadsPassBase;
  void runOnOperation() override;
  void hoistIn(ScopOp op);
};

} // namespace

/// The element, if it is the same for every instance.
static std::optional<isl::multi_aff> invariantElement(const Access &read) {
  const isl::set &domain = read.statement->domain;
  SmallVector<Piece> pieces = getPieces(read.function);
  if (pieces.size() != 1 ||
      llvm::any_of(getRows(pieces.front().function), [&](const isl::aff &row) {
        return involves(row, 0, getDimCount(domain));
      }))
    return std::nullopt;
  return onParameters(pieces.front().function);
}

static bool mayBeWritten(const Scop &scop, const Access &read) {
  isl::set elements = read.relation.range().intersect_params(scop.context);
  return llvm::any_of(scop.statements, [&](const Statement &statement) {
    const Access &write = statement.write();
    return write.array == read.array &&
           !isEmpty(write.relation.intersect_range(elements));
  });
}

static isl::set executionContext(const Access &read) {
  isl::set when = read.statement->domain.params();
  for (std::optional<StringRef> invalid :
       {read.statement->op.getInvalid(), read.op.getInvalid()})
    if (invalid)
      when = when.subtract(parseSet(checked(when).ctx(), *invalid));
  return when;
}

static Plan makePlan(const Scop &scop) {
  Plan plan;
  for (const Statement &statement : scop.statements) {
    for (const Access &read : statement.reads()) {
      if (read.array->isLocal() || read.op.getPredicate())
        continue;
      std::optional<isl::multi_aff> element = invariantElement(read);
      if (!element)
        continue;
      if (mayBeWritten(scop, read)) {
        plan.overwritten += !read.isIndirect();
        continue;
      }
      isl::set when = executionContext(read);
      auto group = llvm::find_if(plan.groups, [&](const Group &other) {
        const Access &first = *other.reads.front();
        return first.array == read.array && first.isExact() && read.isExact() &&
               holds(other.element.plain_is_equal(isl::pw_multi_aff(*element)));
      });
      if (group == plan.groups.end()) {
        plan.groups.push_back({{&read}, *element, when, "", {}});
        continue;
      }
      group->reads.push_back(&read);
      group->when = group->when.unite(when);
    }
  }
  for (Group &group : plan.groups) {
    group.whenText = toText(group.when.coalesce());
    for (PreloadOp preload : scop.op.getModel().getOps<PreloadOp>())
      if (preload.getMemref() == group.reads.front()->array->memref &&
          holds(group.when.is_subset(
              parseSet(group.when.ctx(), preload.getWhen()))))
        group.covering.push_back(preload);
  }
  return plan;
}

/// Gives null if a subscript varies.
static Value buildPreload(ImplicitLocOpBuilder &builder, const Group &group,
                          ArrayRef<Value> affineSubscripts) {
  const Access &first = *group.reads.front();
  SmallVector<Value> subscripts(affineSubscripts);
  for (auto [dim, subscript] :
       llvm::zip_equal(first.op.getIndirectDims(), first.op.getIndirect())) {
    if (subscript.getParentBlock() == first.statement->op.getBody())
      return nullptr;
    subscripts[dim] = subscript;
  }
  for (PreloadOp preload : group.covering)
    if (llvm::equal(preload.getIndices(), subscripts, [](Value a, Value b) {
          return isEqualConstantIntOrValue(a, b);
        }))
      return preload;
  return PreloadOp::create(builder, first.op.getLoc(), first.array->elementType,
                           first.array->memref, subscripts, group.whenText);
}

void HoistLoads::hoistIn(ScopOp op) {
  IslContext context;
  std::unique_ptr<Scop> scop;
  Plan plan;
  // The subscripts are built aside, in case isl fails half way.
  Block subscriptOps;
  SmallVector<SmallVector<Value>> subscripts;
  if (auto outcome = context.attempt(
          maxOperations,
          [&] {
            scop = Scop::loadVerified(op, context.get());
            plan = makePlan(*scop);
            ImplicitLocOpBuilder aside(op.getLoc(), op.getContext());
            aside.setInsertionPointToEnd(&subscriptOps);
            for (const Group &group : plan.groups)
              subscripts.push_back(llvm::map_to_vector(
                  getRows(group.element), [&](const isl::aff &row) {
                    return evaluate(aside, row, *scop);
                  }));
          });
      !outcome) {
    if (report)
      emitReport(op, "HoistLoads", report, /*transformed=*/false,
                 "no load hoisted: the analysis " + outcome.error().message);
    return;
  }

  int64_t hoisted = 0;
  int64_t merged = 0;
  if (!plan.groups.empty()) {
    ImplicitLocOpBuilder builder = builderAfterDeclarations(op);
    builder.getBlock()->getOperations().splice(builder.getInsertionPoint(),
                                               subscriptOps.getOperations());
    for (auto [group, affine] : llvm::zip_equal(plan.groups, subscripts)) {
      Value loaded = buildPreload(builder, group, affine);
      if (!loaded)
        continue;
      ++hoisted;
      merged += group.reads.size() - 1;
      for (const Access *read : group.reads) {
        read->op.getValue().replaceAllUsesWith(loaded);
        read->op.erase();
        hoistInvariantOps(read->statement->op, &*builder.getInsertionPoint());
        addNote(read->statement->op, "invariant loads hoisted");
      }
    }
    eraseDeadOps(op.getModel().front());
    freezeSteeringValues(op.getModel().front());
  }
  if (report)
    emitReport(op, "HoistLoads", report, hoisted > 0, "invariant loads",
               {{"hoisted", hoisted},
                {"merged", merged},
                {"overwritten", plan.overwritten}});
}

void HoistLoads::runOnOperation() {
  SmallVector<ScopOp> regions;
  getOperation()->walk([&](ScopOp op) { regions.push_back(op); });
  for (ScopOp op : regions)
    hoistIn(op);
}
