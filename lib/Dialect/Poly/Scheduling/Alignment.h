//===- Alignment.h - Align vector accesses to cache lines -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A stencil that runs from cache loses a third of its speed if its vectors
// straddle cache lines. Allocators guarantee only 16-byte alignment, so the
// misalignment of the array is a parameter of the schedule.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_ALIGNMENT_H
#define POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_ALIGNMENT_H

#include "Nest.h"
#include "polymlir/Dialect/Poly/Schedule/RegionModel.h"

namespace polymlir::poly {

/// Returns `axis`, the contiguous dimension, with its skew scaled to whole
/// vectors, so that each time step of a tile starts on a cache line. Returns
/// `axis` unchanged if that does not apply or is illegal.
ScheduleDimension skewByVectors(const Subproblem &graph,
                                const ScheduleDimension &axis,
                                const Misalignment &misalignment);

/// Returns { [outer schedule dimensions] -> [origin of the vector loop] } such
/// that vector stores are aligned, or nullopt if that is impossible or
/// unprofitable.
std::optional<isl::aff> computeAlignedOrigin(
    const Subproblem &graph, const Nest &nest, const RegisterTile &tile,
    const std::optional<Misalignment> &misalignment, bool force);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_ALIGNMENT_H
