//===- Translation.cpp - Integers as isl functions ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// isl's integers are unbounded, and MLIR's wrap. Sums and products agree in
// the low bits whatever happens, so the difference shows only where a value is
// read as signed or unsigned: in an extension, a comparison or a division.
// There, if its interval does not fit the type, the iterations that would wrap
// are projected on the parameters and assumed away. If that would leave no
// case in which the code runs, the wrap is modelled exactly instead.
//
//===----------------------------------------------------------------------===//

#include "Translation.h"

#include "Periods.h"

#include "polymlir/Isl/Spaces.h"

#include "mlir/IR/Matchers.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;
using Kind = Term::Kind;

/// More pieces than this slow every later pass down.
constexpr unsigned pieceLimit = 16;
/// How deep an invariant condition is taken apart.
constexpr unsigned conditionLimit = 16;
/// Division by a smaller constant stays a floor, however short the loop.
constexpr int64_t shortestPeriod = 16;

static isl::pw_aff number(const Scope &scope, int64_t value) {
  return constant(scope.domain.get_space(), value);
}

static isl::set everywhere(const Scope &scope) {
  return isl::set::universe(scope.domain.get_space());
}

static isl::set whereNegative(const isl::pw_aff &value, const Scope &scope) {
  return value.lt_set(number(scope, 0));
}

static isl::set either(const isl::set &first, const isl::set &second) {
  return first.unite(second).coalesce();
}

Translation::Translation(isl::ctx ctx, const NormalForm &form,
                         Invariants &invariants, Terms &terms)
    : ctx(ctx), form(form), invariants(invariants), terms(terms),
      nowhere(isl::set::empty(isl::space::unit(ctx))),
      ranges(isl::set::universe(isl::space::unit(ctx))) {}

//===----------------------------------------------------------------------===//
// Parameters and assumptions
//===----------------------------------------------------------------------===//

Value Translation::hoist(Value value) {
  return invariants.hoist(value,
                          [&](memref::LoadOp load) { return preload(load); });
}

Value Translation::preload(memref::LoadOp load) {
  SmallVector<Value> subscripts = llvm::map_to_vector(
      load.getIndices(), [&](Value subscript) { return hoist(subscript); });
  const Scope &scope = *scopeOf(load->getBlock());
  Set runs{scope.domain, scope.invalid};
  if (Value predicate = form.predicates.lookup(load)) {
    auto [taken, invalid] = setOf(predicate, scope);
    runs = {scope.domain.intersect(taken), either(scope.invalid, invalid)};
  }
  isl::set when = runs.object.params().subtract(runs.invalid).coalesce();
  loads.push_back(load);
  for (Preload &earlier : preloads)
    if (earlier.op.getMemref() == load.getMemref() &&
        llvm::equal(earlier.op.getIndices(), subscripts) &&
        holds(when.is_subset(earlier.when)))
      return earlier.op;
  FormBuilder builder = invariants.builderAt(load.getLoc());
  auto op = poly::PreloadOp::create(builder, load.getType(), load.getMemref(),
                                    subscripts, toText(simplify(when)));
  preloads.push_back({op, when});
  return op;
}

isl::pw_aff Translation::parameter(Value value, const Scope &scope) {
  Value hoisted = hoist(value);
  auto [entry, isNew] = parameters.try_emplace(hoisted);
  if (isNew) {
    std::string name = "p" + std::to_string(parameters.size() - 1);
    entry->second = isl::id::alloc(ctx, name, nullptr);
    FormBuilder builder = invariants.builderAt(value.getLoc());
    Value wide = invariants.representative(
        builder.convert(hoisted, builder.getIndexType()));
    poly::ParamOp::create(builder, name, wide);
  }
  isl::pw_aff result =
      isl::pw_aff::param_on_domain(everywhere(scope), entry->second);
  if (isNew) {
    Interval all = intervalOf(value.getType(), Reading::Signed);
    int64_t low = std::max(all.low, -poly::parameterLimit);
    int64_t high = std::min(all.high, poly::parameterLimit - 1);
    if (hoisted.getDefiningOp<memref::DimOp>())
      low = 0;
    ranges = ranges.intersect(result.ge_set(number(scope, low))
                                  .intersect(result.le_set(number(scope, high)))
                                  .params());
  }
  return result;
}

isl::set Translation::simplify(const isl::set &parameters) const {
  return withoutUnusedParameters(parameters.gist(ranges).coalesce());
}

