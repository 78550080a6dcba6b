//===- Safepoints.cpp - Interrupt polls and stack checks ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A safepoint is a load of a flag, and a call if the flag is set:
//
//   for (i = 0; i < n; ++i) {
//     if (poll_flag) poll();
//     for (j = 0; j < m; ++j) a[i][j] += 1;
//   }
//
// They are inserted after LLVM's optimisations, so they cannot prevent any. An
// innermost loop that only traverses memory has none.
//
//===----------------------------------------------------------------------===//

#include "Safepoints.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace polymlir;

/// The most iterations that a nest with constant bounds runs between polls.
constexpr uint64_t iterationLimit = 1 << 16;
/// A function with fewer bytes of static allocas has no frame check.
constexpr uint64_t uncheckedFrameLimit = 4 << 10;

/// Returns the functions that may call themselves, directly or by a pointer.
static SetVector<Function *> findRecursiveFunctions(Module &module) {
  SetVector<Function *> recursive;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    if (component.hasCycle())
      for (CallGraphNode *node : *component)
        if (node->getFunction() && !node->getFunction()->isDeclaration())
          recursive.insert(node->getFunction());
  for (Function &function : module)
    if (!function.isDeclaration() && function.hasAddressTaken())
      recursive.insert(&function);
  return recursive;
}

/// Returns true if `instruction` may be a call that takes a long time.
static bool isCall(const Instruction &instruction) {
  auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  if (!intrinsic)
    return isa<CallBase>(instruction);
  // These become calls of the C library.
  return isa<MemIntrinsic>(intrinsic) ||
         is_contained({Intrinsic::acos, Intrinsic::asin, Intrinsic::atan,
                       Intrinsic::atan2, Intrinsic::cos, Intrinsic::cosh,
                       Intrinsic::exp, Intrinsic::exp2, Intrinsic::log,
                       Intrinsic::log10, Intrinsic::log2, Intrinsic::pow,
                       Intrinsic::sin, Intrinsic::sincos, Intrinsic::sinh,
                       Intrinsic::tan, Intrinsic::tanh},
                      intrinsic->getIntrinsicID());
}

namespace {

struct LoopClassifier {
  /// Returns true if each iteration of `loop` accesses new memory, so that the
  /// size of an array bounds its trip count.
  bool traversesMemory(Loop *loop) const {
    BasicBlock *latch = loop->getLoopLatch();
    for (BasicBlock *block : loop->blocks()) {
      if (!latch || !dominators.dominates(block, latch))
        continue;
      for (Instruction &instruction : *block) {
        Value *pointer = getLoadStorePointerOperand(&instruction);
        auto *address =
            pointer ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(pointer))
                    : nullptr;
        if (address && address->getLoop() == loop &&
            isa<SCEVConstant>(address->getStepRecurrence(evolution)))
          return true;
      }
    }
    return false;
  }

  /// Appends the headers that need a poll in the nest of `loop`. Returns a
  /// bound on the iterations that `loop` runs without one.
  uint64_t collectHeaders(Loop *loop, SetVector<BasicBlock *> &headers) const {
    uint64_t innerCount = 1;
    for (Loop *inner : *loop)
      innerCount = SaturatingAdd(innerCount, collectHeaders(inner, headers));
    bool hasCall = any_of(loop->blocks(), [](BasicBlock *block) {
      return any_of(*block, isCall);
    });
    if (!hasCall) {
      uint64_t count = SaturatingMultiply<uint64_t>(
          evolution.getSmallConstantMaxTripCount(loop), innerCount);
      if (count != 0 && count <= iterationLimit)
        return count;
      if (loop->isInnermost() && traversesMemory(loop))
        return iterationLimit;
    }
    headers.insert(loop->getHeader());
    return 0;
  }

  ScalarEvolution &evolution;
  DominatorTree &dominators;
};

} // namespace

