//===- Terms.cpp - Which integers are affine ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Terms.h"

#include "polymlir/Dialect/Poly/IR/PolyOps.h"

#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;
using Kind = Term::Kind;

/// No affine value reaches this, so generated code can add a few of them.
constexpr int64_t valueLimit = int64_t(1) << 59;
constexpr unsigned heightLimit = 256;
constexpr unsigned outsideLimit = 16;

Interval raising::intervalOf(Type type, Reading reading) {
  unsigned width = widthOf(type);
  if (reading == Reading::Unsigned)
    return {0, int64_t(llvm::maxUIntN(std::min(width, 63U)))};
  return {llvm::minIntN(width), llvm::maxIntN(width)};
}

static bool isLinear(Kind kind) {
  return llvm::is_contained({Kind::Copy, Kind::Add, Kind::Sub, Kind::Scale},
                            kind);
}

std::optional<Interval> Terms::boundsOf(Value value, Reading reading) {
  std::optional<Term> term = termOf(value);
  if (!term)
    return std::nullopt;
  if (reading == Reading::Any)
    return term->interval;
  Interval all = intervalOf(value.getType(), reading);
  if (all.contains(term->interval))
    return term->interval;
  if (widthOf(value.getType()) <= 32)
    return all;
  // So wide a value can only be assumed to fit; its wrap has no model.
  Interval part{std::max(all.low, term->interval.low),
                std::min(all.high, term->interval.high)};
  if (!ambitions.wideUnsigned || part.low > part.high)
    return std::nullopt;
  return part;
}

std::optional<int64_t> Terms::getConstant(Value value, Reading reading) {
  std::optional<Term> term = termOf(value);
  if (!term || term->kind != Kind::Constant ||
      !intervalOf(value.getType(), reading).contains(term->interval))
    return std::nullopt;
  return term->number;
}

/// The division in `x - floor(x / n) * n`.
static Operation *divisionInModulo(Operation *op) {
  auto product = isa<arith::SubIOp>(op)
                     ? op->getOperand(1).getDefiningOp<arith::MulIOp>()
                     : nullptr;
  if (!product)
    return nullptr;
  for (unsigned side : {0, 1})
    if (auto division =
            product->getOperand(side).getDefiningOp<arith::FloorDivSIOp>();
        division && division.getLhs() == op->getOperand(0) &&
        division.getRhs() == product->getOperand(1 - side))
      return division;
  return nullptr;
}

/// A remainder by a value that is fixed, but not constant.
std::optional<Term> Terms::decodePeriodic(Operation *op) {
  Operation *division =
      isa<arith::RemSIOp, arith::RemUIOp>(op) ? op : divisionInModulo(op);
  if (!division || !ambitions.periods)
    return std::nullopt;
  Term term{isa<arith::RemSIOp>(op) ? Kind::TruncMod : Kind::FloorMod,
            isa<arith::RemUIOp>(op) ? Reading::Unsigned : Reading::Signed,
            division->getOperand(0), division->getOperand(1)};
  if (!invariants.isInvariant(term.rhs) ||
      getConstant(term.rhs, Reading::Signed))
    return std::nullopt;
  // Front ends put a constant in place of a divisor that would trap.
  if (auto safe = term.rhs.getDefiningOp<arith::SelectOp>();
      safe && getConstant(safe.getTrueValue(), Reading::Signed)) {
    term.condition = safe.getCondition();
    term.rhs = safe.getFalseValue();
  }
  return term;
}

