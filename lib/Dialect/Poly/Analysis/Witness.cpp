//===- Witness.cpp - One concrete case, in words --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Analysis/Witness.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace polymlir;
using namespace polymlir::poly;

Witness::Witness(const isl::set &set) {
  isl::set natural = set;
  for (unsigned position : llvm::seq(getSizeOrThrow(set.dim(isl::dim::param))))
    natural = natural.lower_bound_si(isl::dim::param, position, 0);
  sample = checked((isEmpty(natural) ? set : natural).sample_point());
}

static std::string coordinate(const isl::point &point, isl::dim kind,
                              unsigned position) {
  return std::to_string(
      getIntegerOrThrow(point.get_coordinate_val(kind, int(position))));
}

std::string Witness::parameters() const {
  isl::point point = sample.sample_point();
  std::string text;
  for (unsigned position :
       llvm::seq(getSizeOrThrow(sample.dim(isl::dim::param))))
    text += (position == 0 ? " when " : ", ") +
            sample.get_dim_name(isl::dim::param, position) + " = " +
            coordinate(point, isl::dim::param, position);
  return text;
}

std::string poly::nameOfPoint(const isl::set &set) {
  isl::point point = checked(set.sample_point());
  llvm::SmallVector<std::string> coordinates;
  for (unsigned position : llvm::seq(getDimCount(set)))
    coordinates.push_back(coordinate(point, isl::dim::set, position));
  bool isNamed = holds(set.get_space().has_tuple_name(isl::dim::set));
  return (isNamed ? set.get_tuple_name() : "") + "[" +
         llvm::join(coordinates, ", ") + "]";
}
