//===- Delinearize.cpp - Recover A[i][j] from A[i * n + j] ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The subscripts of a flat array are multiplied out. What multiplies their
// variables gives the strides of a view, and each summand goes to the largest
// stride that divides it. Different subscripts of the view are different
// elements as long as each is within its extent. For a run-time stride that is
// assumed; a constant stride is used only where intervals prove it.
//
//===----------------------------------------------------------------------===//

#include "NormalForm.h"
#include "Polynomial.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetOperations.h"

#include <numeric>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;
using Predicate = arith::CmpIPredicate;

constexpr StringLiteral withinRowReason =
    "flattened subscripts stay within their rows";
/// Two numbers under this have a product that does not wrap around.
constexpr int64_t factorLimit = int64_t(1) << 31;

namespace {

struct Layout {
  /// From the largest down to 1.
  SmallVector<Product> strides;
  /// Where the view starts: summands that all the subscripts share.
  Sum offset;
};

class Delinearizer {
public:
  Delinearizer(NormalForm &form, Terms &terms, Invariants &invariants);
  void run(ArrayRef<Operation *> accesses);

private:
  void collectParameters(Value value, DenseSet<Value> &seen,
                         DenseSet<Value> &found);
  bool isOffset(const Summand &summand, ArrayRef<Product> strides) const;
  std::optional<Layout> layoutOf(ArrayRef<Sum> sums);
  void checkColumns(ArrayRef<Sum> sums, Operation *access);
  void addConstantStrides(Layout &layout, ArrayRef<Sum> sums,
                          ArrayRef<Operation *> accesses);
  SmallVector<Value> split(FormBuilder &builder, const Sum &sum,
                           const Layout &layout);
  void require(Operation *access, Predicate predicate, Value lhs, Value rhs,
               StringRef reason);
  void requireWithinRows(Operation *access, ValueRange subscripts,
                         const Layout &layout);
  void requireNoWrap(Operation *access, const Polynomial::Extended &extended);
  void requireSmallFactors(Operation *access, Value row, const Layout &layout);
  Value buildView(Operation *access, const Layout &layout);

  NormalForm &form;
  Terms &terms;
  Invariants &invariants;
  /// The parameters of the bounds and conditions.
  DenseSet<Value> shaping;
};

} // namespace

Delinearizer::Delinearizer(NormalForm &form, Terms &terms,
                           Invariants &invariants)
    : form(form), terms(terms), invariants(invariants) {
  DenseSet<Value> seen;
  form.body->walk([&](Operation *op) {
    if (auto loop = dyn_cast<scf::ForOp>(op))
      collectParameters(loop.getInductionVar(), seen, shaping);
    if (isa<arith::CmpIOp>(op))
      for (Value operand : op->getOperands())
        collectParameters(operand, seen, shaping);
  });
}

/// The fixed values in an affine value, and in the bounds of its counters.
void Delinearizer::collectParameters(Value value, DenseSet<Value> &seen,
                                     DenseSet<Value> &found) {
  if (!value || !seen.insert(value).second)
    return;
  std::optional<Term> term = terms.termOf(value);
  if (!term || term->kind == Term::Kind::Constant)
    return;
  if (term->kind == Term::Kind::Counter) {
    scf::ForOp loop = scf::getForInductionVarOwner(value);
    term->lhs = loop.getLowerBound();
    term->rhs = loop.getUpperBound();
  } else if (term->kind == Term::Kind::Parameter && invariants.isFixed(value)) {
    found.insert(atomOf(value, invariants));
  }
  collectParameters(term->lhs, seen, found);
  collectParameters(term->rhs, seen, found);
}

/// A fixed summand that has nothing to do with the loops is not in a column.
bool Delinearizer::isOffset(const Summand &summand,
                            ArrayRef<Product> strides) const {
  const Product &scale = summand.scale;
  if (summand.variable || scale.factors.empty() ||
      (scale.factors.size() == 1 && shaping.contains(scale.factors.front())))
    return false;
  return llvm::none_of(strides, [&](const Product &stride) {
    return !stride.factors.empty() && scale.dividedBy(stride);
  });
}

