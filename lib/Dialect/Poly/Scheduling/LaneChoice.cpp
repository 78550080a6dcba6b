//===- LaneChoice.cpp - Choose the loop to vectorise ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Vectorises the loop with the lowest estimated cost per instance, which mostly
// depends on the cost of loading each operand into a vector.
//
//===----------------------------------------------------------------------===//

#include "TileChooser.h"

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The costs of a library call, a vector `exp`, and a division or square root,
/// relative to a simple op.
constexpr double callCost = 64;
constexpr double expCost = 40;
constexpr double divisionCost = 4;
/// The cost of a vector that is transposed in registers, in loads.
constexpr double transposeCost = 4;

static bool becomesCall(Operation &op) {
  if (isa<math::FmaOp, math::SqrtOp, math::AbsFOp, math::AbsIOp, math::CeilOp,
          math::FloorOp, math::TruncOp, math::RoundEvenOp, math::CopySignOp,
          math::CtPopOp, math::CountLeadingZerosOp, math::CountTrailingZerosOp>(
          op))
    return false;
  return isa<math::MathDialect>(op.getDialect()) || isa<arith::RemFOp>(op);
}

static double estimateCost(Operation &op, const Machine &machine) {
  if (isa<math::ExpOp>(op) && machine.hasVectorExp)
    return expCost;
  if (becomesCall(op))
    return callCost;
  return isa<arith::DivFOp, math::SqrtOp>(op) ? divisionCost : 1;
}

/// The widest type sets the width. If at most an eighth of the ops use it, the
/// width is doubled, and those ops take two registers.
int64_t poly::computeVectorWidth(const Subproblem &graph,
                                 const Machine &machine) {
  SmallVector<int64_t> sizes;
  for (const StatementPiece &piece : graph.pieces) {
    for (Operation &op : *piece.statement->op.getBody()) {
      auto access = dyn_cast<AccessOpInterface>(op);
      SmallVector<Type> types;
      if (access)
        types.push_back(access.getValue().getType());
      else
        llvm::append_range(types, llvm::concat<Type>(op.getOperandTypes(),
                                                     op.getResultTypes()));
      int64_t size = 1;
      for (Type type : types) {
        if (!type.isIntOrIndexOrFloat() || getByteSize(type, &op) > 8)
          return 0;
        if (access || !type.isIndex())
          size = std::max(size, getByteSize(type, &op));
      }
      sizes.push_back(size);
    }
  }
  int64_t widest = *llvm::max_element(sizes);
  bool areFew = 8 * size_t(llvm::count(sizes, widest)) <= sizes.size();
  return machine.vectorBytes / widest * (areFew ? 2 : 1);
}

TileChooser::TileChooser(const Subproblem &graph, const Nest &nest,
                         const Machine &machine, bool force)
    : graph(graph), nest(nest), machine(machine), force(force),
      width(computeVectorWidth(graph, machine)) {
  for (const StatementPiece &piece : graph.pieces)
    for (Operation &op : *piece.statement->op.getBody())
      if (!isa<AccessOpInterface, arith::NegFOp>(op) &&
          !op.hasTrait<OpTrait::ConstantLike>())
        ops += double(piece.getFullUnrollFactor()) * estimateCost(op, machine);
  // A body that only loads and stores still counts towards the code size.
  for (const StatementPiece &piece : graph.pieces)
    ops = std::max(ops, double(piece.getFullUnrollFactor()));
  for (const Reference &reference : nest.references)
    isCopyable.push_back(
        !reference.access->isWrite() && reference.access->isExact() &&
        isReadOnly(graph, graph.pieces[reference.piece], *reference.access));
  tile.unrollFactors.assign(nest.loops.size(), 1);
}

/// Returns the fraction of active iterations when `loop` is tiled by `size`.
double TileChooser::estimateOccupancy(unsigned loop, int64_t size) const {
  Extent extent = nest.loops[loop].extent;
  if (!extent.isBound)
    return getExtent(loop) /
           std::max(getExtent(loop) + (size - 1) / 2.0, 1.0 * size);
  return getExtent(loop) / double(llvm::alignTo(extent.size, size));
}

double TileChooser::estimateCarriedTripCount() const {
  double trips = 1;
  for (unsigned loop : nest.carryingLoops)
    trips *= getExtent(loop);
  return trips;
}