std::optional<Term> Terms::decode(Operation *op) {
  using Result = std::optional<Term>;
  if (op->getNumOperands() == 0 ||
      !op->getOperand(0).getType().isSignlessIntOrIndex())
    return std::nullopt;
  if (Result periodic = decodePeriodic(op))
    return periodic;
  Value lhs = op->getOperand(0);
  Value rhs = op->getOperands().back();
  unsigned width = widthOf(op->getResult(0).getType());
  auto binary = [&](Kind kind, Reading reading) {
    return [=](auto) { return Term{kind, reading, lhs, rhs}; };
  };
  auto extension = [&](Reading reading) {
    return [=](auto) {
      return Term{Kind::Copy,
                  width > widthOf(lhs.getType()) ? reading : Reading::Any, lhs};
    };
  };
  auto withNumber = [&](Kind kind, Reading reading, int64_t number) {
    return Term{kind, reading, lhs, nullptr, nullptr, number};
  };
  auto division = [&](Kind kind, Reading reading) {
    return [&, kind, reading](auto) -> Result {
      std::optional<int64_t> divisor = getConstant(rhs, reading);
      if (!divisor || *divisor <= 0)
        return std::nullopt;
      return withNumber(kind, reading, *divisor);
    };
  };
  auto shift = [&](Kind kind, Reading reading) {
    return [&, kind, reading](auto) -> Result {
      std::optional<int64_t> bits = getConstant(rhs, Reading::Unsigned);
      if (!bits || *bits >= std::min(width, 36U))
        return std::nullopt;
      return withNumber(kind, reading, int64_t(1) << *bits);
    };
  };
  // For a commutative op, with the constant moved to the right.
  auto constantOperand = [&] {
    if (getConstant(lhs, Reading::Signed))
      std::swap(lhs, rhs);
    return getConstant(rhs, Reading::Signed);
  };
  return TypeSwitch<Operation *, Result>(op)
      .Case<arith::AddIOp>(binary(Kind::Add, Reading::Any))
      .Case<arith::SubIOp>(binary(Kind::Sub, Reading::Any))
      .Case<arith::MinSIOp>(binary(Kind::Min, Reading::Signed))
      .Case<arith::MaxSIOp>(binary(Kind::Max, Reading::Signed))
      .Case<arith::MinUIOp>(binary(Kind::Min, Reading::Unsigned))
      .Case<arith::MaxUIOp>(binary(Kind::Max, Reading::Unsigned))
      .Case<arith::IndexCastOp, arith::ExtSIOp, arith::TruncIOp>(
          extension(Reading::Signed))
      .Case<arith::IndexCastUIOp, arith::ExtUIOp>(extension(Reading::Unsigned))
      .Case<arith::DivSIOp>(division(Kind::TruncDiv, Reading::Signed))
      .Case<arith::RemSIOp>(division(Kind::TruncMod, Reading::Signed))
      .Case<arith::FloorDivSIOp>(division(Kind::FloorDiv, Reading::Signed))
      .Case<arith::CeilDivSIOp>(division(Kind::CeilDiv, Reading::Signed))
      .Case<arith::DivUIOp>(division(Kind::FloorDiv, Reading::Unsigned))
      .Case<arith::RemUIOp>(division(Kind::FloorMod, Reading::Unsigned))
      .Case<arith::CeilDivUIOp>(division(Kind::CeilDiv, Reading::Unsigned))
      .Case<arith::ShLIOp>(shift(Kind::Scale, Reading::Any))
      .Case<arith::ShRSIOp>(shift(Kind::FloorDiv, Reading::Signed))
      .Case<arith::ShRUIOp>(shift(Kind::FloorDiv, Reading::Unsigned))
      .Case([&](arith::MulIOp) -> Result {
        std::optional<int64_t> factor = constantOperand();
        if (!factor)
          return std::nullopt;
        return withNumber(Kind::Scale, Reading::Any, *factor);
      })
      .Case([&](arith::AndIOp) -> Result {
        std::optional<int64_t> mask = constantOperand();
        if (!mask || *mask < 0 || !llvm::isPowerOf2_64(*mask + 1))
          return std::nullopt;
        return withNumber(Kind::FloorMod, Reading::Any, *mask + 1);
      })
      .Case([&](arith::SelectOp select) -> Result {
        if (!isAffineCondition(select.getCondition()))
          return std::nullopt;
        return Term{Kind::Select, Reading::Any, select.getTrueValue(),
                    select.getFalseValue(), select.getCondition()};
      })
      .Default(std::nullopt);
}

std::optional<Interval> Terms::bound(const Term &term) {
  std::optional<Interval> lhs = boundsOf(term.lhs, term.reading);
  std::optional<Interval> rhs =
      term.rhs && lhs ? boundsOf(term.rhs, term.reading) : lhs;
  if (!lhs || !rhs)
    return std::nullopt;
  auto [low, high] = *lhs;
  int64_t number = term.number;
  if (term.isPeriodic())
    return Interval{term.kind == Kind::TruncMod ? std::min<int64_t>(low, 0) : 0,
                    std::max<int64_t>(rhs->high, 1)};
  switch (term.kind) {
  case Kind::Add:
    return Interval{low + rhs->low, high + rhs->high};
  case Kind::Sub:
    return Interval{low - rhs->high, high - rhs->low};
  case Kind::Scale:
    if (llvm::MulOverflow(low, number, low) ||
        llvm::MulOverflow(high, number, high))
      return std::nullopt;
    return Interval{std::min(low, high), std::max(low, high)};
  case Kind::FloorDiv:
    return Interval{llvm::divideFloorSigned(low, number),
                    llvm::divideFloorSigned(high, number)};
  case Kind::CeilDiv:
    return Interval{llvm::divideCeilSigned(low, number),
                    llvm::divideCeilSigned(high, number)};
  case Kind::TruncDiv:
    return Interval{low / number, high / number};
  case Kind::FloorMod:
    if (low == high)
      return Interval{llvm::mod(low, number), llvm::mod(low, number)};
    return Interval{0, number - 1};
  case Kind::TruncMod:
    if (low == high)
      return Interval{low % number, low % number};
    return Interval{low < 0 ? 1 - number : 0, number - 1};
  case Kind::Min:
    return Interval{std::min(low, rhs->low), std::min(high, rhs->high)};
  case Kind::Max:
    return Interval{std::max(low, rhs->low), std::max(high, rhs->high)};
  case Kind::Select:
    return Interval{std::min(low, rhs->low), std::max(high, rhs->high)};
  default:
    return lhs;
  }
}

