//===- Invariants.h - Values that are fixed in a region ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_INVARIANTS_H
#define POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_INVARIANTS_H

#include "NormalForm.h"

#include <map>

namespace polymlir::raising {

/// Finds the values that do not change while a region runs, and computes them
/// in its model block, each only once.
class Invariants {
public:
  Invariants(const NormalForm &form, mlir::Block &model)
      : form(form), model(model) {}

  /// Whether `value` is computed from values outside the region alone.
  bool isFixed(mlir::Value value) { return kindOf(value) == Kind::Fixed; }

  /// The same, or from loads that can run before the region.
  bool isInvariant(mlir::Value value) { return kindOf(value) != Kind::Varying; }

  /// Lets integer values come from loads. Where that includes arrays that the
  /// region writes, the caller must check that it spares those elements.
  void allowLoads(bool fromWrittenArrays);

  /// An invariant value, as it is known in the model block. Equal expressions
  /// give the same value. `preload` makes the value of a load.
  mlir::Value
  hoist(mlir::Value value,
        llvm::function_ref<mlir::Value(mlir::memref::LoadOp)> preload = {});

  /// For a value outside the region, the first equal one that was seen.
  mlir::Value representative(mlir::Value value, unsigned depth = 0);

  /// Appends to the model block.
  FormBuilder builderAt(mlir::Location loc) const {
    return FormBuilder(loc, model.getTerminator());
  }

private:
  enum class Kind : uint8_t { Fixed, Loaded, Varying };
  using Key = llvm::SmallVector<const void *>;

  Kind kindOf(mlir::Value value);
  Kind classify(mlir::Operation *op);
  static Key keyOf(mlir::OpResult result, mlir::ValueRange operands);

  const NormalForm &form;
  mlir::Block &model;
  llvm::DenseSet<mlir::Value> loadable;
  llvm::DenseMap<mlir::Value, Kind> kinds;
  llvm::DenseMap<mlir::Value, mlir::Value> known;
  std::map<Key, mlir::Value> expressions;
};

} // namespace polymlir::raising

#endif // POLYMLIR_LIB_CONVERSION_LOOPSTOPOLY_INVARIANTS_H
