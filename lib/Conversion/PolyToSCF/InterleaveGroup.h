//===- InterleaveGroup.h - Wide strided accesses ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_INTERLEAVEGROUP_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_INTERLEAVEGROUP_H

#include "Buffer.h"

namespace polymlir::poly {

/// Up to `count` vector accesses of equal stride, whose start addresses are
/// consecutive elements. They are lowered to contiguous accesses and shuffles.
struct InterleaveGroup {
  enum class Kind : uint8_t {
    /// The stride is `count`, so the vectors fill one another's gaps.
    Interleaved,
    /// `count` is the vector width: the vectors are the columns of a square
    /// block, which is accessed by rows and transposed.
    Square
  };
  static constexpr int64_t interleavedLimit = 9;

  /// Returns true if the group is faster than separate accesses. `wanted` and
  /// `vectors` count the members that must be loaded or stored.
  bool isShuffledLoadProfitable(llvm::ArrayRef<Predicate> predicates,
                                int64_t wanted) const;
  bool paysToStore(size_t vectors) const;

  /// `address` is that of the first vector. `predicates` has one entry for each
  /// vector.
  llvm::SmallVector<mlir::Value>
  load(IndexBuilder &b, const Address &address,
       llvm::ArrayRef<Predicate> predicates) const;
  void store(IndexBuilder &b, mlir::ValueRange values, const Address &address,
             llvm::ArrayRef<Predicate> predicates) const;

  const Buffer &buffer;
  Kind kind;
  int64_t count;
};

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_INTERLEAVEGROUP_H