SmallVector<Value> Terms::limitsOf(Value bound, bool isUpper) {
  SmallVector<Value> limits;
  llvm::SmallSetVector<Value, 4> parts;
  parts.insert(bound);
  for (size_t next = 0; next < parts.size(); ++next) {
    Operation *op = parts[next].getDefiningOp();
    if (!invariants.isInvariant(parts[next]) &&
        (isUpper ? isa_and_present<arith::MinSIOp>(op)
                 : isa_and_present<arith::MaxSIOp>(op)))
      parts.insert_range(op->getOperands());
    else
      limits.push_back(parts[next]);
  }
  return limits;
}

/// The most that an upper bound can be, or the least that a lower one can.
std::optional<int64_t> Terms::extremeOf(Value bound, bool isUpper) {
  int64_t extreme = isUpper ? INT64_MAX : INT64_MIN;
  for (Value limit : limitsOf(bound, isUpper)) {
    std::optional<Interval> interval = boundsOf(limit, Reading::Signed);
    if (!interval)
      return std::nullopt;
    extreme = isUpper ? std::min(extreme, interval->high)
                      : std::max(extreme, interval->low);
  }
  return extreme;
}

static Term constantTerm(int64_t number) {
  return {Kind::Constant, Reading::Any, nullptr,         nullptr,
          nullptr,        number,       {number, number}};
}

static Term leafTerm(Kind kind, Interval interval) {
  Term term{kind};
  term.interval = interval;
  return term;
}

std::optional<Term> Terms::classify(Value value) {
  Type type = value.getType();
  if (!type.isSignlessIntOrIndex() || widthOf(type) > 64 || widthOf(type) == 0)
    return std::nullopt;
  const Interval small{-poly::parameterLimit, poly::parameterLimit - 1};
  if (APInt bits; matchPattern(value, m_ConstantInt(&bits))) {
    Term term = constantTerm(bits.getSExtValue());
    return small.contains(term.interval) ? std::optional(term) : std::nullopt;
  }
  bool isInside = form.contains(value);
  if (isInside && isa<BlockArgument>(value)) {
    scf::ForOp loop = scf::getForInductionVarOwner(value);
    std::optional<int64_t> lower =
        extremeOf(loop.getLowerBound(), /*isUpper=*/false);
    std::optional<int64_t> upper =
        extremeOf(loop.getUpperBound(), /*isUpper=*/true);
    if (!lower || !upper)
      return std::nullopt;
    return leafTerm(Kind::Counter, {*lower, std::max(*lower, *upper - 1)});
  }

  bool isInvariant = invariants.isInvariant(value);
  llvm::SaveAndRestore deeper(outsideDepth, outsideDepth + !isInside);
  Operation *op = value.getDefiningOp();
  std::optional<Term> term =
      op && outsideDepth <= outsideLimit ? decode(op) : std::nullopt;
  std::optional<Interval> interval = term ? bound(*term) : std::nullopt;
  if (interval && Interval{-valueLimit, valueLimit}.contains(*interval)) {
    term->interval = *interval;
    bool hasOnlyConstants = !term->condition;
    for (Value operand : {term->lhs, term->rhs}) {
      if (std::optional<Term> inner =
              operand ? termOf(operand) : std::nullopt) {
        term->height = std::max(term->height, inner->height + 1);
        hasOnlyConstants &= inner->kind == Kind::Constant;
      }
    }
    if (hasOnlyConstants && interval->low == interval->high)
      return small.contains(*interval)
                 ? std::optional(constantTerm(interval->low))
                 : std::nullopt;
    // An invariant that is not linear is simpler as a parameter of its own.
    if (term->height <= heightLimit &&
        (isLinear(term->kind) || (!isInvariant && ambitions.pieces)))
      return term;
  }
  if (!isInvariant)
    return std::nullopt;
  Interval all = intervalOf(type, Reading::Signed);
  return leafTerm(Kind::Parameter, small.contains(all) ? all : small);
}

std::optional<Term> Terms::termOf(Value value) {
  if (auto found = terms.find(value); found != terms.end())
    return found->second;
  std::optional<Term> term = classify(resolve(value));
  return terms[value] = term;
}

bool Terms::hasAffineOperands(Value condition) {
  Operation *op = condition.getDefiningOp();
  if (!op)
    return false;
  if (isa<arith::CmpIOp>(op))
    return llvm::all_of(op->getOperands(), [&](Value operand) {
      return boundsOf(operand, Reading::Signed).has_value();
    });
  return isa<arith::AndIOp, arith::OrIOp, arith::XOrIOp, arith::SelectOp>(op) &&
         llvm::all_of(op->getOperands(), [&](Value operand) {
           return isAffineCondition(operand);
         });
}

bool Terms::isAffineCondition(Value condition) {
  if (invariants.isInvariant(condition))
    return true;
  if (auto found = conditions.find(condition); found != conditions.end())
    return found->second;
  bool isAffine = hasAffineOperands(condition);
  return conditions[condition] = isAffine;
}