std::optional<Layout> Delinearizer::layoutOf(ArrayRef<Sum> sums) {
  Layout layout;
  auto strideFor = [&](const Product &scale) {
    return llvm::find_if(layout.strides, [&](const Product &stride) {
      return stride.hasFactorsOf(scale);
    });
  };
  for (const Sum &sum : sums)
    for (const Summand &summand : sum)
      if (summand.hasRunTimeStride() &&
          strideFor(summand.scale) == layout.strides.end())
        layout.strides.push_back({0, summand.scale.factors});
  for (const Sum &sum : sums)
    for (const Summand &summand : sum)
      if (Product *stride = strideFor(summand.scale);
          stride != layout.strides.end())
        stride->number = std::gcd(stride->number, summand.scale.number);
  if (llvm::any_of(layout.strides,
                   [](const Product &stride) { return stride.number == 0; }))
    return std::nullopt;
  // Among strides of one degree, the first that was written is the largest.
  SmallVector<Product> written = layout.strides;
  auto rank = [&](const Product &stride) {
    return std::pair(-ssize_t(stride.factors.size()),
                     llvm::find_if(written, [&](const Product &other) {
                       return other.hasFactorsOf(stride);
                     }));
  };
  llvm::sort(layout.strides, [&](const Product &a, const Product &b) {
    return rank(a) < rank(b);
  });
  layout.strides.emplace_back();

  auto offsetOf = [&](const Sum &sum) {
    return llvm::filter_to_vector(sum, [&](const Summand &summand) {
      return isOffset(summand, layout.strides);
    });
  };
  layout.offset = offsetOf(sums.front());
  for (const Sum &sum : sums.drop_front()) {
    Sum own = offsetOf(sum);
    if (!std::is_permutation(own.begin(), own.end(), layout.offset.begin(),
                             layout.offset.end(),
                             [](const Summand &a, const Summand &b) {
                               return a.scale.number == b.scale.number &&
                                      a.scale.hasFactorsOf(b.scale);
                             }))
      return std::nullopt;
  }
  return layout;
}

/// Refuses loops that view the array in different ways, since the assumptions
/// would fail when the program runs. Smaller regions will each have one view.
void Delinearizer::checkColumns(ArrayRef<Sum> sums, Operation *access) {
  DenseSet<Value> ofRows, seenInRows, ofSweeps, seenInSweeps;
  const Sum *richest = nullptr;
  auto factorsOf = [](const Sum &sum) {
    DenseSet<Value> factors;
    for (const Summand &summand : sum)
      if (summand.hasRunTimeStride())
        factors.insert_range(summand.scale.factors);
    return factors;
  };
  for (const Sum &sum : sums) {
    bool hasRows = llvm::any_of(sum, [](const Summand &summand) {
      return !summand.scale.factors.empty();
    });
    for (const Summand &summand : sum) {
      if (summand.scale.factors.empty())
        collectParameters(summand.variable, hasRows ? seenInRows : seenInSweeps,
                          hasRows ? ofRows : ofSweeps);
      for (Value factor : summand.scale.factors)
        collectParameters(factor, seenInRows, ofRows);
    }
    if (!richest || factorsOf(sum).size() > factorsOf(*richest).size())
      richest = &sum;
  }
  DenseSet<Value> factors = factorsOf(*richest);
  if (!llvm::set_is_subset(ofSweeps, ofRows) ||
      !llvm::all_of(sums, [&](const Sum &sum) {
        return llvm::set_is_subset(factorsOf(sum), factors);
      }))
    refuse("the array that is accessed", access->getLoc(),
           "is flattened with different strides in one nest; give it more "
           "dimensions");
}

/// How many steps of `strides[dim]` there are in the stride before it.
static Value extentOf(FormBuilder &builder, const Layout &layout,
                      unsigned dim) {
  const Product &outer = layout.strides[dim - 1];
  if (std::optional<Product> ratio = outer.dividedBy(layout.strides[dim]))
    return ratio->build(builder);
  Value size = outer.build(builder);
  return builder.floorDiv(size, layout.strides[dim].build(builder));
}

SmallVector<Value> Delinearizer::split(FormBuilder &builder, const Sum &sum,
                                       const Layout &layout) {
  SmallVector<Sum> parts(layout.strides.size());
  for (const Summand &summand : sum) {
    if (isOffset(summand, layout.strides))
      continue;
    for (auto [stride, part] : llvm::zip_equal(layout.strides, parts)) {
      if (std::optional<Product> scale = summand.scale.dividedBy(stride)) {
        part.push_back({*scale, summand.variable});
        break;
      }
    }
  }
  SmallVector<Value> subscripts = llvm::map_to_vector(
      parts, [&](const Sum &part) { return buildSum(builder, part); });
  // In (i + 1) * n - 1 - j, the column is n - 1 - j.
  for (unsigned dim = subscripts.size() - 1; dim > 0; --dim) {
    std::optional<Interval> bounds =
        terms.boundsOf(subscripts[dim], Reading::Signed);
    if (!bounds)
      continue;
    Value extent = extentOf(builder, layout, dim);
    int64_t carry = bounds->high < 0 ? -1 : 0;
    if (int64_t known = getConstantIntValue(extent).value_or(0); known > 0)
      carry = llvm::divideFloorSigned(bounds->low, known);
    subscripts[dim] =
        builder.sub(subscripts[dim], builder.mul(extent, builder.index(carry)));
    subscripts[dim - 1] =
        builder.add(subscripts[dim - 1], builder.index(carry));
  }
  return subscripts;
}

