//===- Dependences.cpp - Which instances must keep order ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/TypeSwitch.h"

#include <map>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

isl::map poly::runsBefore(const LeafWithLoops &first,
                          const LeafWithLoops &second, bool firstIsAbove) {
  unsigned depth = sharedDepth(first, second);
  isl::multi_aff firstTime = truncateSchedule(first.run->time, depth);
  isl::multi_aff secondTime = truncateSchedule(second.run->time, depth);
  isl::map order = whereLess(firstTime, secondTime);
  return firstIsAbove ? order.unite(whereEqual(firstTime, secondTime)) : order;
}

isl::map poly::runsBefore(ArrayRef<LeafWithLoops> runs, const Statement &first,
                          const Statement &second) {
  isl::map order =
      isl::map::empty(first.domain.get_space().map_from_domain_and_range(
          second.domain.get_space()));
  for (const LeafWithLoops &earlier : runs) {
    if (earlier.run->statement != &first)
      continue;
    for (const LeafWithLoops &later : runs) {
      if (later.run->statement != &second)
        continue;
      isl::map part = runsBefore(earlier, later, &earlier < &later);
      if (earlier.run->domain.get() != first.domain.get())
        part = part.intersect_domain(earlier.run->domain);
      if (later.run->domain.get() != second.domain.get())
        part = part.intersect_range(later.run->domain);
      order = order.unite(part);
    }
  }
  return order;
}

static std::optional<Reduction::Kind> reductionKindOf(Operation *op) {
  using Kind = Reduction::Kind;
  using Result = std::optional<Kind>;
  auto ifReassociable = [](auto op, Kind kind) -> Result {
    if (arith::bitEnumContainsAll(op.getFastmath(),
                                  arith::FastMathFlags::reassoc))
      return kind;
    return std::nullopt;
  };
  return TypeSwitch<Operation *, Result>(op)
      .Case([](arith::AddIOp) { return Kind::Add; })
      .Case([](arith::MulIOp) { return Kind::Mul; })
      .Case([](arith::AndIOp) { return Kind::And; })
      .Case([](arith::OrIOp) { return Kind::Or; })
      .Case([](arith::XOrIOp) { return Kind::Xor; })
      .Case([](arith::MinSIOp) { return Kind::MinSigned; })
      .Case([](arith::MaxSIOp) { return Kind::MaxSigned; })
      .Case([](arith::MinUIOp) { return Kind::MinUnsigned; })
      .Case([](arith::MaxUIOp) { return Kind::MaxUnsigned; })
      .Case([](arith::MinimumFOp) { return Kind::Minimum; })
      .Case([](arith::MaximumFOp) { return Kind::Maximum; })
      .Case([&](arith::AddFOp op) { return ifReassociable(op, Kind::Add); })
      .Case([&](arith::MulFOp op) { return ifReassociable(op, Kind::Mul); })
      .Case([&](math::FmaOp op) { return ifReassociable(op, Kind::Add); })
      .Default(std::nullopt);
}

bool poly::isAccumulator(const Access &read) {
  const Access &write = read.statement->write();
  return read.array == write.array && read.isExact() &&
         holds(read.relation.is_equal(write.relation));
}

bool poly::followsWrite(const Access &read) {
  const Access &write = read.statement->write();
  isl::space space = read.statement->domain.get_space();
  unsigned rank = getDimCount(read.statement->domain);
  if (read.array != write.array || rank == 0 || read.isIndirect() ||
      write.isIndirect())
    return false;
  isl::multi_aff before = isl::multi_aff::identity_on_domain(space).set_at(
      int(rank - 1), variable(space, rank - 1).add_constant(-1));
  return holds(
      read.relation.is_subset(write.function.pullback(before).as_map()));
}

/// Whether `value` is a magnitude, a square or a sum of those.
static bool isUnsigned(Value value, unsigned depth = 0) {
  Operation *op = value.getDefiningOp();
  if (!op || depth > 8)
    return false;
  auto operand = [&](unsigned position) {
    return isUnsigned(op->getOperand(position), depth + 1);
  };
  if (isa<math::SqrtOp>(op))
    return operand(0);
  if (isa<arith::AddFOp>(op))
    return operand(0) && operand(1);
  if (isa<arith::MulFOp, math::FmaOp>(op))
    return op->getOperand(0) == op->getOperand(1) &&
           (isa<arith::MulFOp>(op) || operand(2));
  return isa<math::AbsFOp>(op);
}

static std::optional<Reduction> matchSelection(const Statement &statement,
                                               arith::SelectOp select) {
  auto compare = select.getCondition().getDefiningOp<arith::CmpFOp>();
  Value term = select.getTrueValue(), kept = select.getFalseValue();
  if (!compare || !compare->hasOneUse() || !kept.hasNUses(2) ||
      !isUnsigned(term))
    return std::nullopt;
  bool isTermFirst = compare.getLhs() == term && compare.getRhs() == kept;
  bool isGreater = compare.getPredicate() == arith::CmpFPredicate::OGT;
  if ((!isTermFirst &&
       (compare.getLhs() != kept || compare.getRhs() != term)) ||
      (!isGreater && compare.getPredicate() != arith::CmpFPredicate::OLT))
    return std::nullopt;
  for (const Access &read : statement.reads())
    if (read.op.getValue() == kept && isAccumulator(read))
      return Reduction{isGreater == isTermFirst ? Reduction::Kind::Greater
                                                : Reduction::Kind::Less,
                       &read};
  return std::nullopt;
}

