//===- Program.h - A module, from text to machine code ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_JIT_PROGRAM_H
#define POLYMLIR_JIT_PROGRAM_H

#include "polymlir/Jit/CodeGeneration.h"
#include "polymlir/Jit/Signature.h"
#include "polymlir/Jit/Traps.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <atomic>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace mlir {
class Pass;
} // namespace mlir

namespace polymlir {

/// A diagnostic, detached from its context.
struct Message {
  /// "error", "warning", "remark" or "note".
  std::string severity;
  std::string text;
  /// Empty when the location is unknown.
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
};

/// The IR after one pass.
struct Stage {
  std::string pass;
  std::string text;
};

/// Every upstream dialect and ours. Also registers every pass.
mlir::DialectRegistry &getFullRegistry();

/// A module in a context of its own, so that threads can each work on one.
/// A step that fails says why in `takeMessages`.
class Program {
public:
  Program();

  /// Parses and verifies text or bytecode. The other steps need it to succeed.
  bool parse(llvm::StringRef source, llvm::StringRef fileName);

  /// Runs a textual pass pipeline, and appends to `stages` unless it is null.
  bool run(llvm::StringRef pipeline, std::vector<Stage> *stages);

  /// Runs the optimiser's `pipeline`, and makes failed assertions and
  /// allocations raise the exceptions in `getTraps`. With `addChecks`, so does
  /// an op whose operands are invalid, such as an access out of bounds.
  bool optimizeForCalls(llvm::StringRef pipeline, bool addChecks);

  /// Makes a step that is running on another thread fail after its current
  /// pass. The program is then of no further use.
  void cancel() { isCancelled = true; }

  const std::vector<Trap> &getTraps() const { return traps; }

  /// `usesOnlyBasicOpenMP` and `mayRetainBuffers` of the module as it was
  /// parsed.
  bool hasBasicOpenMP() const { return isBasicOpenMP; }
  bool mayRetainBuffers() const { return retainsBuffers; }

  std::string print(bool withLocations);

  /// The signatures of the public functions, as they were parsed.
  const std::vector<Signature> &getSignatures() const { return signatures; }

  /// Generates code from a module that is in the LLVM dialect.
  std::optional<std::string> generate(CodeFormat format, llvm::StringRef cpu);

  std::vector<Message> takeMessages() { return std::exchange(messages, {}); }

private:
  bool runPasses(llvm::StringRef pipeline,
                 llvm::function_ref<void(mlir::Pass *)> afterPass);
  void record(mlir::Diagnostic &diagnostic);
  void reportError(const llvm::Twine &text);

  mlir::MLIRContext context;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::vector<Signature> signatures;
  std::vector<Message> messages;
  std::vector<Trap> traps;
  bool isBasicOpenMP = true;
  bool retainsBuffers = false;
  std::atomic<bool> isCancelled = false;
};

} // namespace polymlir

#endif // POLYMLIR_JIT_PROGRAM_H
