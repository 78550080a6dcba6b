//===- ScalarReplacement.h - Elements kept in registers ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Scalar replacement of array references.
//
//   for k:                        c = C[i]
//     C[i] += A[k] * A[k]   =>    for k: a = A[k]; c += a * a
//                                 C[i] = c
//
// Accesses whose subscripts differ by constants form a `ReferenceGroup`. Each
// distinct offset in a group gets a slot, a `PromotedValue`: it is loaded once,
// forwarded from write to read, and stored once. Slots that may overlap evict
// one another.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_SCALARREPLACEMENT_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_SCALARREPLACEMENT_H

#include "InterleaveGroup.h"
#include "Storage.h"

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"

namespace polymlir::poly {

struct ReferenceGroup {
  const Array *array;
  /// { [serial induction variables] -> [subscript] }, with no constant term.
  /// Null for an indirect, predicated or piecewise access, which has no slots.
  isl::multi_aff base;
  llvm::SmallVector<ScheduledAccess> members;
  bool isWritten = false;
};

/// A scalar or a vector of elements, relative to the base of the reference
/// group with index `family`.
struct ElementOffset {
  unsigned family;
  llvm::SmallVector<int64_t, 4> offset, step;
  unsigned width = 0;
  /// If set, the lanes hold partial results for one element. That element may
  /// have several such vectors, distinguished by `copy`.
  std::optional<Reduction::Kind> partial;
  unsigned copy = 0;

  bool operator==(const ElementOffset &) const = default;
};

inline bool isZero(llvm::ArrayRef<int64_t> step) {
  return llvm::all_of(step, [](int64_t distance) { return distance == 0; });
}

struct PromotedValue {
  ElementOffset place;
  /// Where some instance accesses it, and where it is newer than memory.
  Predicate touched;
  std::optional<Predicate> dirty;
  mlir::Value value;
  /// The first access is a read, which has not been built yet.
  bool awaitsLoad = false;
  /// An enclosing loop loaded it and will store it.
  bool isPinned = false;
};

class ScalarReplacement {
public:
  ScalarReplacement(IndexBuilder &b, const Storage &storage)
      : b(b), storage(storage) {}

  /// Adds `access` to the reference group with `base`, and returns the group's
  /// index. A null `base` always starts a new group.
  unsigned join(const ScheduledStatement &run, const Access &access,
                const isl::multi_aff &base);

  /// Returns true if groups `first` and `second` may access the same element in
  /// one iteration of the outer `depth` loops, and one of them is written.
  bool conflict(unsigned first, unsigned second, unsigned depth);
  bool overlap(const ElementOffset &first, const ElementOffset &second);

  /// Registers an access to `place`, and returns its slot index. All accesses
  /// must be reserved before the first `read` or `write`.
  unsigned reserve(const ElementOffset &place, const Predicate &predicate,
                   bool isRead);

  mlir::Value read(unsigned slot);
  void write(unsigned slot, mlir::Value value, const Predicate &predicate);

  /// Prepares for a direct memory access by the group `family`, which has no
  /// slots: stores the slots that may overlap it and, if `isWrite`, invalidates
  /// them.
  void bypass(unsigned family, bool isWrite);

  /// Drops the pending stores of the group `family`, whose elements are dead.
  void discard(unsigned family);
  /// Stores every slot that is dirty and not pinned.
  void flush();

  Address buildAddress(const ElementOffset &place);

  std::vector<ReferenceGroup> families;
  std::vector<PromotedValue> slots;

private:
  void evict(llvm::function_ref<bool(const PromotedValue &)> which,
             bool forget);
  void load(PromotedValue &slot);
  bool shiftFromNeighbour(PromotedValue &slot);
  void store(PromotedValue &slot);
  llvm::SmallVector<PromotedValue *>
  rowAround(PromotedValue &slot, int64_t count,
            llvm::function_ref<bool(const PromotedValue &)> usable);
  std::optional<InterleaveGroup> bundleFor(const ElementOffset &place);

  IndexBuilder &b;
  const Storage &storage;
  std::map<std::tuple<unsigned, unsigned, unsigned>, bool> conflicts;
};

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_SCALARREPLACEMENT_H
