//===- ScheduleScript.cpp - Traces as transform-dialect text --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/TransformOps/ScheduleScript.h"
#include "TransformOps.h"

#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/IR/TransformOps.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The body of the sequence that `script` starts with, or null after an error.
static Block *findEntryPoint(ModuleOp script) {
  if (std::optional<std::string> problem = checkFormatVersion(script)) {
    emitError(script.getLoc(), *problem);
    return nullptr;
  }
  auto sequence =
      script.lookupSymbol<transform::NamedSequenceOp>("__transform_main");
  if (!sequence || sequence.isExternal() || sequence.getNumArguments() != 1) {
    emitError(script.getLoc(), "a schedule needs a transform.named_sequence "
                               "@__transform_main with one argument");
    return nullptr;
  }
  return &sequence.getBody().front();
}

LogicalResult poly::applyScript(StringRef text, StringRef fileName,
                                Operation *root, RegionSchedules &schedules) {
  // A pass may not load dialects, so the script gets a context of its own.
  DialectRegistry registry;
  registry.insert<transform::TransformDialect>();
  registerTransformOps(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  ScopedDiagnosticHandler forwarder(&context, [&](Diagnostic &diagnostic) {
    auto position = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>();
    emitError(FileLineColLoc::get(root->getContext(), fileName,
                                  position ? position.getLine() : 0,
                                  position ? position.getColumn() : 0),
              diagnostic.str());
  });
  text.consume_front("\xEF\xBB\xBF");
  OwningOpRef<ModuleOp> script =
      parseSourceString<ModuleOp>(text, &context, fileName);
  Block *body = script ? findEntryPoint(*script) : nullptr;
  if (!body)
    return failure();

  DenseMap<Value, Operation *> payloads = {{body->getArgument(0), root}};
  for (Operation &op : body->without_terminator()) {
    if (isStepOp(&op)) {
      if (auto outcome =
              schedules.apply(payloads.at(op.getOperand(0)), getStep(&op));
          !outcome)
        return emitError(op.getLoc(), outcome.error());
      continue;
    }
    if (op.getName().getStringRef() != matchRegionOpName)
      return emitError(op.getLoc())
             << "a schedule may hold only transform.poly ops; run '"
             << op.getName() << "' with --transform-interpreter";
    std::expected<Operation *, std::string> found =
        findSelected(payloads.at(op.getOperand(0)), getSelector(&op));
    if (!found)
      return emitError(op.getLoc(), found.error());
    payloads[op.getResult(0)] = *found;
  }
  return success();
}

static void printValue(llvm::raw_ostream &stream, int64_t value) {
  stream << value;
}

static void printValue(llvm::raw_ostream &stream, const std::string &value) {
  stream << '"';
  llvm::printEscapedString(value, stream);
  stream << '"';
}

template <typename T>
static void printValue(llvm::raw_ostream &stream,
                       const std::vector<T> &values) {
  stream << '[';
  llvm::interleaveComma(values, stream,
                        [&](const T &value) { printValue(stream, value); });
  stream << ']';
}

static void printOp(llvm::raw_ostream &stream, const ScheduleStep &step,
                    StringRef handle) {
  stream << transformOpPrefix << step.primitive << ' ' << handle << " {";
  llvm::interleaveComma(step.arguments, stream, [&](const auto &argument) {
    stream << argument.first << " = ";
    std::visit([&](const auto &value) { printValue(stream, value); },
               argument.second);
  });
  stream << "} : !transform.any_op\n";
}

std::string
poly::printScript(ArrayRef<std::pair<RegionSelector, ScheduleTrace>> traces,
                  StringRef cpu, bool isCollapsed) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  stream << "module attributes {"
         << (isCollapsed ? collapsedAttrName.str() + ", " : "")
         << "polymlir.cpu = ";
  printValue(stream, cpu.str());
  stream << ", " << formatVersionAttrName << " = " << formatVersion
         << ", transform.with_named_sequence} {\n"
         << "  transform.named_sequence @__transform_main(%root: "
            "!transform.any_op {transform.readonly}) {\n";
  for (auto [number, entry] : llvm::enumerate(traces)) {
    const auto &[selector, trace] = entry;
    std::string handle = "%region" + std::to_string(number);
    stream << "    " << handle << " = ";
    printOp(stream,
            {"match_region",
             {{"function", selector.function},
              {"index", selector.index.value()},
              {"fingerprint", selector.fingerprint.value()}}},
            "%root");
    for (const ScheduleStep &step : trace)
      printOp(stream.indent(4), step, handle);
  }
  stream << "    transform.yield\n  }\n}\n";
  return text;
}
