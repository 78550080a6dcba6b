//===- Footprint.cpp - Bounds checks from the polyhedral model ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The accesses of a region are reduced to a condition on its parameters and on
// the sizes of its arrays:
//
//   for (i = 0; i < n; ++i)      =>   n <= 0 || (n < size(a) && n <= size(b))
//     b[i] = a[i + 1];
//
// An access under a condition on data counts as if it always ran.
//
//===----------------------------------------------------------------------===//

#include "Footprint.h"

#include "Views.h"
#include "polymlir/Dialect/Poly/IR/Scop.h"

#include "llvm/ADT/StringMap.h"

#include <memory>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// In isl operations, as for raising a region.
constexpr uint64_t footprintQuota = 2'000'000;

bool polymlir::isDelinearizedView(ScopOp scop, Value memref) {
  auto view = memref.getDefiningOp<memref::ReinterpretCastOp>();
  if (!view || view->getParentOp() != scop ||
      view.getSource().getType().getRank() != 1)
    return false;
  // A copy of one of the original's own views has its location.
  return !scop.getOriginal()
              .walk([&](memref::ReinterpretCastOp original) {
                return WalkResult(success(original.getLoc() != view.getLoc()));
              })
              .wasInterrupted();
}

namespace {

class FootprintBuilder {
public:
  FootprintBuilder(CheckBuilder &b, const Scop &scop, IRMapping &values)
      : b(b), scop(scop), values(values), fits(b.buildBool(true)) {}

  Value build() {
    buildPrologue();
    require(evaluate(scop.context));
    for (const Array &array : scop.arrays) {
      if (array.isLocal())
        continue;
      if (isDelinearizedView(scop.op, array.memref))
        checkFlatArray(array);
      else
        checkArray(array);
    }
    return fits;
  }

private:
  void require(Value condition) { fits = b.buildAnd(fits, condition); }

  /// Returns floor(`expression`) at the wide `point`, as a wide value.
  Value evaluate(const isl::aff &expression, ValueRange point) {
    Value sum = b.buildWide(getConstant(expression));
    auto addTerms = [&](isl::dim kind, function_ref<Value(unsigned)> getValue) {
      unsigned count = getSizeOrThrow(
          isl_aff_dim(expression.get(), static_cast<isl_dim_type>(kind)));
      for (unsigned position = 0; position < count; ++position)
        if (int64_t factor = getCoefficient(expression, kind, position))
          sum = b.add(sum, b.multiply(getValue(position), b.buildWide(factor)));
    };
    addTerms(isl::dim::param, [&](unsigned position) {
      Value parameter = parameters.lookup(
          isl_aff_get_dim_name(expression.get(), isl_dim_param, position));
      if (!parameter)
        throw IslFailure();
      return parameter;
    });
    addTerms(isl::dim::in, [&](unsigned position) { return point[position]; });
    addTerms(isl::dim::div, [&](unsigned position) {
      return evaluate(floorArgument(expression, position), point);
    });
    return b.createOrFold<arith::FloorDivSIOp>(
        sum, b.buildWide(getDenominator(expression)));
  }

  /// Returns whether `set` contains the wide `point`.
  Value evaluate(const isl::set &set, ValueRange point = {}) {
    Value isInAny = b.buildBool(false);
    for (const isl::basic_set &disjunct : computeDisjuncts(set)) {
      Value isInside = b.buildBool(true);
      for (const Constraint &constraint : getConstraints(disjunct))
        isInside = b.buildAnd(
            isInside,
            b.compare(constraint.isEquality ? Predicate::eq : Predicate::sge,
                      evaluate(constraint.expression, point), 0));
      isInAny = b.buildOr(isInAny, isInside);
    }
    return isInAny;
  }

  /// Loads only while `fits` is true, since the memref may be an invalid view.
  Value buildPreload(PreloadOp op) {
    Value runs = evaluate(checked(parseSet(scop.context.ctx(), op.getWhen())));
    Value memref = values.lookupOrDefault(op.getMemref());
    Value isInBounds = buildIsWithinSource(b, memref);
    SmallVector<Value> indices;
    for (auto [dim, index] : llvm::enumerate(op.getIndices())) {
      indices.push_back(values.lookupOrDefault(index));
      isInBounds =
          b.buildAnd(isInBounds, b.compare(Predicate::ult, indices.back(),
                                           b.buildSize(memref, dim)));
    }
    require(b.buildOr(b.buildNot(runs), isInBounds));
    return b.buildIf(b.buildAnd(runs, fits), op.getType(), [&]() -> Value {
      return memref::LoadOp::create(b, memref, indices);
    });
  }

