//===- Program.cpp - A module, from text to machine code ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Jit/Program.h"
#include "RuntimeChecks.h"
#include "polymlir/Pipelines/Pipelines.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/OpenMP/OpenMPToLLVMIRTranslation.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace polymlir;

DialectRegistry &polymlir::getFullRegistry() {
  static DialectRegistry registry = [] {
    registerAllPasses();
    registerPasses();
    DialectRegistry all;
    registerAllDialects(all);
    registerAllExtensions(all);
    registerPolyDialect(all);
    registerBuiltinDialectTranslation(all);
    registerLLVMDialectTranslation(all);
    registerOpenMPDialectTranslation(all);
    return all;
  }();
  return registry;
}

// No thread pool, so that the process can fork.
Program::Program()
    : context(getFullRegistry(), MLIRContext::Threading::DISABLED) {
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler(
      [this](Diagnostic &diagnostic) { record(diagnostic); });
}

static const char *describe(DiagnosticSeverity severity) {
  switch (severity) {
  case DiagnosticSeverity::Error:
    return "error";
  case DiagnosticSeverity::Warning:
    return "warning";
  case DiagnosticSeverity::Remark:
    return "remark";
  case DiagnosticSeverity::Note:
    return "note";
  }
  llvm_unreachable("unknown severity");
}

void Program::record(Diagnostic &diagnostic) {
  Message &message = messages.emplace_back();
  message.severity = describe(diagnostic.getSeverity());
  message.text = diagnostic.str();
  if (auto at = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>()) {
    message.file = at.getFilename().str();
    message.line = at.getLine();
    message.column = at.getColumn();
  }
  for (Diagnostic &note : diagnostic.getNotes())
    record(note);
}

void Program::reportError(const Twine &text) {
  emitError(UnknownLoc::get(&context), text);
}

/// Puts the names of induction variables and arguments, which the parser drops,
/// into locations. Schedules and remarks use them.
static void attachSourceNames(ModuleOp module, const AsmParserState &names) {
  auto addName = [&](Location loc, BlockArgument argument) -> Location {
    const AsmParserState::BlockDefinition *block =
        names.getBlockDef(argument.getOwner());
    if (!block || !isa<FileLineColLoc>(loc) ||
        argument.getArgNumber() >= block->arguments.size())
      return loc;
    SMRange range = block->arguments[argument.getArgNumber()].loc;
    StringRef name(range.Start.getPointer(),
                   range.End.getPointer() - range.Start.getPointer());
    // A printer's numbers are no better than the default names.
    if (!name.consume_front("%") || name.empty() ||
        llvm::isDigit(name.front()) || name.rtrim("0123456789") == "arg")
      return loc;
    return NameLoc::get(StringAttr::get(loc.getContext(), name), loc);
  };
  module.walk([&](LoopLikeOpInterface loop) {
    if (std::optional<Value> variable = loop.getSingleInductionVar())
      loop->setLoc(addName(loop.getLoc(), cast<BlockArgument>(*variable)));
  });
  for (auto function : module.getOps<func::FuncOp>())
    if (!function.isExternal())
      for (BlockArgument argument : function.getArguments())
        argument.setLoc(addName(argument.getLoc(), argument));
}

bool Program::parse(StringRef source, StringRef fileName) {
  llvm::SourceMgr sources;
  unsigned id = sources.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBufferCopy(source, fileName), SMLoc());
  llvm::MemoryBufferRef buffer = *sources.getMemoryBuffer(id);
  ParserConfig config(&context);
  AsmParserState names;
  Block block;
  if (failed(isBytecode(buffer)
                 ? readBytecodeFile(buffer, &block, config)
                 : parseAsmSourceFile(sources, &block, config, &names)))
    return false;
  module = detail::constructContainerOpForParserIfNecessary<ModuleOp>(
      &block, &context, FileLineColLoc::get(&context, fileName, 0, 0));
  if (!module)
    return false;
  for (auto function : module->getOps<func::FuncOp>())
    if (function.isPublic() && !function.isExternal())
      signatures.push_back(describeFunction(function, names));
  attachSourceNames(*module, names);
  isBasicOpenMP = usesOnlyBasicOpenMP(*module);
  retainsBuffers = polymlir::mayRetainBuffers(*module);
  return true;
}

namespace {

struct PassObserver : PassInstrumentation {
  PassObserver(function_ref<void(Pass *)> afterPass,
               const std::atomic<bool> &isCancelled)
      : afterPass(afterPass), isCancelled(isCancelled) {}

  void runAfterPass(Pass *pass, Operation *) override {
    if (isCancelled)
      signalPassFailure(pass);
    else
      afterPass(pass);
  }

  function_ref<void(Pass *)> afterPass;
  const std::atomic<bool> &isCancelled;
};

} // namespace

bool Program::runPasses(StringRef pipeline,
                        function_ref<void(Pass *)> afterPass) {
  PassManager passes(&context, ModuleOp::getOperationName(),
                     PassManager::Nesting::Implicit);
  std::string problem;
  llvm::raw_string_ostream stream(problem);
  if (failed(parsePassPipeline(pipeline, passes, stream))) {
    reportError(StringRef(problem).trim());
    return false;
  }
  passes.addInstrumentation(
      std::make_unique<PassObserver>(afterPass, isCancelled));
  return succeeded(passes.run(*module));
}

bool Program::run(StringRef pipeline, std::vector<Stage> *stages) {
  return runPasses(pipeline, [&](Pass *pass) {
    // The adaptors that run nested pipelines have no name.
    if (!stages || pass->getArgument().empty())
      return;
    if (stages->empty() || stages->back().pass != pass->getArgument())
      stages->emplace_back().pass = pass->getArgument().str();
    stages->back().text = print(/*withLocations=*/false);
  });
}

/// Gives a side effect to each unused `scf.while` that has none. The lowering
/// would erase it, although it may never end.
static void keepUnusedWhileLoops(ModuleOp module) {
  module.walk([](scf::WhileOp loop) {
    if (!isOpTriviallyDead(loop))
      return;
    auto b = OpBuilder::atBlockBegin(loop.getAfterBody());
    LLVM::CallIntrinsicOp::create(
        b, loop.getLoc(), b.getStringAttr("llvm.sideeffect"), ValueRange());
  });
}

bool Program::optimizeForCalls(StringRef pipeline, bool addChecks) {
  if (failed(TrapBuilder(*module, traps).trapAssertions()))
    return false;
  RuntimeChecks checks(*module);
  if (addChecks)
    checks.prepareForRaising();
  bool isRaised = false;
  if (!runPasses(pipeline, [&](Pass *pass) {
        if (addChecks && pass->getArgument() == "convert-loops-to-poly" &&
            !std::exchange(isRaised, true))
          checks.recordRegions();
      }))
    return false;
  if (addChecks && !run("lower-affine", nullptr))
    return false;
  keepUnusedWhileLoops(*module);
  TrapBuilder builder(*module, traps);
  if (addChecks)
    checks.insertAllChecks(builder);
  return succeeded(builder.trapAllocations());
}

std::string Program::print(bool withLocations) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  module->print(stream, OpPrintingFlags().enableDebugInfo(withLocations));
  return text;
}

std::optional<std::string> Program::generate(CodeFormat format, StringRef cpu) {
  llvm::Expected<std::string> code =
      generateCode(*module, signatures, format, cpu);
  if (code)
    return std::move(*code);
  reportError(llvm::toString(code.takeError()));
  return std::nullopt;
}
