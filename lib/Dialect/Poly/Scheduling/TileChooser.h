//===- TileChooser.h - The choice of a register tile ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Chooses first the vector loop, and then the unroll-and-jam factors. The
// choice depends on the body's op count, types and access strides rather than
// on what it computes.
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_TILECHOOSER_H
#define POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_TILECHOOSER_H

#include "Nest.h"

namespace polymlir::poly {

/// The limit on the ops in a body after unrolling.
constexpr double codeBudget = 256;
/// The largest unroll factor of a loop other than the vector loop; each
/// unrolled iteration needs an address register.
constexpr int64_t rowLimit = 8;

using Reference = Nest::Reference;

class TileChooser {
public:
  TileChooser(const Subproblem &graph, const Nest &nest, const Machine &machine,
              bool force);
  RegisterTile choose();
  int64_t chooseWavefrontWidth(unsigned steps) const;

private:
  // LaneChoice.cpp
  double getExtent(unsigned loop) const { return nest.loops[loop].extent.size; }
  double estimateOccupancy(unsigned loop, int64_t size) const;
  double estimateCarriedTripCount() const;
  bool canVectorize(unsigned loop) const;
  double estimateReuse(const Reference &reference, unsigned lanes) const;
  std::optional<unsigned> findContiguousLoop(const Reference &reference) const;
  double estimateVectorCost(const Reference &reference, unsigned lanes) const;
  /// Returns the unroll factor or vector width, by `kind`, that a trace states
  /// for `loop`, or 0.
  int64_t findStatedExtent(unsigned loop, LoopKind kind) const;
  bool chooseDotProduct();
  void chooseVector();
  void chooseTransposed();
  void chooseHolding();

  // RegisterTile.cpp
  double estimateCyclesPerInstance(std::optional<unsigned> rowLoop,
                                   int64_t rows, int64_t columns) const;
  void chooseFactors();
  void chooseAccumulators();
  bool shouldStream() const;
  bool hasNeighbours(unsigned loop) const;
  bool shareRows();
  void chooseStreamCopies();
  void unrollPhases();
  void unrollTaps();
  void unrollShortLoops();
  double estimateCodeSize() const {
    return ops * llvm::product_of(tile.unrollFactors);
  }

  const Subproblem &graph;
  const Nest &nest;
  const Machine &machine;
  bool force;
  double ops = 0;
  /// The result of `computeVectorWidth`: 0 if some type cannot be vectorised.
  int64_t width;
  /// For each reference, whether it may be copied ahead of the nest.
  llvm::SmallVector<bool> isCopyable;
  RegisterTile tile;
};

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_SCHEDULING_TILECHOOSER_H
