//===- NoAlias.cpp - Carry llvm.noalias through the lowering --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "NoAlias.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace polymlir;

/// Whether the function may free `buffer`. It would do so through the
/// descriptor's other pointer, which `noalias` on the data pointer forbids.
static bool mayBeFreed(Value buffer) {
  return llvm::any_of(buffer.getUsers(), [&](Operation *user) {
    if (auto store = dyn_cast<memref::StoreOp>(user))
      return store.getValue() == buffer;
    if (isa<func::ReturnOp>(user))
      return false;
    if (!isa<MemoryEffectOpInterface>(user) ||
        user->hasTrait<OpTrait::IsTerminator>() ||
        hasEffect<MemoryEffects::Free>(user))
      return true;
    return llvm::any_of(user->getResults(), [](Value result) {
      return isa<BaseMemRefType>(result.getType()) && mayBeFreed(result);
    });
  });
}

NoAliasArguments::NoAliasArguments(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>()) {
    // Upstream keeps the attribute on a bare pointer.
    if (function->hasAttr("llvm.bareptr"))
      continue;
    unsigned position = 0;
    for (BlockArgument argument : function.getArguments()) {
      auto type = dyn_cast<MemRefType>(argument.getType());
      if (!type) {
        position += isa<UnrankedMemRefType>(argument.getType())
                        ? UnrankedMemRefDescriptor::getNumUnpackedValues()
                        : 1;
        continue;
      }
      if (function.getArgAttr(argument.getArgNumber(),
                              LLVM::LLVMDialect::getNoAliasAttrName()) &&
          !mayBeFreed(argument))
        pointers[function.getSymNameAttr()].push_back(position + 1);
      position += MemRefDescriptor::getNumUnpackedValues(type);
    }
  }
}

/// Follows an address back through offsets and descriptors.
static Value findBase(Value address) {
  if (auto offset = address.getDefiningOp<LLVM::GEPOp>())
    return findBase(offset.getBase());
  if (auto field = address.getDefiningOp<LLVM::ExtractValueOp>()) {
    Value descriptor = field.getContainer();
    while (auto insert = descriptor.getDefiningOp<LLVM::InsertValueOp>()) {
      if (insert.getPosition() == field.getPosition())
        return findBase(insert.getValue());
      descriptor = insert.getContainer();
    }
  }
  return address;
}

/// Says of each load and store in `region` which of the `exclusive` arguments
/// of `function` it is based on, and which it is not.
static void addAliasScopes(omp::ParallelOp region, LLVM::LLVMFuncOp function,
                           ArrayRef<unsigned> exclusive) {
  MLIRContext *context = region.getContext();
  auto domain = LLVM::AliasScopeDomainAttr::get(context);
  llvm::MapVector<Value, Attribute> scopes;
  for (unsigned position : exclusive)
    scopes[function.getArgument(position)] = LLVM::AliasScopeAttr::get(domain);

  region.walk([&](LLVM::AliasAnalysisOpInterface access) {
    if (!isa<LLVM::LoadOp, LLVM::StoreOp>(access))
      return;
    Value base = findBase(access.getAccessedOperands().front());
    if (!llvm::is_contained(function.getArguments(), base) &&
        !isa_and_present<LLVM::AllocaOp, LLVM::AddressOfOp>(
            base.getDefiningOp()))
      return;
    SmallVector<Attribute> others;
    for (auto [argument, scope] : scopes) {
      if (argument == base)
        access.setAliasScopes(ArrayAttr::get(context, scope));
      else
        others.push_back(scope);
    }
    if (!others.empty())
      access.setNoAliasScopes(ArrayAttr::get(context, others));
  });
}

void NoAliasArguments::restore(ModuleOp module) const {
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    auto found = pointers.find(function.getSymNameAttr());
    if (found == pointers.end())
      continue;
    for (unsigned position : found->second)
      function.setArgAttr(position, LLVM::LLVMDialect::getNoAliasAttrName(),
                          UnitAttr::get(module.getContext()));
    function.walk<WalkOrder::PreOrder>([&](omp::ParallelOp region) {
      addAliasScopes(region, function, found->second);
      return WalkResult::skip();
    });
  }
}
