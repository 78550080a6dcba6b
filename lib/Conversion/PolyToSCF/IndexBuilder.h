//===- IndexBuilder.h - isl's expressions as arith ops ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_INDEXBUILDER_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_INDEXBUILDER_H

#include "ScheduleSpaceModel.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include <map>

namespace polymlir::poly {

/// An execution condition: the conjunction of `scalar` and the mask `lanes`. A
/// null value is true. Equal conditions are built from equal values.
struct Predicate {
  mlir::Value scalar, lanes;

  bool isAlways() const { return !scalar && !lanes; }
  bool isNever() const;
  bool operator==(const Predicate &) const = default;
};

/// The values from `lower` up to, but not including, `upper`. A null end is
/// unbounded.
struct Interval {
  mlir::Value lower, upper;
};

/// Builds index arithmetic and conditions, with CSE within each `Scope`.
/// Operands may be scalars or vectors.
class IndexBuilder {
public:
  IndexBuilder(mlir::OpBuilder &builder, mlir::Location loc)
      : builder(builder), loc(loc), scopes(1) {}

  /// Inserts into `block` during its lifetime, and then drops the values built
  /// there from the CSE cache.
  class Scope {
  public:
    Scope(IndexBuilder &owner, mlir::Block *block);
    ~Scope() { owner.scopes.pop_back(); }

  private:
    IndexBuilder &owner;
    mlir::OpBuilder::InsertionGuard guard;
  };

  template <typename Op, typename... Args>
  Op create(Args &&...args) {
    return Op::create(builder, loc, std::forward<Args>(args)...);
  }

  mlir::Value constant(mlir::TypedAttr value);
  mlir::Value index(int64_t value);
  mlir::Value truth(bool value);
  mlir::Value zero(mlir::Type type);
  /// The vector 0, 1, ... of `width` indices.
  mlir::Value laneNumbers(unsigned width);
  /// Broadcasts `value` to `width` lanes. Returns `value` itself if it is a
  /// vector or `width` is 0.
  mlir::Value splat(mlir::Value value, unsigned width);

  mlir::Value add(mlir::Value lhs, mlir::Value rhs);
  mlir::Value add(mlir::Value lhs, int64_t rhs) { return add(lhs, index(rhs)); }
  mlir::Value sub(mlir::Value lhs, mlir::Value rhs);
  mlir::Value mul(mlir::Value lhs, mlir::Value rhs);
  mlir::Value mul(mlir::Value lhs, int64_t rhs) { return mul(lhs, index(rhs)); }
  mlir::Value floorDiv(mlir::Value lhs, int64_t divisor);
  /// For these four, a null operand gives the other one.
  mlir::Value min(mlir::Value lhs, mlir::Value rhs);
  mlir::Value max(mlir::Value lhs, mlir::Value rhs);
  mlir::Value both(mlir::Value lhs, mlir::Value rhs);
  mlir::Value either(mlir::Value lhs, mlir::Value rhs);
  mlir::Value compare(mlir::arith::CmpIPredicate kind, mlir::Value lhs,
                      mlir::Value rhs);
  mlir::Value select(mlir::Value condition, mlir::Value lhs, mlir::Value rhs);

  /// Builds the value of a function, or a test for membership of a set, at the
  /// induction variables in `time`.
  mlir::Value evaluate(const isl::aff &expression);
  llvm::SmallVector<mlir::Value> evaluate(const ScheduleFunction &function);
  Predicate evaluate(const isl::set &set);

  /// Builds the bounds that `set` puts on its last dimension, given `time` for
  /// the others. Conjoins its other constraints to `condition`, which may be
  /// null.
  Interval buildBounds(const isl::basic_set &set, mlir::Value &condition);

  /// Builds an interval that contains the last dimension of `set`, which need
  /// not be convex. Throws `IslFailure` if that dimension is unbounded.
  Interval intervalAround(const isl::set &set);

  Predicate both(const Predicate &lhs, const Predicate &rhs);
  Predicate either(const Predicate &lhs, const Predicate &rhs);
  /// `merged` builds `predicate` as one value; `anyLane` builds a scalar that
  /// is true if any lane is active. A null result means true.
  mlir::Value merged(const Predicate &predicate);
  mlir::Value anyLane(const Predicate &predicate);

  mlir::OpBuilder &builder;
  mlir::Location loc;
  llvm::SmallVector<mlir::Value> parameters;
  /// The induction variable of each enclosing loop. That of a vector loop is
  /// `laneNumbers`.
  llvm::SmallVector<mlir::Value> time;

private:
  using Key = std::tuple<const void *, int64_t, const void *, const void *,
                         const void *>;

  mlir::Value once(const Key &key, llvm::function_ref<mlir::Value()> build);
  template <typename Op, typename... Args>
  mlir::Value fold(int64_t variant, mlir::Value lhs, mlir::Value rhs,
                   Args... args);
  mlir::Value canonical(mlir::Value value);
  mlir::Value evaluate(const Constraint &constraint);

  std::vector<std::map<Key, mlir::Value>> scopes;
};

/// The number of lanes of a vector, or 0 for a scalar or null.
unsigned widthOf(mlir::Value value);

/// A vector of `width` elements, or the element itself for width 0.
mlir::Type widened(mlir::Type element, unsigned width);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_INDEXBUILDER_H
