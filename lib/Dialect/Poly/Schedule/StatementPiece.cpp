//===- StatementPiece.cpp - The shape of a set of instances ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/DependenceGraph.h"

#include <numeric>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Estimates of run-time sizes: of an array dimension, indexed by the array's
/// rank, and of a filter's window.
constexpr std::array<int64_t, 5> usualSides = {1000, 1000, 1000, 160, 48};
constexpr int64_t usualWindow = 5;

/// The largest trip counts that are fully unrolled, and the most resulting ops.
constexpr int64_t windowLimit = 11;
constexpr int64_t pixelLimit = 4;
constexpr int64_t unrolledOpsLimit = 256;

namespace {
/// The linear span of some affine functions, in row echelon form.
class RowSpan {
public:
  /// Adds `row`, and returns true if the span grew. Ignores a function with a
  /// floor division, which determines no iterator.
  bool add(const isl::aff &row) {
    if (hasFloor(row))
      return false;
    SmallVector<int64_t> vector;
    for (unsigned dim :
         llvm::seq(getSizeOrThrow(isl_aff_dim(row.get(), isl_dim_in))))
      vector.push_back(getCoefficient(row, isl::dim::in, dim));
    for (const auto &[pivot, known] : basis) {
      int64_t factor = vector[pivot], divisor = 0;
      for (auto [entry, other] : llvm::zip_equal(vector, known)) {
        int64_t scaled = 0, removed = 0;
        if (llvm::MulOverflow(entry, known[pivot], scaled) ||
            llvm::MulOverflow(other, factor, removed) ||
            llvm::SubOverflow(scaled, removed, entry))
          throw IslFailure{"a coefficient does not fit in 64 bits"};
        divisor = std::gcd(divisor, entry);
      }
      for (int64_t &entry : vector)
        entry /= std::max<int64_t>(divisor, 1);
    }
    auto *pivot = llvm::find_if(vector, [](int64_t entry) { return entry; });
    if (pivot == vector.end())
      return false;
    basis.push_back({pivot - vector.begin(), vector});
    return true;
  }

private:
  SmallVector<std::pair<unsigned, SmallVector<int64_t>>> basis;
};
} // namespace

static RowSpan computeScheduledSpan(const StatementPiece &piece) {
  RowSpan span;
  for (const isl::aff &row : piece.rows)
    span.add(row);
  isl::basic_set hull = isl::manage(isl_basic_set_remove_divs(
      isl_set_plain_unshifted_simple_hull(piece.domain.copy())));
  for (const Constraint &constraint : getConstraints(hull))
    if (constraint.isEquality)
      span.add(constraint.expression);
  return span;
}

/// How many of `dims`, from the last, are a whole short reduction, such as a
/// filter's window, or the few channels of a pixel.
static unsigned countShortDims(const StatementPiece &piece,
                               ArrayRef<unsigned> dims) {
  auto movesWrite = [&](unsigned dim) {
    return piece.statement->write().involves(dim);
  };
  const isl::set &all = piece.statement->domain;
  int64_t copies = 1;
  unsigned count = 0;
  for (; count + 1 < dims.size(); ++count) {
    unsigned dim = dims[dims.size() - count - 1];
    std::optional<int64_t> least = computeMinimum(all, piece.getIterator(dim));
    std::optional<int64_t> most = computeMaximum(all, piece.getIterator(dim));
    bool isInLongLoop =
        count == 0 && piece.getExtent(dims[dims.size() - 2]).size >= 32;
    int64_t limit = !movesWrite(dim) ? windowLimit
                    : isInLongLoop   ? channelLimit
                                     : pixelLimit;
    if (!least || !most || *most - *least >= limit ||
        (copies *= *most - *least + 1) *
                int64_t(piece.statement->op.getBody()->getOperations().size()) >
            unrolledOpsLimit)
      break;
  }
  return count && movesWrite(dims[dims.size() - count - 1]) ? count : 0;
}

isl::aff StatementPiece::getIterator(unsigned dim) const {
  return variable(domain.get_space(), dim);
}

isl::aff StatementPiece::getSourceRow(unsigned level) const {
  return origin ? origin->run->time.at(int(level)) : getIterator(level);
}

isl::multi_aff StatementPiece::getPrefixSchedule() const {
  return buildTuple(domain.get_space(), rows);
}

ArrayRef<unsigned> StatementPiece::getUnscheduledDims() const {
  if (!cache->freeDims) {
    RowSpan span = computeScheduledSpan(*this);
    SmallVector<unsigned> dims;
    for (unsigned dim : llvm::seq(getDimCount(domain)))
      if (span.add(getIterator(dim)))
        dims.push_back(dim);
    cache->freeDims = dims;
    cache->shortDimCount = origin ? countShortDims(*this, dims) : 0;
  }
  return ArrayRef(*cache->freeDims).drop_back(cache->shortDimCount);
}

