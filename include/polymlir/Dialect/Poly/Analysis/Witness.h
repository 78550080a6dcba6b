//===- Witness.h - One concrete case, in words ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_ANALYSIS_WITNESS_H
#define POLYMLIR_DIALECT_POLY_ANALYSIS_WITNESS_H

#include "polymlir/Isl/Algebra.h"

namespace polymlir::poly {

/// One point of a set that is not empty, near zero where that is possible.
class Witness {
public:
  explicit Witness(const isl::set &set);
  /// The point of `relation`, as a pair.
  explicit Witness(const isl::map &relation) : Witness(relation.wrap()) {}

  /// The point, or a side of the pair, as a set.
  const isl::set &point() const { return sample; }
  isl::set first() const { return sample.unwrap().domain(); }
  isl::set second() const { return sample.unwrap().range(); }

  /// " when p0 = 2, p1 = 3", or nothing if there is no parameter.
  std::string parameters() const;

private:
  isl::set sample;
};

/// "S0[1, 2]", for a point of `set`, whose parameters are fixed.
std::string nameOfPoint(const isl::set &set);

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_ANALYSIS_WITNESS_H