bool TileChooser::canVectorize(unsigned loop) const {
  if (nest.loops[loop].direction != DependenceDirection::Reduction)
    return nest.isParallel(loop) || (loop + 1 == nest.loops.size() &&
                                     isLegalToVectorize(graph, nest, width));
  // Each lane keeps a partial result, so all lanes must update one element.
  return llvm::all_of(nest.references, [&](const Reference &reference) {
    const Access &access = *reference.access;
    if (!access.isWrite() || !nest.carriers.contains(access.array))
      return true;
    return reference.strides[loop] == 0 &&
           access.function.isa_multi_aff().is_true() &&
           llvm::none_of(getSubscripts(access), hasFloor);
  });
}

/// How many uses one load of `reference` can serve, in a register or a copy.
double TileChooser::estimateReuse(const Reference &reference,
                                  unsigned lanes) const {
  double uses = 1;
  if (nest.isParallel(lanes) && estimateCarriedTripCount() > 1 &&
      nest.isInvariantInCarryingLoops(reference) && reference.access->isExact())
    return estimateCarriedTripCount();
  if (isCopyable[&reference - nest.references.data()] && nest.isParallel(lanes))
    for (unsigned loop : nest.parallelLoops)
      if (reference.strides[loop] == 0)
        uses *= getExtent(loop);
  return uses;
}

std::optional<unsigned>
TileChooser::findContiguousLoop(const Reference &reference) const {
  SmallVector<unsigned> carrying = nest.carryingLoops;
  for (auto [loop, stride] : llvm::enumerate(reference.strides))
    if (std::abs(stride) == 1 && reference.access->isExact() &&
        getExtent(loop) >= std::min<int64_t>(width, 8) &&
        (nest.isParallel(loop) || loop == carrying.back()))
      return loop;
  return std::nullopt;
}

/// Returns true if the elements between the lanes of `reference` are accessed
/// too, when the loop `lanes` is vectorised.
static bool isInterleaved(const Reference &reference, unsigned lanes) {
  int64_t stride = reference.strides[lanes];
  return reference.fillsGaps && stride > 1 && stride <= channelLimit;
}

double TileChooser::estimateVectorCost(const Reference &reference,
                                       unsigned lanes) const {
  int64_t stride = reference.strides[lanes];
  if (stride == 0)
    return reference.access->isWrite() ? 2.0 * width / getExtent(lanes) : 0.5;
  double reuse = estimateReuse(reference, lanes);
  bool scattersBytes =
      reference.access->isWrite() && getByteSize(*reference.access->array) < 4;
  double once = (scattersBytes                    ? 3
                 : reference.access->isIndirect() ? 2.5
                                                  : 1.5) *
                width;
  if (std::abs(stride) == 1)
    once = 1;
  else if (isInterleaved(reference, lanes))
    once = std::min(1.5 * stride, transposeCost);
  else if (stride > 0 && stride <= 4 && !reference.access->isWrite())
    once = 1.5 * stride;
  else if (findContiguousLoop(reference) && reuse < rowLimit)
    once = transposeCost;
  if (reuse < 2)
    return once;
  return estimateCarriedTripCount() > 1 &&
                 nest.isInvariantInCarryingLoops(reference)
             ? 1.5 * width * (once > 1) / std::min(reuse, 256.0)
             : std::min(once, 1 + 2 * once / reuse);
}

static bool sumsByteDistances(const Statement &statement) {
  auto isByte = [](Value operand) {
    auto wide = operand.getDefiningOp<arith::ExtUIOp>();
    return wide && wide.getIn().getType().isInteger(8);
  };
  auto sum = statement.write().op.getValue().getDefiningOp<arith::AddIOp>();
  return sum && sum.getType().isInteger(32) &&
         llvm::any_of(sum.getOperands(), [&](Value term) {
           auto distance = term.getDefiningOp<math::AbsIOp>();
           auto difference =
               distance ? distance.getOperand().getDefiningOp<arith::SubIOp>()
                        : nullptr;
           return difference && llvm::all_of(difference.getOperands(), isByte);
         });
}

/// Vectorises a reduction loop for the instructions that add adjacent lanes:
/// dot products of narrow integers, and unmasked sums of absolute byte
/// differences. Returns false if neither applies.
bool TileChooser::chooseDotProduct() {
  const Statement &statement = *graph.pieces.front().statement;
  bool isProduct = sumsNarrowProducts(statement);
  if (graph.pieces.size() != 1 || (!isProduct && !sumsByteDistances(statement)))
    return false;
  for (unsigned loop : llvm::reverse(nest.carryingLoops)) {
    Extent extent = nest.loops[loop].extent;
    int64_t lanes = isProduct ? machine.vectorBytes / 2
                              : std::gcd(extent.size, machine.vectorBytes);
    if (nest.loops[loop].direction == DependenceDirection::Reduction &&
        canVectorize(loop) &&
        (isProduct ? force || estimateOccupancy(loop, 2 * width) > 0.7
                   : extent.isBound && lanes >= 16) &&
        llvm::all_of(nest.references, [&](const Reference &reference) {
          return reference.strides[loop] == 1 ||
                 nest.isInvariantInCarryingLoops(reference);
        })) {
      tile.vector = loop;
      tile.width = lanes;
      return true;
    }
  }
  return false;
}

