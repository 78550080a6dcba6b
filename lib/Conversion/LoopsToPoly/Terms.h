//===- Terms.h - Which integers are affine ----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_TERMS_H
#define POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_TERMS_H

#include "Invariants.h"

#include <optional>

namespace polymlir::raising {

struct Interval {
  int64_t low, high;

  bool contains(const Interval &other) const {
    return low <= other.low && other.high <= high;
  }
};

/// Which of the integers with a value's bits is meant.
enum class Reading : uint8_t { Any, Signed, Unsigned };

/// The integers that a reading of a type gives, as far as they fit.
Interval intervalOf(mlir::Type type, Reading reading);

/// One step of a quasi-affine expression. Its unbounded result agrees with the
/// value in all the bits that the value has.
struct Term {
  enum class Kind : uint8_t {
    Constant,
    Counter,
    Parameter,
    Copy,
    Add,
    Sub,
    Scale,
    FloorDiv,
    CeilDiv,
    TruncDiv,
    FloorMod,
    TruncMod,
    Min,
    Max,
    Select
  };
  Kind kind;
  /// How the operands are read.
  Reading reading = Reading::Any;
  /// A remainder with `rhs` is by that fixed value, unless `condition` holds.
  mlir::Value lhs = nullptr, rhs = nullptr, condition = nullptr;
  /// The constant, factor or divisor.
  int64_t number = 0;
  Interval interval = {0, 0};
  unsigned height = 0;

  bool isPeriodic() const {
    return rhs && (kind == Kind::FloorMod || kind == Kind::TruncMod);
  }
};

/// Decides, with no call to isl, which values are affine in the counters and
/// the parameters, and bounds them.
class Terms {
public:
  Terms(const NormalForm &form, Invariants &invariants, Ambitions ambitions)
      : ambitions(ambitions), form(form), invariants(invariants) {}

  std::optional<Term> termOf(mlir::Value value);
  std::optional<Interval> boundsOf(mlir::Value value, Reading reading);
  bool isAffine(mlir::Value value) { return termOf(value).has_value(); }

  /// The values that an upper bound is the least of, or a lower the greatest.
  llvm::SmallVector<mlir::Value> limitsOf(mlir::Value bound, bool isUpper);

  /// Whether an `i1` describes a set of iterations.
  bool isAffineCondition(mlir::Value condition);
  /// Whether that follows from its operands. If not, it is a parameter.
  bool hasAffineOperands(mlir::Value condition);

  /// `value`, or the equal one that stands for it outside the region.
  mlir::Value resolve(mlir::Value value) {
    return form.contains(value) ? value : invariants.representative(value);
  }

  const Ambitions ambitions;

private:
  std::optional<int64_t> extremeOf(mlir::Value bound, bool isUpper);
  std::optional<Term> classify(mlir::Value value);
  std::optional<Term> decode(mlir::Operation *op);
  std::optional<Term> decodePeriodic(mlir::Operation *op);
  std::optional<Interval> bound(const Term &term);
  std::optional<int64_t> getConstant(mlir::Value value, Reading reading);

  const NormalForm &form;
  Invariants &invariants;

  llvm::DenseMap<mlir::Value, std::optional<Term>> terms;
  llvm::DenseMap<mlir::Value, bool> conditions;
  /// The length of the chain of ops outside the region that is being followed.
  unsigned outsideDepth = 0;
};

} // namespace polymlir::raising

#endif // POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_TERMS_H
