//===- Footprint.cpp - Strides and footprints of accesses -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/Footprint.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The most buffers that a program rotates through, as in `u[t % 2]`.
constexpr int64_t rotatedBuffers = 4;

SmallVector<isl::aff> poly::getSubscripts(const Access &access) {
  return getRows(findMostGeneral(getPieces(access.function)).function);
}

bool poly::dependsOn(const Statement &statement, Value value, unsigned dim) {
  Block *body = statement.op.getBody();
  llvm::SmallSetVector<Value, 16> tree;
  tree.insert(value);
  for (unsigned next = 0; next < tree.size(); ++next) {
    if (tree[next] == body->getArgument(dim))
      return true;
    Operation *op = tree[next].getDefiningOp();
    if (!op || op->getBlock() != body)
      continue;
    tree.insert(op->operand_begin(), op->operand_end());
    for (const Access &read : statement.reads())
      if (read.op == op && read.involves(dim))
        return true;
  }
  return false;
}

static int64_t computeStride(const Access &access, unsigned dim) {
  for (Value subscript : access.op.getIndirect())
    if (dependsOn(*access.statement, subscript, dim))
      return farStride;
  SmallVector<int64_t> strides(access.array->rank, ShapedType::kDynamic);
  if (!access.array->isLocal())
    strides = access.array->memref.getType().getStridesAndOffset().first;
  int64_t total = 0;
  for (auto [position, row] : llvm::enumerate(getSubscripts(access))) {
    if (!involves(row, dim))
      continue;
    int64_t stride = strides[position];
    if (ShapedType::isDynamic(stride))
      stride = position + 1 == strides.size() ? 1 : farStride;
    int64_t factor = getCoefficient(row, isl::dim::in, dim);
    if (factor == 0 || std::abs(factor) >= farStride ||
        std::abs(stride) >= farStride)
      return farStride;
    total += factor * stride;
  }
  return total;
}

int64_t poly::getStride(const Access &access, unsigned dim) {
  if (!access.knownStrides.contains(dim))
    access.knownStrides[dim] = computeStride(access, dim);
  return access.knownStrides[dim];
}

bool poly::repeatsAlong(const Access &access, unsigned dim) {
  const isl::set &domain = access.statement->domain;
  return getStride(access, dim) == 0 ||
         (!access.isIndirect() &&
          llvm::all_of(getSubscripts(access), [&](const isl::aff &row) {
            return !involves(row, dim) ||
                   (hasFloor(row) &&
                    computeMinimum(domain, row).value_or(-1) >= 0 &&
                    computeMaximum(domain, row).value_or(INT64_MAX) <
                        rotatedBuffers);
          }));
}

double poly::estimateFootprint(const StatementPiece &piece,
                               const Access &access, ArrayRef<unsigned> fixed) {
  SmallVector<unsigned> moving;
  double instances = 1;
  for (unsigned dim : llvm::concat<const unsigned>(
           piece.getUnscheduledDims(), piece.getFullyUnrolledDims())) {
    if (llvm::is_contained(fixed, dim) || repeatsAlong(access, dim))
      continue;
    moving.push_back(dim);
    instances *= double(piece.getExtent(dim).size);
  }
  double box = 1;
  for (const isl::aff &row : getSubscripts(access)) {
    double range = 1;
    for (unsigned dim : moving)
      if (involves(row, dim))
        range +=
            double(piece.getExtent(dim).size - 1) *
            std::max(1.0,
                     std::abs(double(getCoefficient(row, isl::dim::in, dim))));
    box *= range;
  }
  return (access.isIndirect() ? instances : std::min(box, instances)) *
         double(getByteSize(*access.array));
}

llvm::MapVector<const Array *, double>
poly::estimateFootprints(const DependenceGraph &graph,
                         const ScheduleDimension &axis) {
  llvm::MapVector<const Array *, double> footprints;
  for (auto [position, piece] : llvm::enumerate(graph.pieces)) {
    SmallVector<unsigned, 1> fixed;
    if (!axis.empty())
      if (std::optional<unsigned> dim = getInnermostDim(axis[position]))
        fixed.push_back(*dim);
    for (const Access &access : piece.statement->accesses) {
      double &bytes = footprints[access.array];
      bytes = std::max(bytes, estimateFootprint(piece, access, fixed));
    }
  }
  return footprints;
}

SweptData poly::estimateSweptData(const DependenceGraph &graph,
                                  const ScheduleDimension &sweep) {
  double one = 0, all = 0;
  auto whole = estimateFootprints(graph);
  for (auto [array, bytes] : estimateFootprints(graph, sweep)) {
    if (array->isLocal() && whole[array] > 2 * bytes)
      continue;
    one += bytes;
    all += whole[array];
  }
  one = std::max(one, 1.0);
  return {one, all > 0 && all <= 2 * one};
}

double poly::estimateSliceBytes(const DependenceGraph &graph,
                                const ScheduleDimension &axis) {
  double slice = 0;
  auto whole = estimateFootprints(graph);
  for (auto [array, bytes] : estimateFootprints(graph, axis))
    slice += bytes < whole[array] ? bytes : 0;
  return std::max(slice, 1.0);
}

double poly::estimateTotalFootprint(const DependenceGraph &graph,
                                    const ScheduleDimension &axis) {
  return llvm::sum_of(llvm::make_second_range(estimateFootprints(graph, axis)),
                      0.0);
}
