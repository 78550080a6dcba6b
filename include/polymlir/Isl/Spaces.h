//===- Spaces.h - The same object in another space --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_ISL_SPACES_H
#define POLYMLIR_ISL_SPACES_H

#include "polymlir/Isl/Isl.h"

namespace polymlir {

isl::set withoutUnusedParameters(const isl::set &set);
isl::pw_multi_aff withoutUnusedParameters(const isl::pw_multi_aff &function);

/// The object with the parameters of `space` first, in that order.
isl::set alignedTo(const isl::set &set, const isl::space &space);
isl::multi_aff alignedTo(const isl::multi_aff &function,
                         const isl::space &space);
isl::pw_multi_aff alignedTo(const isl::pw_multi_aff &function,
                            const isl::space &space);

isl::pw_multi_aff withDomainName(const isl::pw_multi_aff &function,
                                 llvm::StringRef name);
isl::map withoutDomainName(const isl::map &relation);

/// A function that uses no variable, as one of the parameters alone.
isl::multi_aff onParameters(const isl::multi_aff &function);

/// The first `count` results of `function`.
isl::multi_aff getFirstRows(const isl::multi_aff &function, unsigned count);

/// `relation` with any value in one dimension of its range.
isl::map withFreeOutput(const isl::map &relation, unsigned dim);

} // namespace polymlir

#endif // POLYMLIR_ISL_SPACES_H