  /// Computes the parameters and the views of the model.
  void buildPrologue() {
    for (Operation &op : scop.op.getModel().front()) {
      if (auto parameter = dyn_cast<ParamOp>(op)) {
        Value value = values.lookupOrDefault(parameter.getValue());
        require(b.compare(Predicate::ult,
                          b.add(value, b.buildIndex(parameterLimit)),
                          2 * parameterLimit));
        parameters[parameter.getName()] = b.widen(value);
      } else if (auto preload = dyn_cast<PreloadOp>(op)) {
        values.map(preload.getResult(), buildPreload(preload));
      } else if (!isa_and_present<PolyDialect>(op.getDialect())) {
        b.clone(op, values);
      }
    }
  }

  /// Returns the union of `project(access)` over the accesses to `array`, where
  /// null stands for the empty set.
  isl::set uniteAccesses(const Array &array,
                         function_ref<isl::set(const Access &)> project) {
    isl::set all;
    for (const Statement &statement : scop.statements)
      for (const Access &access : statement.accesses)
        if (access.array == &array)
          if (isl::set part = project(access); !part.is_null())
            all = checked(all.is_null() ? part : all.unite(part));
    return all.is_null() ? all : checked(all.coalesce());
  }

  void checkArray(const Array &array) {
    Value memref = values.lookupOrDefault(Value(array.memref));
    require(buildIsWithinSource(b, memref));
    isl::map violates(scop.context.ctx(),
                      "{ [index] -> [size] : index < 0 or index >= size }");
    for (unsigned dim = 0; dim < array.rank; ++dim) {
      // { [index] }
      isl::set indices = uniteAccesses(array, [&](const Access &access) {
        if (llvm::is_contained(access.op.getIndirectDims(), dim))
          return isl::set();
        return checked(projectOnto(access.relation.range(), dim + 1)
                           .project_out(isl::dim::set, 0, dim)
                           .reset_tuple_id());
      });
      if (indices.is_null())
        continue;
      // { [size] : some index is out of bounds }
      isl::set invalidSizes = checked(indices.apply(violates).coalesce());
      require(b.buildNot(
          evaluate(invalidSizes, b.widen(b.buildSize(memref, dim)))));
    }
  }

  /// The model assumes that subscripts stay within their rows. So the offsets
  /// of the lexicographic extremes bound those of all the other elements.
  void checkFlatArray(const Array &array) {
    isl::set elements = uniteAccesses(array, [](const Access &access) {
      return access.isIndirect() ? isl::set()
                                 : checked(access.relation.range());
    });
    if (elements.is_null())
      return;
    auto view = values.lookup(Value(array.memref))
                    .getDefiningOp<memref::ReinterpretCastOp>();
    StridedLayout layout = b.buildLayout(view);
    StridedLayout flat = b.buildLayout(view.getSource());
    auto [low, high] = b.buildOffsetRange(flat);
    Value isNotEmpty = b.buildNot(b.buildIsEmpty(flat));
    for (const isl::basic_set &disjunct : computeDisjuncts(elements)) {
      for (const isl::pw_multi_aff &extreme :
           {isl::set(disjunct).lexmin_pw_multi_aff(),
            isl::set(disjunct).lexmax_pw_multi_aff()}) {
        for (const Piece &piece : getPieces(extreme)) {
          SmallVector<Value> indices;
          for (const isl::aff &index : getRows(piece.function))
            indices.push_back(evaluate(index, {}));
          Value offset = b.buildOffset(layout, indices);
          Value isInBounds =
              b.buildAnd(b.compare(Predicate::sge, offset, low),
                         b.compare(Predicate::sle, offset, high));
          require(b.buildOr(b.buildNot(evaluate(piece.domain)),
                            b.buildAnd(isInBounds, isNotEmpty)));
        }
      }
    }
  }

  CheckBuilder &b;
  const Scop &scop;
  IRMapping &values;
  Value fits;
  /// The wide value of each parameter, by name.
  llvm::StringMap<Value> parameters;
};

} // namespace

Value polymlir::buildFootprintCheck(CheckBuilder &b, ScopOp op,
                                    IRMapping &values) {
  IslContext context;
  Value fits;
  auto isFinished = context.attempt(footprintQuota, [&] {
    FailureOr<std::unique_ptr<Scop>> scop = Scop::load(op, context.get());
    if (succeeded(scop))
      fits = FootprintBuilder(b, **scop, values).build();
  });
  return isFinished ? fits : nullptr;
}
