//===- ScopEditor.h - Changes a region and its model ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_SCOPEDITOR_H
#define POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_SCOPEDITOR_H

#include "polymlir/Dialect/Poly/Analysis/Dataflow.h"
#include "polymlir/Dialect/Poly/Analysis/Report.h"

namespace polymlir::poly {

/// The values of a counter, with both ends.
struct CounterRange {
  int64_t least, most;
};

enum class Side : uint8_t { Before, After };

/// Keeps the ops of a region, its `Scop` and its dataflow in step, so that a
/// pass can plan a step, make it and plan the next without parsing again.
class ScopEditor {
public:
  ScopEditor(IslContext &context, Scop &scop)
      : scop(scop), dataflow(scop), context(context) {}

  /// Makes one step that keeps the region's meaning. The quota is lifted, so a
  /// step is never left half done. Every edit below belongs inside one.
  void commit(llvm::function_ref<void()> step);

  const Array &addLocal(unsigned rank, mlir::Type elementType);

  /// `function` is { Stmt[] -> Element[] }. Its range takes the array's name.
  void redirect(const Access &access, const Array &array,
                const isl::pw_multi_aff &function);

  /// Replaces `read` by a copy of the ops that compute what `source` writes.
  /// `instance` is { Reader[] -> Source[] }, and must satisfy `canInline`.
  /// Pointers to the reader's accesses become invalid.
  void inlineValue(const Access &read, const Statement &source,
                   const isl::multi_aff &instance);
  bool canInline(const Statement &source, const isl::multi_aff &instance) const;

  /// Adds `element = element` for each point of `domain`. The first `depth`
  /// dimensions count the loops around `beside`, and the others new loops on
  /// one
  /// side of it. `element` is on the space of `domain`, which has no name.
  const Statement &addCopy(Side side, const Statement &beside, unsigned depth,
                           const isl::set &domain, const Array &array,
                           const isl::multi_aff &element);

  /// Makes a predicated write store the old value where it stored nothing.
  /// After this and the next two, pointers to the statement's accesses are
  /// invalid.
  void selectInsteadOfPredicate(const Statement &statement);
  void setWrittenValue(const Statement &statement, mlir::Value value);
  /// Makes reads of `statement` happen whatever their conditions are.
  void dropPredicates(const Statement &statement,
                      llvm::ArrayRef<const Access *> reads);

  /// Gives a statement new counters. `instance` is { New[] -> Old[] }, with no
  /// floor, and maps `domain` one to one onto the old domain.
  void recount(const Statement &statement, const isl::set &domain,
               const isl::multi_aff &instance);

  /// Unrolls the innermost loops of a reduction, which hold nothing else and
  /// run through all of `window`, into its body. Its accesses become invalid.
  void unrollReduction(const Statement &statement,
                       llvm::ArrayRef<CounterRange> window);

  void restrictDomain(const Statement &statement, const isl::set &kept);
  void erase(const Statement &statement);

  /// Writes the schedule back, and drops the storage that is no longer used.
  void finish();

  bool hasChanged() const { return changed; }

  Scop &scop;
  Dataflow dataflow;

private:
  void tidy(Statement &statement);

  IslContext &context;
  /// Dropped ops live on, so that no new op has the address of an old one.
  mlir::Block discarded;
  bool changed = false;
};

/// The name of a pass in remarks, and its options.
struct EditSettings {
  llvm::StringRef name;
  uint64_t quota;
  bool report;
};

/// Runs `edit` under the quota, and then reports `counters()`. The steps made
/// before the quota runs out stay. A region that has been scheduled is left
/// alone. Says whether anything changed.
bool editRegion(ScopOp op, const EditSettings &settings,
                llvm::function_ref<void(ScopEditor &)> edit,
                llvm::function_ref<llvm::SmallVector<Counter>()> counters);

/// The same for each region in `root`, with one counter, which `edit` raises.
bool editRegions(mlir::Operation *root, const EditSettings &settings,
                 llvm::StringRef counter,
                 llvm::function_ref<void(ScopEditor &, int64_t &)> edit);

} // namespace polymlir::poly

#endif // POLYMLIR_LIB_DIALECT_POLY_TRANSFORMS_SCOPEDITOR_H
