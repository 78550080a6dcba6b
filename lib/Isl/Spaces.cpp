//===- Spaces.cpp - The same object in another space ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Isl/Spaces.h"

using namespace polymlir;

isl::set polymlir::withoutUnusedParameters(const isl::set &set) {
  return isl::manage(isl_set_drop_unused_params(set.copy()));
}

isl::pw_multi_aff
polymlir::withoutUnusedParameters(const isl::pw_multi_aff &function) {
  return isl::manage(isl_pw_multi_aff_drop_unused_params(function.copy()));
}

isl::set polymlir::alignedTo(const isl::set &set, const isl::space &space) {
  return set.align_params(space);
}

isl::multi_aff polymlir::alignedTo(const isl::multi_aff &function,
                                   const isl::space &space) {
  return isl::manage(isl_multi_aff_align_params(function.copy(), space.copy()));
}

isl::pw_multi_aff polymlir::alignedTo(const isl::pw_multi_aff &function,
                                      const isl::space &space) {
  return isl::manage(
      isl_pw_multi_aff_align_params(function.copy(), space.copy()));
}

isl::pw_multi_aff polymlir::withDomainName(const isl::pw_multi_aff &function,
                                           llvm::StringRef name) {
  isl::id tuple = isl::id::alloc(checked(function).ctx(), name.str(), nullptr);
  return isl::manage(isl_pw_multi_aff_set_tuple_id(function.copy(), isl_dim_in,
                                                   tuple.release()));
}

isl::map polymlir::withoutDomainName(const isl::map &relation) {
  return isl::manage(isl_map_reset_tuple_id(relation.copy(), isl_dim_in));
}

isl::multi_aff polymlir::onParameters(const isl::multi_aff &function) {
  return isl::manage(isl_multi_aff_project_domain_on_params(function.copy()));
}

isl::multi_aff polymlir::getFirstRows(const isl::multi_aff &function,
                                      unsigned count) {
  unsigned rest = getSizeOrThrow(function.size()) - count;
  return isl::manage(
      isl_multi_aff_drop_dims(function.copy(), isl_dim_out, count, rest));
}

isl::map polymlir::withFreeOutput(const isl::map &relation, unsigned dim) {
  return isl::manage(isl_map_eliminate(relation.copy(), isl_dim_out, dim, 1));
}