/// Creates a function that polls and preserves its caller's general registers,
/// so that a safepoint hardly changes the register allocation of its loop.
/// `PreserveAll` is unusable: x86 ends such a function with `vzeroupper`.
static Function *createPollThunk(Module &module) {
  IRBuilder<> b(module.getContext());
  Function *thunk = Function::Create(FunctionType::get(b.getVoidTy(), false),
                                     Function::InternalLinkage,
                                     pollFunctionName + ".thunk", module);
  if (module.getTargetTriple().isX86() || module.getTargetTriple().isAArch64())
    thunk->setCallingConv(CallingConv::PreserveMost);
  thunk->addFnAttr(Attribute::Cold);
  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "", thunk));
  b.CreateCall(module.getOrInsertFunction(pollFunctionName, b.getVoidTy()));
  b.CreateRetVoid();
  return thunk;
}

static void insertPoll(BasicBlock &block, Function &thunk) {
  Module &module = *block.getModule();
  IRBuilder<> b(&block, block.getFirstNonPHIOrDbgOrAlloca());
  Value *flag = b.CreateLoad(
      b.getInt32Ty(), module.getOrInsertGlobal(pollFlagName, b.getInt32Ty()),
      /*isVolatile=*/true);
  b.SetInsertPoint(SplitBlockAndInsertIfThen(
      b.CreateIsNotNull(flag), b.GetInsertPoint(), /*Unreachable=*/false,
      MDBuilder(b.getContext()).createUnlikelyBranchWeights()));
  b.CreateCall(&thunk)->setCallingConv(thunk.getCallingConv());
}

void polymlir::insertSafepoints(Module &module,
                                FunctionAnalysisManager &analyses) {
  SetVector<BasicBlock *> blocks;
  for (Function *function : findRecursiveFunctions(module))
    blocks.insert(&function->getEntryBlock());
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    LoopClassifier classifier{
        analyses.getResult<ScalarEvolutionAnalysis>(function),
        analyses.getResult<DominatorTreeAnalysis>(function)};
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function))
      classifier.collectHeaders(loop, blocks);
    // An irreducible cycle is no `Loop`: its back edge's target does not
    // dominate the source.
    SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
    FindFunctionBackedges(function, backEdges);
    for (auto [source, target] : backEdges)
      if (!classifier.dominators.dominates(target, source))
        blocks.insert(const_cast<BasicBlock *>(target));
  }
  analyses.clear();
  if (blocks.empty())
    return;
  Function *thunk = createPollThunk(module);
  for (BasicBlock *block : blocks)
    insertPoll(*block, *thunk);
}

/// Passes the element count of `alloca` through the check, which also keeps the
/// allocation out of the prologue.
static void checkAlloca(AllocaInst &alloca) {
  IRBuilder<> b(&alloca);
  Type *i64 = b.getInt64Ty();
  Module &module = *alloca.getModule();
  Value *elementSize = b.CreateTypeSize(
      i64, module.getDataLayout().getTypeAllocSize(alloca.getAllocatedType()));
  alloca.setOperand(
      0, b.CreateCall(
             module.getOrInsertFunction(checkAllocaFunctionName, i64, i64, i64),
             {b.CreateZExtOrTrunc(alloca.getArraySize(), i64), elementSize}));
}

void polymlir::insertStackChecks(Module &module) {
  SetVector<Function *> checkedFunctions = findRecursiveFunctions(module);
  SmallVector<AllocaInst *> checkedAllocas;
  for (Function &function : module) {
    uint64_t frameSize = 0;
    for (Instruction &instruction :
         make_early_inc_range(instructions(function))) {
      auto *alloca = dyn_cast<AllocaInst>(&instruction);
      if (!alloca)
        continue;
      std::optional<TypeSize> size =
          alloca->getAllocationSize(module.getDataLayout());
      if (!alloca->isStaticAlloca() || !size ||
          size->getKnownMinValue() > staticFrameLimit - frameSize) {
        checkedAllocas.push_back(alloca);
        continue;
      }
      frameSize += size->getKnownMinValue();
      // A poll splits the entry block after its leading allocas.
      if (alloca != &function.front().front())
        alloca->moveBefore(function.front().begin());
    }
    if (frameSize > uncheckedFrameLimit)
      checkedFunctions.insert(&function);
  }
  for (AllocaInst *alloca : checkedAllocas)
    checkAlloca(*alloca);
  for (Function *function : checkedFunctions) {
    IRBuilder<> b(&function->front(),
                  function->front().getFirstNonPHIOrDbgOrAlloca());
    b.CreateCall(
        module.getOrInsertFunction(checkFrameFunctionName, b.getVoidTy()));
  }
}
