//===- Prover.h - The proof that two models agree ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// CheckValues.cpp explains the method.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_ANALYSIS_PROVER_H
#define POLYMLIR_LIB_DIALECT_POLY_ANALYSIS_PROVER_H

#include "Contents.h"
#include "Correspondence.h"

#include "llvm/ADT/SetVector.h"

namespace polymlir::poly::proof {

/// A function from points to values, in one of the models.
struct Term {
  enum class Kind : uint8_t {
    /// `value`, at the instances of `statement`.
    Computed,
    /// What an instance of `statement` leaves in its element.
    Written,
    /// What an indirect write leaves, at { [Stmt[] -> Element[]] }.
    Scattered,
    /// `content`, which has updates, at its points.
    Updated,
    /// What `array` held on entry, at its elements.
    Entry
  };
  Kind kind;
  const Statement *statement = nullptr;
  mlir::Value value = nullptr;
  const Content *content = nullptr;
  const Array *array = nullptr;

  const void *key() const {
    if (value)
      return value.getAsOpaquePointer();
    if (content)
      return content;
    return array ? static_cast<const void *>(array) : statement;
  }
  /// The read that gives `value`.
  const Access *read() const {
    if (!value)
      return nullptr;
    for (const Access &access : statement->reads())
      if (access.op.getValue() == value)
        return &access;
    return nullptr;
  }
  bool is(Kind other) const { return kind == other; }
};

/// A term that gives a content at some of its points.
struct Part {
  Term term;
  /// { the content's point -> the term's point }
  isl::map points;
};

/// What gives a content, without its updates and with them.
llvm::SmallVector<Part> baseOf(const Content &content);
llvm::SmallVector<Part> partsOf(const Content &content);

inline Term computed(const Statement &statement, mlir::Value value) {
  return {Term::Kind::Computed, &statement, value};
}

inline Term operandOf(const Statement &statement) {
  return computed(statement, statement.write().op.getValue());
}

/// { x -> y : the coordinates are equal }, in the space of `like`.
inline isl::map diagonalOf(const isl::map &like) {
  return equalCoordinates(like.get_space().domain(), like.get_space().range());
}

/// The last read of the checked model on the way to a claim.
struct Trail {
  const Content *content = nullptr;
  /// Null at the end of the region.
  const Statement *reader = nullptr;
};

/// Thrown when a claim fails.
struct Refutation {
  Objection objection;
  /// Whether it names a read that sees the wrong write.
  bool namesWrites = false;
};

/// In each function, `pairs` is { the reference's point -> the model's point }.
class Prover {
public:
  explicit Prover(Correspondence &models)
      : reference(models.reference), scop(models.scop), models(models),
        expected(reference), actual(scop) {}

  /// Lets the reductions that both models have commute. Says if there are any.
  bool allowUpdates();
  void run();

private:
  void proveFinal(const Array &before);
  void prove(const Term &want, const Term &have, const isl::map &pairs);
  void proveStep(const Term &want, const Term &have, const isl::map &pairs);
  void proveStored(const Term &want, const Term &have, const isl::map &pairs);
  bool assumeInduction(const Statement &want, const Statement &have,
                       const isl::map &pairs);
  bool isLater(const Statement &want, const Statement &have,
               const isl::map &pairs) const;
  void proveWrites(const Statement &want, const Statement &have,
                   const isl::map &pairs);
  void proveAccesses(const Access &want, const Access &have,
                     const isl::map &pairs);
  void proveContents(const Content &want, const Content &have,
                     const Statement *reader, const isl::map &pairs);
  void proveAgainst(const Term &want, const Content &have,
                    const Statement *reader, const isl::map &pairs);
  void proveFound(const Access &want, const Term &have, const isl::map &pairs);
  void proveUpdates(const Content &want, const Content &have,
                    const isl::map &pairs);
  void proveOperands(const Statement &want, const Statement &have);
  void proveComputed(const Term &want, const Term &have, const isl::map &pairs);
  /// `proveArm` is given each arm of `have`, and whether it is for true.
  void proveChoice(const Term &condition, const Term &have,
                   const isl::map &pairs,
                   llvm::function_ref<void(const Term &, bool)> proveArm);
  void proveEntry(const Term &want, const Term &have, const isl::map &pairs);

  [[noreturn]] void refute(mlir::Operation *op, const llvm::Twine &text,
                           bool namesWrites = false) const {
    throw Refutation{{op, text.str(), guesses == 0}, namesWrites};
  }
  [[noreturn]] void refuteValue(const Term &have, const isl::map &pairs) const;
  [[noreturn]] void refuteSource(const Term &want, const Term &have,
                                 isl::map pairs) const;

  const Scop &reference, &scop;
  Correspondence &models;
  Contents expected, actual;

  using Key = std::array<const void *, 4>;
  struct Claim {
    /// What is proved or being proved, and the part of it that is open.
    isl::map assumed, open;
  };
  std::map<Key, Claim> claims;
  using Pair = std::pair<const Statement *, const Statement *>;
  llvm::SetVector<Pair> inductions, updatePairs;
  Trail trail;
  unsigned depth = 0;
  /// The open claims that may be stronger than is needed.
  unsigned guesses = 0;
};

} // namespace polymlir::poly::proof

#endif // POLYMLIR_LIB_DIALECT_POLY_ANALYSIS_PROVER_H