void Delinearizer::addConstantStrides(Layout &layout, ArrayRef<Sum> sums,
                                      ArrayRef<Operation *> accesses) {
  SmallVector<int64_t> numbers;
  for (const Sum &sum : sums)
    for (const Summand &summand : sum)
      if (summand.variable && summand.scale.factors.empty())
        numbers.push_back(std::abs(summand.scale.number));
  llvm::sort(numbers);
  numbers.erase(llvm::unique(numbers), numbers.end());
  // Each goes between the run-time strides and the smaller constant ones.
  unsigned place = layout.strides.size() - 1;
  for (int64_t number : llvm::drop_begin(numbers, !numbers.empty())) {
    int64_t inner = layout.strides[place].number;
    if (number == 0 || number % inner != 0 ||
        (place > 0 && layout.strides[place - 1].number % number != 0))
      continue;
    Layout finer = layout;
    finer.strides.insert(finer.strides.begin() + place, Product{number, {}});
    if (llvm::all_of(llvm::zip_equal(sums, accesses), [&](auto pair) {
          auto [sum, access] = pair;
          FormBuilder builder(access->getLoc(), access);
          std::optional<Interval> bounds = terms.boundsOf(
              split(builder, sum, finer)[place + 1], Reading::Signed);
          return bounds && Interval{0, number / inner - 1}.contains(*bounds);
        }))
      layout = finer;
  }
}

void Delinearizer::require(Operation *access, Predicate predicate, Value lhs,
                           Value rhs, StringRef reason) {
  FormBuilder builder(access->getLoc(), access);
  Value condition = builder.compare(predicate, lhs, rhs);
  if (Value runs = form.predicates.lookup(access);
      runs && terms.isAffineCondition(runs))
    condition = arith::SelectOp::create(
        builder, runs, condition, arith::ConstantIntOp::create(builder, 1, 1));
  form.requirements[access].push_back({condition, reason});
}

void Delinearizer::requireWithinRows(Operation *access, ValueRange subscripts,
                                     const Layout &layout) {
  FormBuilder builder(access->getLoc(), access);
  for (auto [dim, subscript] : llvm::enumerate(subscripts)) {
    // Without an offset, a row before the first is outside the array.
    if (dim > 0 || !layout.offset.empty())
      require(access, Predicate::sge, subscript, builder.index(0),
              withinRowReason);
    if (dim > 0)
      require(access, Predicate::slt, subscript, extentOf(builder, layout, dim),
              withinRowReason);
  }
}

void Delinearizer::requireNoWrap(Operation *access,
                                 const Polynomial::Extended &extended) {
  FormBuilder builder(access->getLoc(), access);
  auto requireBetween = [&](Value value, int64_t low, Value end) {
    require(access, Predicate::sge, value, builder.index(low), noWrapReason);
    require(access, Predicate::slt, value, end, noWrapReason);
  };
  Value end = builder.index(extended.range.high + 1);
  if (llvm::none_of(extended.sum, std::mem_fn(&Summand::hasRunTimeStride)))
    return requireBetween(buildSum(builder, extended.sum), extended.range.low,
                          end);
  std::optional<Layout> layout = layoutOf(extended.sum);
  if (!layout)
    throw TooBold{&Ambitions::views};
  SmallVector<Value> subscripts = split(builder, extended.sum, *layout);
  requireWithinRows(access, subscripts, *layout);
  Value offset = buildSum(builder, layout->offset);
  requireBetween(offset, 0, end);
  // The rows that fit. Dividing by one factor at a time cannot overflow.
  const Product &row = layout->strides.front();
  Value rows =
      builder.floorDiv(builder.sub(end, offset), builder.index(row.number));
  for (Value factor : row.factors) {
    Value wide = builder.convert(factor, builder.getIndexType());
    require(access, Predicate::sgt, wide, builder.index(0), withinRowReason);
    rows = builder.floorDiv(rows, wide);
  }
  requireBetween(subscripts.front(), 0, rows);
}

