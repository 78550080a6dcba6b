//===- Library.h - Object code, loaded in this process ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_JIT_LIBRARY_H
#define POLYMLIR_JIT_LIBRARY_H

#include "polymlir/Jit/Invocation.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>

namespace llvm::orc {
class LLJIT;
} // namespace llvm::orc

namespace polymlir {

class Library {
public:
  /// Links a `CodeFormat::Object`. Its OpenMP symbols come from the libomp at
  /// `openMPPath`, which is empty if it has none. The others come from the
  /// shared libraries at `paths`, then from libm, libgcc and the process.
  /// `hasBasicOpenMP` is the module's `usesOnlyBasicOpenMP`.
  static llvm::Expected<std::unique_ptr<Library>>
  load(llvm::StringRef object, llvm::ArrayRef<std::string> paths,
       const std::string &openMPPath, bool hasBasicOpenMP);

  ~Library();

  /// The entry of a function, valid while the library lives.
  llvm::Expected<Entry> lookup(llvm::StringRef function);

private:
  Library();

  std::string linkErrors;
  std::unique_ptr<llvm::orc::LLJIT> jit;
};

} // namespace polymlir

#endif // POLYMLIR_JIT_LIBRARY_H