int64_t TileChooser::findStatedExtent(unsigned loop, LoopKind kind) const {
  for (const StatedLanes &lanes : graph.statedLanes)
    for (const StatementPiece &piece : graph.pieces)
      if (lanes.kind == kind && lanes.statement == piece.statement->name &&
          lanes.dim == piece.getUnscheduledDims()[loop])
        return lanes.extent;
  return 0;
}

void TileChooser::chooseVector() {
  for (unsigned loop : llvm::seq<unsigned>(nest.loops.size())) {
    if (int64_t stated = findStatedExtent(loop, LoopKind::Vector);
        stated && canVectorize(loop)) {
      tile.vector = loop;
      tile.width = stated;
      return;
    }
  }
  if (width < 2 ||
      (graph.leavesVectorizationToLLVM && nest.carryingLoops.empty()) ||
      chooseDotProduct())
    return;
  double best = force ? HUGE_VAL : ops;
  for (const Reference &reference : nest.references)
    best += reference.elements;
  for (unsigned loop : llvm::seq<unsigned>(nest.loops.size())) {
    if (!canVectorize(loop))
      continue;
    int64_t lanes = width;
    if (nest.loops[loop].extent.isBound)
      lanes = std::min<int64_t>(width, llvm::PowerOf2Ceil(getExtent(loop)));
    double cost = ops;
    for (const Reference &reference : nest.references)
      cost += reference.elements * estimateVectorCost(reference, loop);
    cost /= lanes * estimateOccupancy(loop, lanes);
    if (lanes >= 2 && cost <= best) {
      best = cost;
      tile.vector = loop;
      tile.width = lanes;
    }
  }
}

void TileChooser::chooseTransposed() {
  llvm::SmallPtrSet<const Array *, 4> arrays;
  for (const Reference &reference : nest.references) {
    if (std::abs(reference.strides[*tile.vector]) <= 4 ||
        isInterleaved(reference, *tile.vector) ||
        estimateReuse(reference, *tile.vector) >= rowLimit)
      continue;
    if (std::optional<unsigned> loop = findContiguousLoop(reference)) {
      tile.transposed = loop;
      arrays.insert(reference.access->array);
    }
  }
  if (!tile.transposed)
    return;
  // Transposing takes `tile.width` registers for each array.
  while (tile.width > 8 &&
         (int64_t(arrays.size() + 1) * tile.width > machine.vectorRegisters ||
          getExtent(*tile.transposed) < tile.width ||
          ops * tile.width > codeBudget))
    tile.width /= 2;
  tile.unrollFactors[*tile.transposed] = tile.width;
}

void TileChooser::chooseHolding() {
  if (tile.transposed || !nest.carryingLoops.empty())
    return;
  for (const Reference &reference : nest.references)
    if (std::abs(reference.strides[*tile.vector]) > 4 &&
        estimateReuse(reference, *tile.vector) >= rowLimit)
      for (unsigned loop : nest.parallelLoops)
        if (reference.strides[loop] == 0 && getExtent(loop) > 1)
          tile.holding = loop;
}

int64_t TileChooser::chooseWavefrontWidth(unsigned steps) const {
  int64_t lanes = std::min<int64_t>(width, 16);
  bool transposes =
      llvm::all_of(nest.references, [&](const Reference &reference) {
        const Access &access = *reference.access;
        if (!access.isExact() || std::abs(reference.strides[steps]) > 1)
          return !nest.carriers.contains(access.array) && !access.isWrite();
        // Overlapping vectors would have to pass their values through memory.
        return !access.isWrite() || (!reference.fillsGaps &&
                                     !llvm::is_contained(reference.strides, 0));
      });

  if (!transposes || lanes < 4 ||
      (!force &&
       (ops * lanes > 2 * codeBudget || getExtent(steps) < 12 * lanes)))
    return 0;
  return lanes;
}

int64_t poly::chooseWavefrontWidth(const Subproblem &graph, const Nest &nest,
                                   unsigned steps, const Machine &machine,
                                   bool force) {
  return TileChooser(graph, nest, machine, force).chooseWavefrontWidth(steps);
}