/// A row that starts past 2^64 would wrap around, and meet another.
void Delinearizer::requireSmallFactors(Operation *access, Value row,
                                       const Layout &layout) {
  FormBuilder builder(access->getLoc(), access);
  SmallVector<Value> factors{row};
  for (unsigned dim : llvm::seq<unsigned>(1, layout.strides.size())) {
    factors.push_back(extentOf(builder, layout, dim));
    if (dim + 1 < layout.strides.size())
      factors.push_back(layout.strides[dim - 1].build(builder));
  }
  for (Value factor : factors)
    require(access, Predicate::slt, factor, builder.index(factorLimit),
            withinRowReason);
  require(access, Predicate::sgt, row, builder.index(-factorLimit),
          withinRowReason);
}

Value Delinearizer::buildView(Operation *access, const Layout &layout) {
  FormBuilder builder(access->getLoc(), access);
  Value flat = memrefOf(access).get();
  Value offset = buildSum(builder, layout.offset);
  SmallVector<Value> strides = llvm::map_to_vector(
      layout.strides, [&](const Product &p) { return p.build(builder); });
  Value length = builder.sub(builder.extent(flat, 0), offset);
  SmallVector<Value> sizes{
      builder.createOrFold<arith::CeilDivSIOp>(length, strides.front())};
  for (unsigned dim : llvm::seq<unsigned>(1, strides.size()))
    sizes.push_back(extentOf(builder, layout, dim));
  if (!cast<MemRefType>(flat.getType()).getLayout().isIdentity()) {
    auto parts = memref::ExtractStridedMetadataOp::create(builder, flat);
    Value step = builder.index(parts.getConstifiedMixedStrides().front());
    offset = builder.add(builder.mul(offset, step), parts.getOffset());
    for (Value &stride : strides)
      stride = builder.mul(stride, step);
  }
  return invariants.hoist(memref::ReinterpretCastOp::create(
      builder, flat, getAsOpFoldResult(offset), getAsOpFoldResult(sizes),
      getAsOpFoldResult(strides)));
}

void Delinearizer::run(ArrayRef<Operation *> accesses) {
  // The first round finds the strides, so that the second knows them again
  // where they are added, as in (i * n + j) + n.
  SmallVector<Value> atoms;
  SmallVector<Polynomial> polynomials;
  for (bool isFirstRound : {true, false}) {
    for (Operation *access : accesses) {
      std::optional<Polynomial> polynomial =
          multiplyOut(subscriptsOf(access).front(), atoms, terms, invariants);
      if (!polynomial)
        return;
      for (const Summand &summand : polynomial->sum)
        if (summand.variable)
          llvm::append_range(atoms, summand.scale.factors);
      if (!isFirstRound)
        polynomials.push_back(*polynomial);
    }
  }
  SmallVector<Sum> sums = llvm::map_to_vector(
      polynomials, [](const Polynomial &polynomial) { return polynomial.sum; });
  std::optional<Layout> layout = layoutOf(sums);
  if (!layout)
    return;
  bool hasRunTimeStrides = layout->strides.size() > 1;
  if (hasRunTimeStrides)
    checkColumns(sums, accesses.front());
  addConstantStrides(*layout, sums, accesses);
  if (layout->strides.size() == 1)
    return;

  Value view = buildView(accesses.front(), *layout);
  for (auto [access, polynomial] : llvm::zip_equal(accesses, polynomials)) {
    FormBuilder builder(access->getLoc(), access);
    SmallVector<Value> subscripts = split(builder, polynomial.sum, *layout);
    requireWithinRows(access, subscripts, *layout);
    for (const Polynomial::Extended &extended : polynomial.extended)
      requireNoWrap(access, extended);
    if (hasRunTimeStrides)
      requireSmallFactors(access, subscripts.front(), *layout);
    redirect(access, view, subscripts);
  }
}

void raising::delinearize(NormalForm &form, Terms &terms,
                          Invariants &invariants) {
  llvm::MapVector<Value, SmallVector<Operation *>> flatArrays;
  for (Operation *access : form.accesses())
    if (subscriptsOf(access).size() == 1 &&
        !form.isLocal(memrefOf(access).get()))
      flatArrays[memrefOf(access).get()].push_back(access);
  if (flatArrays.empty())
    return;
  Delinearizer delinearizer(form, terms, invariants);
  for (const auto &[memref, accesses] : flatArrays)
    delinearizer.run(accesses);
}