std::optional<Reduction> poly::matchReduction(const Statement &statement) {
  const Access &write = statement.write();
  Operation *update = write.op.getValue().getDefiningOp();
  if (!update || !write.isExact() || !update->hasOneUse())
    return std::nullopt;
  if (auto select = dyn_cast<arith::SelectOp>(update))
    return matchSelection(statement, select);
  std::optional<Reduction::Kind> kind = reductionKindOf(update);
  if (!kind)
    return std::nullopt;
  ValueRange operands = update->getOperands();
  if (isa<math::FmaOp>(update))
    operands = operands.take_back(1);
  for (const Access &read : statement.reads()) {
    Value value = read.op.getValue();
    if (value.hasOneUse() && llvm::is_contained(operands, value) &&
        isAccumulator(read))
      return Reduction{*kind, &read};
  }
  return std::nullopt;
}

bool poly::sumsNarrowProducts(const Statement &statement) {
  auto sum = statement.write().op.getValue().getDefiningOp<arith::AddIOp>();
  if (!sum || !sum.getType().isInteger(32) || !matchReduction(statement))
    return false;
  auto isNarrow = [](Value factor) {
    Operation *op = factor.getDefiningOp();
    return isa_and_present<arith::ExtSIOp, arith::ExtUIOp>(op) &&
           op->getOperand(0).getType().getIntOrFloatBitWidth() +
                   isa<arith::ExtUIOp>(op) <=
               16;
  };
  return llvm::any_of(sum.getOperands(), [&](Value term) {
    auto product = term.getDefiningOp<arith::MulIOp>();
    return product && llvm::all_of(product.getOperands(), isNarrow);
  });
}

namespace {

/// What one statement does to one array.
struct Use {
  const Statement *statement;
  /// { Stmt[] -> Element[] }, or null. The accumulator is not among the reads.
  isl::map reads, write;
  std::optional<Reduction::Kind> reduction;
  /// For each dimension, the least and the greatest subscript, if all its
  /// subscripts are constants.
  SmallVector<std::optional<std::pair<int64_t, int64_t>>> constantRanges = {};
};

} // namespace

static void addConstantSubscripts(Use &use, const Access &access) {
  if (use.constantRanges.empty())
    use.constantRanges.assign(access.array->rank,
                              std::pair(INT64_MAX, INT64_MIN));
  for (auto [dim, range] : llvm::enumerate(use.constantRanges)) {
    isl::val value = isl::manage(isl_map_plain_get_val_if_fixed(
        access.relation.get(), isl_dim_out, dim));
    if (range && holds(value.is_int()))
      range = {std::min(range->first, getIntegerOrThrow(value)),
               std::max(range->second, getIntegerOrThrow(value))};
    else
      range.reset();
  }
}

/// A test with no call to isl, which spares an unrolled body most of its pairs.
static bool areTriviallyDisjoint(const Use &first, const Use &second) {
  for (auto [lhs, rhs] :
       llvm::zip_equal(first.constantRanges, second.constantRanges))
    if (lhs && rhs && (lhs->second < rhs->first || rhs->second < lhs->first))
      return true;
  return false;
}

static isl::map uniteIfAny(const isl::map &first, const isl::map &second) {
  return first.is_null() ? checked(second) : checked(first.unite(second));
}

std::vector<Dependence> poly::computeDependences(const Scop &scop) {
  llvm::MapVector<const Array *, std::vector<Use>> usesByArray;
  for (const Statement &statement : scop.statements) {
    std::optional<Reduction> reduction = matchReduction(statement);
    for (const Access &access : statement.accesses) {
      std::vector<Use> &uses = usesByArray[access.array];
      if (uses.empty() || uses.back().statement != &statement)
        uses.push_back({&statement, {}, {}, std::nullopt});
      Use &use = uses.back();
      addConstantSubscripts(use, access);
      if (access.isWrite()) {
        use.write = checked(access.relation);
        if (reduction)
          use.reduction = reduction->kind;
      } else if (!reduction || reduction->accumulator != &access) {
        use.reads = uniteIfAny(use.reads, access.relation);
      }
    }
  }

  std::vector<LeafWithLoops> runs = collectLeaves(scop.schedule);
  std::map<std::pair<const Statement *, const Statement *>, isl::map> orders;
  std::vector<Dependence> dependences;
  for (auto &[array, uses] : usesByArray) {
    for (const Use &source : uses) {
      for (const Use &sink : uses) {
        if (areTriviallyDisjoint(source, sink))
          continue;
        bool commutes = source.reduction && source.reduction == sink.reduction;
        isl::map ordered, commuting;
        auto conflict = [](isl::map &into, const isl::map &first,
                           const isl::map &second) {
          if (!first.is_null() && !second.is_null())
            into = uniteIfAny(into, first.apply_range(second.reverse()));
        };
        conflict(ordered, source.write, sink.reads);
        conflict(ordered, source.reads, sink.write);
        conflict(commutes ? commuting : ordered, source.write, sink.write);

        auto record = [&](const isl::map &conflicts, bool mayCommute) {
          if (conflicts.is_null() || isEmpty(conflicts))
            return;
          isl::map &order = orders[{source.statement, sink.statement}];
          if (order.is_null())
            order = runsBefore(runs, *source.statement, *sink.statement);
          isl::map relation = conflicts.coalesce().intersect(order).coalesce();
          if (!isEmpty(relation))
            dependences.push_back({source.statement, sink.statement, array,
                                   relation, mayCommute});
        };
        record(ordered, false);
        record(commuting, true);
      }
    }
  }
  return dependences;
}
