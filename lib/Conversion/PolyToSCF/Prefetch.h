//===- Prefetch.h - Software prefetching ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_POLYTOSCF_PREFETCH_H
#define POLYMLIR_LIB_CONVERSION_POLYTOSCF_PREFETCH_H

#include "ScalarReplacement.h"

namespace polymlir::poly {

/// Builds prefetches for later iterations of the innermost loop, for references
/// that stride across rows, read more rows than hardware prefetchers track, or
/// stream from memory. Skips pinned slots of `registers`. `onlyStreams`, for
/// use ahead of a loop, selects only the last kind.
void buildPrefetches(IndexBuilder &b, const Storage &storage,
                     const ScheduleSpaceModel &scheduleSpace,
                     ScalarReplacement &registers, bool onlyStreams);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_CONVERSION_POLYTOSCF_PREFETCH_H