std::optional<isl::set> Translation::exclude(const isl::set &wrong,
                                             const Scope &scope,
                                             StringRef reason) {
  isl::set possible = scope.domain.intersect_params(ranges);
  isl::set invalid = wrong.intersect(possible).params().coalesce();
  if (isEmpty(invalid))
    return nowhere;
  isl::set runs = possible.params();
  isl::set valid = runs.intersect(context()).subtract(invalid).coalesce();
  if (isEmpty(valid))
    return std::nullopt;
  // Not sparing the cases in which the scope is empty keeps the context convex.
  invalid = simplify(runs.subtract(invalid).coalesce().gist(runs))
                .complement()
                .coalesce();
  isl::set &all = excluded.insert({reason, nowhere}).first->second;
  all = either(all, invalid);
  return invalid;
}

isl::set Translation::context() const {
  isl::set context = ranges;
  for (const auto &[reason, invalid] : excluded)
    context = context.subtract(invalid).coalesce();
  return context;
}

void Translation::declareAssumptions(Location loc) {
  FormBuilder builder = invariants.builderAt(loc);
  for (const auto &[reason, invalid] : excluded)
    poly::AssumeOp::create(
        builder, toText(simplify(ranges.subtract(invalid).coalesce())), reason);
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

/// A division or a remainder with no floor, if its quotient has few values.
std::optional<Translation::Function>
Translation::divideByCases(const Term &term, const isl::pw_aff &dividend,
                           const isl::pw_aff &divisor, const Scope &scope) {
  bool isRemainder = term.kind == Kind::FloorMod || term.kind == Kind::TruncMod;
  bool truncates = term.kind == Kind::TruncDiv || term.kind == Kind::TruncMod;
  if (!terms.ambitions.periods ||
      !(isRemainder || truncates || term.kind == Kind::FloorDiv) ||
      (!term.isPeriodic() && term.number < shortestPeriod))
    return std::nullopt;
  Set replaced{isl::set::empty(scope.domain.get_space()), nowhere};
  if (term.condition)
    replaced = setOf(term.condition, scope);
  std::optional<isl::set> points = scope.domain.intersect_params(ranges);
  if (term.isPeriodic())
    points = whereTypical(dividend, divisor, *points);
  std::optional<isl::pw_aff> quotient =
      points ? quotientByCases(dividend, divisor, truncates, *points)
             : std::nullopt;
  if (!quotient)
    return std::nullopt;
  std::optional<isl::set> invalid =
      exclude(scope.domain.subtract(quotient->domain()).unite(replaced.object),
              scope, "periodic subscripts stay within a period of their range");
  if (!invalid)
    return std::nullopt;
  hasPeriods = true;
  isl::pw_aff result =
      isRemainder ? dividend.sub(quotient->mul(divisor)) : *quotient;
  return Function{result.gist(scope.domain),
                  either(*invalid, replaced.invalid)};
}

Translation::Function Translation::apply(const Term &term, const Scope &scope) {
  auto [lhs, invalid] = functionOf(term.lhs, term.reading, scope);
  isl::pw_aff rhs = number(scope, term.number);
  if (term.rhs) {
    Function second = functionOf(term.rhs, term.reading, scope);
    rhs = second.object;
    invalid = either(invalid, second.invalid);
  }
  if (std::optional<Function> cases = divideByCases(term, lhs, rhs, scope))
    return {cases->object, either(invalid, cases->invalid)};
  if (term.isPeriodic())
    throw TooBold{&Ambitions::periods};
  auto isNatural = [&, &lhs = lhs] {
    return isEmpty(whereNegative(lhs, scope)
                       .intersect(scope.domain)
                       .intersect_params(ranges));
  };
  isl::val divisor(ctx, term.number);
  switch (term.kind) {
  case Kind::Add:
    return {lhs.add(rhs), invalid};
  case Kind::Sub:
    return {lhs.sub(rhs), invalid};
  case Kind::Scale:
    return {lhs.mul(rhs), invalid};
  case Kind::FloorDiv:
    return {lhs.div(rhs).floor(), invalid};
  case Kind::CeilDiv:
    return {lhs.div(rhs).ceil(), invalid};
  case Kind::FloorMod:
    return {lhs.mod(divisor), invalid};
  case Kind::TruncDiv:
    return {isNatural() ? lhs.div(rhs).floor() : lhs.tdiv_q(rhs), invalid};
  case Kind::TruncMod:
    return {isNatural() ? lhs.mod(divisor) : lhs.tdiv_r(rhs), invalid};
  case Kind::Min:
    return {lhs.min(rhs), invalid};
  case Kind::Max:
    return {lhs.max(rhs), invalid};
  case Kind::Select: {
    Set taken = setOf(term.condition, scope);
    return {lhs.intersect_domain(taken.object)
                .union_add(rhs.subtract_domain(taken.object)),
            either(invalid, taken.invalid)};
  }
  default:
    return {lhs, invalid};
  }
}

Translation::Function Translation::translate(Value value, const Scope &scope) {
  if (auto found = functions.find({value, &scope}); found != functions.end())
    return found->second;
  Term term = terms.termOf(value).value();
  Function result{number(scope, term.number), nowhere};
  if (term.kind == Kind::Counter)
    result.object =
        variable(scope.domain.get_space(),
                 llvm::find(scope.counters, value) - scope.counters.begin());
  else if (term.kind == Kind::Parameter)
    result.object = parameter(value, scope);
  else if (term.kind != Kind::Constant)
    result = apply(term, scope);
  if (getSizeOrThrow(result.object.n_piece()) > 1)
    result.object = result.object.gist(scope.domain).coalesce();
  if (getSizeOrThrow(result.object.n_piece()) > pieceLimit)
    throw TooBold{hasPeriods ? &Ambitions::periods : &Ambitions::pieces};
  return functions[{value, &scope}] = result;
}

Translation::Function Translation::functionOf(Value value, Reading reading,
                                              const Scope &scope) {
  auto [function, invalid] = translate(value, scope);
  Interval all = intervalOf(value.getType(), reading);
  if (reading == Reading::Any ||
      all.contains(terms.termOf(value).value().interval))
    return {function, invalid};
  isl::pw_aff low = number(scope, all.low);
  isl::set wraps =
      function.lt_set(low).unite(function.gt_set(number(scope, all.high)));
  if (std::optional<isl::set> more = exclude(wraps, scope, noWrapReason))
    return {function, either(invalid, *more)};
  unsigned width = widthOf(value.getType());
  if (width > 32)
    throw TooBold{&Ambitions::wideUnsigned};
  return {function.sub(low)
              .mod(isl::val(ctx, int64_t(1) << width))
              .add(low)
              .gist(scope.domain),
          invalid};
}

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

Translation::Set Translation::compare(arith::CmpIOp op, const Scope &scope) {
  using P = arith::CmpIPredicate;
  P predicate = op.getPredicate();
  bool isUnsigned =
      llvm::is_contained({P::ult, P::ule, P::ugt, P::uge}, predicate);
  isl::set invalid = nowhere;
  auto operand = [&](Value value) {
    Function function = functionOf(value, Reading::Signed, scope);
    invalid = either(invalid, function.invalid);
    return function.object;
  };
  isl::pw_aff lhs = operand(op.getLhs());
  isl::pw_aff rhs = operand(op.getRhs());
  if (predicate == P::eq || predicate == P::ne)
    return {predicate == P::eq ? lhs.eq_set(rhs) : lhs.ne_set(rhs), invalid};
  if (llvm::is_contained({P::sgt, P::sge, P::ugt, P::uge}, predicate))
    std::swap(lhs, rhs);
  isl::set less =
      llvm::is_contained({P::slt, P::sgt, P::ult, P::ugt}, predicate)
          ? lhs.lt_set(rhs)
          : lhs.le_set(rhs);
  if (!isUnsigned)
    return {less, invalid};
  // Unsigned order is signed order, with the negative values moved to the end.
  isl::set lhsIsLarge = whereNegative(lhs, scope);
  isl::set rhsIsLarge = whereNegative(rhs, scope);
  return {less.subtract(lhsIsLarge.subtract(rhsIsLarge))
              .unite(rhsIsLarge.subtract(lhsIsLarge)),
          invalid};
}

Translation::Set Translation::translateCondition(Value condition,
                                                 const Scope &scope) {
  llvm::SaveAndRestore deeper(conditionDepth, conditionDepth + 1);
  if ((conditionDepth > conditionLimit && invariants.isInvariant(condition)) ||
      !terms.hasAffineOperands(condition)) {
    // As a signed number, true is -1.
    Function bit = functionOf(condition, Reading::Signed, scope);
    return {whereNegative(bit.object, scope), bit.invalid};
  }
  Operation *op = condition.getDefiningOp();
  if (auto test = dyn_cast<arith::CmpIOp>(op))
    return compare(test, scope);
  isl::set invalid = nowhere;
  SmallVector<isl::set> parts;
  for (Value operand : op->getOperands()) {
    Set part = setOf(operand, scope);
    parts.push_back(part.object);
    invalid = either(invalid, part.invalid);
  }
  isl::set both = parts[0].intersect(parts[1]);
  if (isa<arith::AndIOp>(op))
    return {both, invalid};
  if (isa<arith::SelectOp>(op))
    return {both.unite(parts[2].subtract(parts[0])), invalid};
  isl::set any = parts[0].unite(parts[1]);
  return {isa<arith::OrIOp>(op) ? any : any.subtract(both), invalid};
}

Translation::Set Translation::setOf(Value condition, const Scope &scope) {
  if (auto found = sets.find({condition, &scope}); found != sets.end())
    return found->second;
  Set result = translateCondition(condition, scope);
  result.object = result.object.coalesce();
  return sets[{condition, &scope}] = result;
}

//===----------------------------------------------------------------------===//
// Scopes
//===----------------------------------------------------------------------===//

/// The most floors in the domain of a branch. isl's time grows exponentially
/// with their number, and a predicate costs little at run time.
constexpr unsigned floorLimit = 2;

/// The most floors in any convex part of `domain`.
static unsigned countFloors(const isl::set &domain) {
  unsigned count = 0;
  for (const isl::basic_set &part : computeDisjuncts(domain))
    count = std::max(count, getSizeOrThrow(part.dim(isl::dim::div)));
  return count;
}

const Scope &Translation::addScope(Block *block, Scope scope) {
  scope.domain = scope.domain.coalesce().remove_redundancies();
  if (getSizeOrThrow(scope.domain.n_basic_set()) > pieceLimit)
    throw TooBold{hasPeriods ? &Ambitions::periods : &Ambitions::branches};
  if (terms.ambitions.branches && isa<scf::IfOp>(block->getParentOp()) &&
      countFloors(scope.domain) > floorLimit)
    throw TooBold{&Ambitions::branches};
  const Scope &added = allScopes.emplace_back(std::move(scope));
  if (!isEmpty(added.domain))
    scopes[block] = &added;
  return added;
}

const Scope &Translation::enter(Block *body) {
  return addScope(body,
                  {{}, isl::set::universe(isl::space(ctx, 0, 0)), nowhere});
}

/// { counter < limit } or { counter >= limit }. The trip count of a strided
/// loop is taken apart, which keeps floors out of the set.
Translation::Set Translation::within(const isl::pw_aff &counter, Value limit,
                                     bool isUpper, const Scope &scope) {
  Operation *op = limit.getDefiningOp();
  APInt step;
  if (isUpper && isa_and_present<arith::CeilDivSIOp>(op) &&
      matchPattern(op->getOperand(1), m_ConstantInt(&step)) &&
      step.isStrictlyPositive() && step.isSignedIntN(24) &&
      terms.isAffine(op->getOperand(0))) {
    auto [span, invalid] =
        functionOf(op->getOperand(0), Reading::Signed, scope);
    return {counter.mul(number(scope, step.getSExtValue())).lt_set(span),
            invalid};
  }
  auto [function, invalid] = functionOf(limit, Reading::Signed, scope);
  return {isUpper ? counter.lt_set(function) : counter.ge_set(function),
          invalid};
}

const Scope &Translation::enter(scf::ForOp loop) {
  // The bounds are translated in the outer scope with one more dimension.
  Scope &outer = allScopes.emplace_back(*scopeOf(loop->getBlock()));
  unsigned depth = outer.counters.size();
  outer.counters.push_back(loop.getInductionVar());
  outer.domain = extendTo(outer.domain, depth + 1);
  isl::pw_aff counter = variable(outer.domain.get_space(), depth);
  Scope inner = outer;
  for (bool isUpper : {false, true}) {
    Value bound = isUpper ? loop.getUpperBound() : loop.getLowerBound();
    for (Value limit : terms.limitsOf(bound, isUpper)) {
      Set side = within(counter, limit, isUpper, outer);
      inner.domain = inner.domain.intersect(side.object);
      inner.invalid = either(inner.invalid, side.invalid);
    }
  }
  return addScope(loop.getBody(), inner);
}

const Scope &Translation::enter(scf::IfOp op, bool isThen) {
  const Scope &outer = *scopeOf(op->getBlock());
  auto [taken, invalid] = setOf(op.getCondition(), outer);
  return addScope(
      isThen ? op.thenBlock() : op.elseBlock(),
      {outer.counters,
       isThen ? outer.domain.intersect(taken) : outer.domain.subtract(taken),
       either(outer.invalid, invalid)});
}
