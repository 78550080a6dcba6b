//===- Library.cpp - Object code, loaded in this process ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Jit/Library.h"
#include "OpenMPRuntime.h"
#include "Teams.h"

#include "llvm/ExecutionEngine/Orc/AbsoluteSymbols.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/Support/TargetSelect.h"

#include <dlfcn.h>
#include <vector>

using namespace llvm;
using namespace polymlir;

Library::Library() = default;
Library::~Library() = default;

Expected<std::unique_ptr<Library>> Library::load(StringRef object,
                                                 ArrayRef<std::string> paths,
                                                 const std::string &openMPPath,
                                                 bool hasBasicOpenMP) {
  [[maybe_unused]] static bool initialized = InitializeNativeTarget();
  auto jit =
      orc::LLJITBuilder().setPlatformSetUp(orc::setUpInactivePlatform).create();
  if (!jit)
    return jit.takeError();
  std::unique_ptr<Library> library(new Library());
  library->jit = std::move(*jit);
  library->jit->getExecutionSession().setErrorReporter(
      [&errors = library->linkErrors](Error error) {
        errors += toString(std::move(error));
      });

  orc::JITDylib &code = library->jit->getMainJITDylib();
  SymbolList replacements = Invocation::getSymbols();
  // First, because a lookup in a library also searches its dependencies, which
  // may include another runtime.
  if (!openMPPath.empty()) {
    Expected<void *> runtime = loadOpenMPRuntime(openMPPath);
    if (!runtime)
      return runtime.takeError();
    code.addGenerator(std::make_unique<orc::DynamicLibrarySearchGenerator>(
        sys::DynamicLibrary(*runtime), /*GlobalPrefix=*/'\0',
        [](const orc::SymbolStringPtr &name) {
          return (*name).starts_with("__kmpc_") ||
                 (*name).starts_with("omp_") || (*name).starts_with("kmp_");
        }));
    replacements.append(getTeamSymbols(*runtime, hasBasicOpenMP));
  }
  std::vector<std::string> searched = paths.vec();
  searched.insert(searched.end(), {"libm.so.6", "libgcc_s.so.1"});
  for (const std::string &path : searched) {
    // Opened privately, so that it replaces no symbol of the process.
    void *handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (!handle)
      return createStringError(Twine(dlerror()));
    code.addGenerator(std::make_unique<orc::DynamicLibrarySearchGenerator>(
        sys::DynamicLibrary(handle), /*GlobalPrefix=*/'\0'));
  }
  orc::SymbolMap symbols;
  for (auto [name, address] : replacements)
    symbols[library->jit->mangleAndIntern(name)] = {
        orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported};
  if (Error error = code.define(orc::absoluteSymbols(std::move(symbols))))
    return error;
  if (Error error =
          library->jit->addObjectFile(MemoryBuffer::getMemBufferCopy(object)))
    return error;
  return library;
}

Expected<Entry> Library::lookup(StringRef function) {
  auto address = jit->lookup((entryPrefix + function).str());
  if (address)
    return address->toPtr<Entry>();
  if (linkErrors.empty())
    return address.takeError();
  consumeError(address.takeError());
  return createStringError(linkErrors);
}
