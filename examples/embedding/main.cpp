// A compiler that adds polymlir's optimiser to a pass manager of its own.

#include "polymlir/Pipelines/Pipelines.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Transforms/Passes.h"

int main(int argc, char **argv) {
  if (argc != 2) {
    llvm::errs() << "usage: my-compiler FILE.mlir\n";
    return 2;
  }
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::MLIRContext context(registry);
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(argv[1], &context);
  if (!module)
    return 1;

  mlir::PassManager passes(&context);
  passes.addPass(mlir::createCSEPass());
  polymlir::OptimizeOptions options;
  options.cpu = "haswell";
  options.parallel = true;
  polymlir::buildOptimizePipeline(passes, options);
  polymlir::buildLowerToLLVMPipeline(passes);
  if (mlir::failed(passes.run(*module)))
    return 1;
  module->print(llvm::outs());
}
