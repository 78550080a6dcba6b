//===- Signature.cpp - What a caller must pass ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Jit/Signature.h"

#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace polymlir;

/// Returns true if `user` is known neither to write `buffer`, nor to give
/// access to it in any other way than by a memref result.
static bool isReadOnlyUse(Operation *user, Value buffer) {
  auto interface = dyn_cast<MemoryEffectOpInterface>(user);
  if (!interface || user->hasTrait<OpTrait::IsTerminator>() ||
      isa<memref::ExtractAlignedPointerAsIndexOp>(user) ||
      !llvm::is_contained({"affine", "arith", "memref", "vector"},
                          user->getName().getDialectNamespace()))
    return false;
  if (isa<memref::StoreOp, affine::AffineStoreOp>(user) &&
      user->getOperand(0) == buffer)
    return false;
  SmallVector<MemoryEffects::EffectInstance> effects;
  interface.getEffects(effects);
  return llvm::none_of(effects, [&](MemoryEffects::EffectInstance &effect) {
    return isa<MemoryEffects::Write>(effect.getEffect()) &&
           (!effect.getValue() || effect.getValue() == buffer);
  });
}

/// Whether anything may write through `argument` or a value derived from it.
static bool mayBeWritten(BlockArgument argument) {
  llvm::SetVector<Value> aliases;
  aliases.insert(argument);
  auto follow = [&](ValueRange values) {
    for (Value value : values)
      if (isa<BaseMemRefType>(value.getType()))
        aliases.insert(value);
  };
  for (size_t next = 0; next < aliases.size(); ++next) {
    Value buffer = aliases[next];
    for (OpOperand &use : buffer.getUses()) {
      Operation *user = use.getOwner();
      follow(user->getResults());
      if (auto call = dyn_cast<func::CallOp>(user)) {
        auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
            call, call.getCalleeAttr());
        if (callee.isExternal())
          return true;
        aliases.insert(callee.getArgument(use.getOperandNumber()));
        continue;
      }
      if (isa<func::ReturnOp>(user))
        continue;
      if (!isReadOnlyUse(user, buffer))
        return true;
    }
  }
  return false;
}

static Extent toExtent(int64_t value) {
  return ShapedType::isDynamic(value) ? Extent() : value;
}

static Operand describeType(Type type) {
  Operand operand;
  operand.type = operand.element = debugString(type);
  auto array = dyn_cast<MemRefType>(type);
  if (!array || !array.isStrided() || array.getMemorySpace())
    return operand;
  auto [strides, offset] = array.getStridesAndOffset();
  operand.element = debugString(array.getElementType());
  operand.isArray = true;
  llvm::append_range(operand.sizes,
                     llvm::map_range(array.getShape(), toExtent));
  llvm::append_range(operand.strides, llvm::map_range(strides, toExtent));
  operand.offset = toExtent(offset);
  operand.isContiguous = array.getLayout().isIdentity();
  return operand;
}

Signature polymlir::describeFunction(func::FuncOp function,
                                     const AsmParserState &names) {
  Signature signature;
  signature.name = function.getName().str();
  const AsmParserState::BlockDefinition *entry =
      names.getBlockDef(&function.front());
  for (BlockArgument argument : function.getArguments()) {
    unsigned position = argument.getArgNumber();
    Operand operand = describeType(argument.getType());
    if (entry && position < entry->arguments.size()) {
      SMRange range = entry->arguments[position].loc;
      operand.name.assign(range.Start.getPointer(), range.End.getPointer());
    }
    operand.mayBeWritten = operand.isArray && mayBeWritten(argument);
    operand.isNoAlias = static_cast<bool>(
        function.getArgAttr(position, LLVM::LLVMDialect::getNoAliasAttrName()));
    signature.arguments.push_back(std::move(operand));
  }
  llvm::append_range(signature.results,
                     llvm::map_range(function.getResultTypes(), describeType));
  return signature;
}
