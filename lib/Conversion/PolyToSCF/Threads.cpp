//===- Threads.cpp - Loops that OpenMP runs -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Threads.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

static Value query(IndexBuilder &b, Operation *near, StringRef name) {
  Operation *table = SymbolTable::getNearestSymbolTable(near);
  FunctionType type = b.builder.getFunctionType({}, b.builder.getI32Type());
  Operation *symbol = SymbolTable::lookupSymbolIn(table, name);
  if (!symbol) {
    OpBuilder top = OpBuilder::atBlockBegin(&table->getRegion(0).front());
    symbol = func::FuncOp::create(top, table->getLoc(), name, type);
    SymbolTable::setSymbolVisibility(symbol, SymbolTable::Visibility::Private);
  }
  auto function = dyn_cast<func::FuncOp>(symbol);
  if (!function || !function.isExternal() || function.getFunctionType() != type)
    throw IslFailure{"the module defines its own " + name.str()};
  return b.create<arith::IndexCastOp>(
      b.builder.getIndexType(), b.create<func::CallOp>(function).getResult(0));
}

Value poly::buildThreadLimit(IndexBuilder &b, Operation *near) {
  return query(b, near, "omp_get_max_threads");
}

Value poly::buildThreadNumber(IndexBuilder &b, Operation *near) {
  return query(b, near, "omp_get_thread_num");
}

void poly::buildThreadedLoop(IndexBuilder &b, const Interval &range,
                             Value worthwhile, function_ref<void()> prologue,
                             function_ref<void(Value)> body) {
  auto team = b.create<omp::ParallelOp>();
  if (worthwhile)
    team.getIfExprMutable().assign(worthwhile);
  IndexBuilder::Scope inTeam(b, &team.getRegion().emplaceBlock());
  prologue();
  omp::LoopNestOperands operands;
  operands.loopLowerBounds = {range.lower};
  operands.loopUpperBounds = {range.upper};
  operands.loopSteps = {b.index(1)};
  operands.collapseNumLoops = b.builder.getI64IntegerAttr(1);
  auto sharing = b.create<omp::WsloopOp>();
  // Guided scheduling balances triangular loops, and cores of unequal speed.
  sharing.setScheduleKind(omp::ClauseScheduleKind::Guided);
  sharing.setNowait(true);
  b.create<omp::TerminatorOp>();

  IndexBuilder::Scope inSharing(b, &sharing.getRegion().emplaceBlock());
  auto loop = b.create<omp::LoopNestOp>(operands);
  Block &block = loop.getRegion().emplaceBlock();
  IndexBuilder::Scope inLoop(b, &block);
  body(block.addArgument(b.builder.getIndexType(), b.loc));
  b.create<omp::YieldOp>(ValueRange());
}
