//===- CollapsePlan.cpp - Which loops to collapse -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Collapsing keeps the order of the instances, so it is always legal. It pays
// for an innermost pair with short or unknown rows whose accesses all become
// consecutive. An array has one shape in a region, so it is flattened only if
// all its accesses are in pairs that are collapsed.
//
//===----------------------------------------------------------------------===//

#include "CollapsePlan.h"

#include "polymlir/Isl/Spaces.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Longer rows fill their vectors well enough.
constexpr int64_t shortRow = 32;
/// Rows for which it pays to recover the counters.
constexpr int64_t veryShortRow = 4;

isl::aff poly::onSpace(const isl::aff &row, const isl::space &space) {
  return checked(row.insert_domain(space).as_aff());
}

/// The function of the parameters that `bound` is wherever it is defined.
static std::optional<isl::aff> singlePiece(const isl::pw_aff &bound) {
  SmallVector<Piece> pieces = getPieces(isl::pw_multi_aff(bound));
  if (pieces.size() != 1)
    return std::nullopt;
  isl::aff row = pieces.front().function.at(0);
  if (getDenominator(row) != 1 || hasFloor(row))
    return std::nullopt;
  return row;
}

static bool isRectangle(const isl::set &domain, const LoopPair &pair) {
  isl::space space = domain.get_space();
  isl::set box = domain.eliminate(isl::dim::set, pair.depth, 2);
  for (const auto &[dim, first, count] :
       {std::tuple(pair.depth, pair.firstRow, pair.rows),
        {pair.depth + 1, pair.firstColumn, pair.columns}}) {
    isl::aff offset = variable(space, dim).sub(onSpace(first, space));
    box = box.intersect(offset.ge_set(constant(space, 0)))
              .intersect(offset.lt_set(onSpace(count, space)));
  }
  return holds(box.is_equal(domain));
}

/// Whether the loops around the run are its statement's own dimensions.
static bool isUntransformed(const ScheduleLeaf &run) {
  const isl::set &domain = run.statement->domain;
  return getDimCount(run.time) == getDimCount(domain) &&
         llvm::all_of(llvm::enumerate(getRows(run.time)),
                      [&](auto row) {
                        return holds(isl_aff_plain_is_equal(
                            row.value().get(),
                            variable(domain.get_space(), row.index()).get()));
                      }) &&
         holds(domain.is_subset(run.domain));
}

static std::optional<LoopPair> matchPair(const ScheduleNode &loop,
                                         unsigned depth, bool force) {
  if (loop.children.size() != 1 || loop.kind != LoopKind::Serial)
    return std::nullopt;
  const ScheduleNode &inner = loop.children.front();
  if (inner.children.empty() || inner.kind != LoopKind::Serial ||
      !(force ||
        llvm::all_of(inner.children, std::mem_fn(&ScheduleNode::isLeaf))))
    return std::nullopt;
  LoopPair pair{&loop, depth, {}, {}, {}, {}, {}};
  for (const LeafWithLoops &placed : collectLeaves(inner.children)) {
    if (!isUntransformed(*placed.run))
      return std::nullopt;
    pair.statements.push_back(placed.run->statement);
  }
  if (pair.statements.empty())
    return std::nullopt;
  const isl::set &domain = pair.statements.front()->domain;
  for (auto [dim, first, count] :
       {std::tuple(depth, &pair.firstRow, &pair.rows),
        {depth + 1, &pair.firstColumn, &pair.columns}}) {
    std::optional<isl::aff> low = singlePiece(domain.dim_min(dim));
    std::optional<isl::aff> high = singlePiece(domain.dim_max(dim));
    if (!low || !high)
      return std::nullopt;
    *first = *low;
    *count = high->sub(*low).add_constant_si(1);
  }
  if (!llvm::all_of(pair.statements, [&](const Statement *statement) {
        return isRectangle(statement->domain, pair);
      }))
    return std::nullopt;
  return pair;
}

bool poly::usesPair(const Access &access, const LoopPair &pair) {
  return access.involves(pair.depth) || access.involves(pair.depth + 1);
}

/// The first of two dimensions that the access sweeps as A[i + c][j - first j].
static std::optional<unsigned> sweptDim(const Access &access,
                                        const LoopPair &pair) {
  SmallVector<Piece> pieces = getPieces(access.function);
  if (pieces.size() != 1 || access.isIndirect())
    return std::nullopt;
  SmallVector<isl::aff> rows = getRows(pieces.front().function);
  auto uses = [&](const isl::aff &row) { return involves(row, pair.depth, 2); };
  unsigned dim = llvm::find_if(rows, uses) - rows.begin();
  if (llvm::count_if(rows, uses) != 2)
    return std::nullopt;
  isl::space space = access.statement->domain.get_space();
  isl::aff firstRow = rows[dim]
                          .sub(variable(space, pair.depth))
                          .add(onSpace(pair.firstRow, space));
  isl::aff firstColumn = rows[dim + 1]
                             .sub(variable(space, pair.depth + 1))
                             .add(onSpace(pair.firstColumn, space));
  // The first row is multiplied by the row's length.
  if (asConstant(firstColumn) != 0 || uses(firstRow) ||
      !(asConstant(firstRow) || asConstant(pair.columns)))
    return std::nullopt;
  return dim;
}

/// Whether `value` was made from the shape of some memref.
static bool isExtent(Value value) {
  Operation *op = value.getDefiningOp();
  if (isa_and_present<memref::DimOp, arith::ConstantOp>(op) ||
      llvm::any_of(value.getUsers(),
                   llvm::IsaPred<memref::ReinterpretCastOp, memref::AllocOp>))
    return true;
  return isa_and_present<arith::MulIOp, arith::MaxSIOp>(op) &&
         llvm::all_of(op->getOperands(), isExtent);
}

