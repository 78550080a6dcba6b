//===- SourceNames.cpp - Name loops and arrays after the source -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// MLIR's parser drops the names of values, so they are read from the file that
// a location points into, as diagnostics read their source lines.
//
//===----------------------------------------------------------------------===//

#include "SourceNames.h"

#include "polymlir/Dialect/Poly/IR/PolyOps.h"

#include "mlir/Interfaces/ViewLikeInterface.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace polymlir;

namespace {

class SourceReader {
public:
  /// The name in `loc`, or else what `pattern` captures at its position.
  std::optional<StringRef> findName(Location loc, const llvm::Regex &pattern) {
    if (auto named = dyn_cast<NameLoc>(loc))
      return named.getName().getValue();
    auto position = dyn_cast<FileLineColLoc>(loc);
    SmallVector<StringRef> matches;
    if (!position || !pattern.match(readFrom(position), &matches))
      return std::nullopt;
    // A printer's numbers are no better than the default names.
    if (matches.back().rtrim("0123456789") == "arg")
      return std::nullopt;
    return matches.back();
  }

private:
  /// The rest of the line from `position`, or nothing if it cannot be read.
  StringRef readFrom(FileLineColLoc position) {
    auto [entry, isNew] = bufferIds.try_emplace(position.getFilename(), 0);
    StringRef path = position.getFilename();
    if (isNew && llvm::sys::fs::is_regular_file(path))
      if (auto buffer = llvm::MemoryBuffer::getFile(path))
        entry->second = sources.AddNewSourceBuffer(std::move(*buffer), SMLoc());
    if (entry->second == 0)
      return {};
    SMLoc start = sources.FindLocForLineAndColumn(
        entry->second, position.getLine(), position.getColumn());
    if (!start.isValid())
      return {};
    const char *end = sources.getMemoryBuffer(entry->second)->getBufferEnd();
    return StringRef(start.getPointer(), end - start.getPointer())
        .split('\n')
        .first;
  }

  llvm::SourceMgr sources;
  DenseMap<StringAttr, unsigned> bufferIds;
};

} // namespace

void raising::assignSourceNames(Operation *root) {
  SourceReader reader;
  llvm::Regex inductionVariable(
      "^(affine|scf)\\.for +(unsigned +)?%([A-Za-z_][A-Za-z0-9_]*) ");
  llvm::Regex argument("^%([A-Za-z_][A-Za-z0-9_]*) *:");
  root->walk([&](Operation *op) {
    if (auto loop = dyn_cast<poly::LoopOp>(op); loop && !loop.getName())
      loop.setName(reader.findName(loop.getLoc(), inductionVariable));
    if (auto array = dyn_cast<poly::ArrayOp>(op); array && !array.getLabel()) {
      Value memref = array.getMemref();
      while (auto view = memref.getDefiningOp<ViewLikeOpInterface>())
        memref = view.getViewSource();
      array.setLabel(reader.findName(memref.getLoc(), argument));
    }
  });
}