ArrayRef<unsigned> StatementPiece::getFullyUnrolledDims() const {
  size_t loops = getUnscheduledDims().size();
  return ArrayRef(*cache->freeDims).drop_front(loops);
}

int64_t StatementPiece::getFullUnrollFactor() const {
  int64_t copies = 1;
  for (unsigned dim : getFullyUnrolledDims())
    copies *= getExtent(dim).size;
  return copies;
}

bool StatementPiece::isUnscheduled(const isl::aff &row) const {
  return computeScheduledSpan(*this).add(row);
}

isl::map StatementPiece::computeValues(const isl::aff &row) const {
  SmallVector<isl::aff> all = rows;
  all.push_back(row);
  return isl::map::from_range(
             withoutFloors(
                 domain.apply(buildTuple(domain.get_space(), all).as_map())))
      .move_dims(isl::dim::in, 0, isl::dim::out, 0, rows.size());
}

/// Returns true if `dim` has an upper bound that involves no other iterator.
static bool hasOwnBound(const Statement &statement, unsigned dim) {
  unsigned rank = getDimCount(statement.domain);
  return llvm::any_of(
      getConstraints(computeConvexHull(statement.domain)),
      [&](const Constraint &bound) {
        return getCoefficient(bound.expression, isl::dim::in, dim) < 0 &&
               !involves(bound.expression, 0, dim) &&
               !involves(bound.expression, dim + 1, rank - dim - 1);
      });
}

/// Returns true if `dim` only offsets another iterator, as `r` in `in[y + r]`.
static bool isWindow(const Statement &statement, unsigned dim) {
  if (statement.write().involves(dim))
    return false;
  for (const Access &read : statement.reads())
    for (const Piece &subset : getPieces(read.function))
      for (const isl::aff &row : getRows(subset.function))
        if (involves(row, dim) && involves(row, 0, dim))
          return hasOwnBound(statement, dim);
  return false;
}

static int64_t estimateExtent(const Statement &statement, unsigned dim) {
  if (isWindow(statement, dim))
    return usualWindow;
  size_t rank = 0, localRank = 0;
  for (const Access &access : statement.accesses) {
    if (!access.involves(dim))
      continue;
    if (access.array->isLocal())
      localRank = std::max<size_t>(localRank, access.array->rank);
    else
      rank = std::max<size_t>(
          rank, llvm::count_if(access.array->memref.getType().getShape(),
                               ShapedType::isDynamic));
  }
  rank = rank ? rank : localRank;
  return usualSides[std::min(rank, usualSides.size() - 1)];
}

Extent StatementPiece::getExtent(unsigned dim) const {
  if (auto known = cache->extents.find(dim); known != cache->extents.end())
    return known->second;

  Extent extent{estimateExtent(*statement, dim), false};
  if (std::optional<Window> window =
          computeWindow(computeValues(getIterator(dim))))

    // A wide tile says little about a loop of unknown length.
    if (window->size <= 4 * extent.size ||
        computeMaximum(domain, getIterator(dim)))
      extent = {window->size, true};
  return cache->extents[dim] = extent;
}

double StatementPiece::estimateInstanceCount() const {
  double product = 1;
  for (unsigned dim : getUnscheduledDims())
    product *= double(getExtent(dim).size);
  return product;
}

void StatementPiece::invalidateCache() { cache = std::make_shared<Cache>(); }

isl::aff poly::computeOrigin(const StatementPiece &piece, const isl::aff &row) {
  unsigned depth = piece.rows.size();
  isl::map relation = piece.computeValues(row);
  if (std::optional<Window> window = computeWindow(relation);
      window && !hasFloor(window->origin))
    return window->origin;
  isl::basic_set values = computeConvexHull(relation.wrap().flatten());
  isl::aff origin;
  for (auto [expression, isEquality] : getConstraints(values))
    if (getCoefficient(expression, isl::dim::in, depth) == 1 &&
        (origin.is_null() || involves(expression, 0, depth)))
      origin = isl::manage(isl_aff_drop_dims(expression.release(), isl_dim_in,
                                             depth, 1))
                   .neg();
  return origin.is_null()
             ? constant(piece.getPrefixSchedule().get_space().range(), 0)
             : origin;
}

std::optional<unsigned> poly::findSoleDim(const StatementPiece &piece,
                                          const isl::aff &row) {
  SmallVector<unsigned> used =
      llvm::filter_to_vector(piece.getUnscheduledDims(),
                             [&](unsigned dim) { return involves(row, dim); });
  if (used.size() != 1 ||
      std::abs(getCoefficient(row, isl::dim::in, used.front())) != 1)
    return std::nullopt;
  return used.front();
}

std::optional<unsigned> poly::getInnermostDim(const isl::aff &row) {
  unsigned rank = getSizeOrThrow(isl_aff_dim(row.get(), isl_dim_in));
  for (unsigned dim : llvm::reverse(llvm::seq(rank)))
    if (involves(row, dim))
      return dim;
  return std::nullopt;
}