/// Whether rows of `sweep.columns` elements can be expected to follow each
/// other in memory. What the type does not prove is checked at run time.
static bool isLikelyContiguous(const Scop &scop, const Array &array,
                               const Sweep &sweep, bool force) {
  if (array.isLocal())
    return true;
  if (llvm::any_of(scop.op.getModel().getOps<PreloadOp>(), [&](PreloadOp load) {
        return load.getMemref() == array.memref;
      }))
    return false;
  MemRefType type = array.memref.getType();
  SmallVector<int64_t> strides = type.getStridesAndOffset().first;
  int64_t length = type.getDimSize(sweep.dim + 1);
  if (std::optional<int64_t> columns = asConstant(sweep.columns)) {
    int64_t outer = strides[sweep.dim];
    int64_t inner = strides[sweep.dim + 1];
    if (ShapedType::isStatic(outer) && ShapedType::isStatic(inner))
      return inner != 0 && outer % *columns == 0 && outer / *columns == inner;
    if (ShapedType::isStatic(length))
      return length == *columns && (force || type.getLayout().isIdentity());
    return force;
  }
  if (force)
    return true;
  if (getConstant(sweep.columns) != 0 ||
      !(type.getLayout().isIdentity() ||
        array.memref.getDefiningOp<memref::ReinterpretCastOp>()))
    return false;
  // A view's stride may be a leading dimension, and more than the row's length.
  auto view = array.memref.getDefiningOp<memref::ReinterpretCastOp>();
  return llvm::all_of(llvm::enumerate(scop.parameters), [&](auto parameter) {
    Value value = ParamOp(parameter.value()).getValue();
    if (getCoefficient(sweep.columns, isl::dim::param, parameter.index()) == 0)
      return true;
    return isExtent(value) && (!view || value.getDefiningOp<arith::MulIOp>() ||
                               llvm::is_contained(view.getSizes(), value));
  });
}

static void findSweeps(const Scop &scop, CollapsePlan &plan, bool force) {
  DenseMap<const Statement *, const LoopPair *> pairOf;
  for (const LoopPair &pair : plan.pairs)
    for (const Statement *statement : pair.statements)
      pairOf[statement] = &pair;
  plan.sweeps.clear();
  DenseSet<const Array *> spoiled;
  for (const Statement &statement : scop.statements) {
    const LoopPair *pair = pairOf.lookup(&statement);
    for (const Access &access : statement.accesses) {
      std::optional<unsigned> dim =
          pair ? sweptDim(access, *pair) : std::nullopt;
      if (!dim) {
        spoiled.insert(access.array);
        continue;
      }
      const Sweep &sweep =
          plan.sweeps.insert({access.array, {*dim, pair->columns}})
              .first->second;
      if (sweep.dim != *dim ||
          asConstant(sweep.columns.sub(pair->columns)) != 0)
        spoiled.insert(access.array);
    }
  }
  plan.sweeps.remove_if([&](const auto &entry) {
    return spoiled.contains(entry.first) ||
           !isLikelyContiguous(scop, *entry.first, entry.second, force);
  });
}

/// With rows of unknown length, the subscripts that remain become indirect.
static bool canRecover(const Access &access, const LoopPair &pair) {
  return asConstant(pair.columns) ||
         (!access.array->isLocal() && getPieces(access.function).size() == 1 &&
          isUniverse(getPieces(access.function).front().domain));
}

static bool isWorthwhile(const LoopPair &pair, const CollapsePlan &plan,
                         bool force) {
  std::optional<int64_t> columns = asConstant(pair.columns);
  if (!force && columns > shortRow)
    return false;
  bool sweepsAny = false;
  for (const Statement *statement : pair.statements) {
    Block *body = statement->op.getBody();
    if (!force && !(columns && *columns <= veryShortRow) &&
        !(body->getArgument(pair.depth).use_empty() &&
          body->getArgument(pair.depth + 1).use_empty()))
      return false;
    for (const Access &access : statement->accesses) {
      if (!plan.sweeps.contains(access.array)) {
        if (usesPair(access, pair) && !(force && canRecover(access, pair)))
          return false;
        continue;
      }
      sweepsAny = true;
      // A dependence between rows would then be carried by the only loop.
      if (!force && llvm::any_of(pair.statements, [&](const Statement *other) {
            const Access &write = other->write();
            return write.array == access.array &&
                   !holds(withoutDomainName(write.relation)
                              .is_equal(withoutDomainName(access.relation)));
          }))
        return false;
    }
  }
  return force || sweepsAny;
}

/// Adds the innermost pairs below `nodes`, and says whether there are any.
static bool findPairs(ArrayRef<ScheduleNode> nodes, unsigned depth, bool force,
                      std::vector<LoopPair> &pairs) {
  bool found = false;
  for (const ScheduleNode &node : nodes) {
    if (findPairs(node.children, depth + 1, force, pairs)) {
      found = true;
    } else if (std::optional<LoopPair> pair = matchPair(node, depth, force)) {
      pairs.push_back(*pair);
      found = true;
    }
  }
  return found;
}

CollapsePlan poly::planCollapse(const Scop &scop, bool force) {
  CollapsePlan plan;
  findPairs(scop.schedule, 0, force, plan.pairs);
  while (true) {
    findSweeps(scop, plan, force);
    size_t before = plan.pairs.size();
    llvm::erase_if(plan.pairs, [&](const LoopPair &pair) {
      return !isWorthwhile(pair, plan, force);
    });
    if (plan.pairs.size() == before)
      return plan;
    plan.declined += before - plan.pairs.size();
  }
}
