//===- Invariants.cpp - Values that are fixed in a region -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Invariants.h"

#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;

/// How far expressions outside the region are compared.
constexpr unsigned comparisonDepth = 16;

Invariants::Kind Invariants::classify(Operation *op) {
  Kind kind = Kind::Fixed;
  if (auto load = dyn_cast<memref::LoadOp>(op)) {
    if (!loadable.contains(load.getMemref()))
      return Kind::Varying;
    // Where its condition is false, the memory may be gone.
    Value predicate = form.predicates.lookup(load);
    kind = std::max(Kind::Loaded, predicate ? kindOf(predicate) : kind);
  } else if (!poly::canSpeculate(op)) {
    return Kind::Varying;
  }
  for (Value operand : op->getOperands())
    kind = std::max(kind, kindOf(operand));
  return kind;
}

Invariants::Kind Invariants::kindOf(Value value) {
  if (auto found = kinds.find(value); found != kinds.end())
    return found->second;
  Kind kind = Kind::Fixed;
  if (form.contains(value))
    kind = isa<BlockArgument>(value) ? Kind::Varying
                                     : classify(value.getDefiningOp());
  return kinds[value] = kind;
}

void Invariants::allowLoads(bool fromWrittenArrays) {
  SmallVector<Operation *> accesses = form.accesses();
  for (Operation *access : accesses)
    if (!form.isLocal(memrefOf(access).get()))
      loadable.insert(memrefOf(access).get());
  for (Operation *access : accesses)
    if (isa<memref::StoreOp>(access) &&
        (!fromWrittenArrays || subscriptsOf(access).empty()))
      loadable.erase(memrefOf(access).get());
  kinds.clear();
}

Invariants::Key Invariants::keyOf(OpResult result, ValueRange operands) {
  Operation *op = result.getOwner();
  Builder builder(op->getContext());
  Key key{op->getName().getAsOpaquePointer(),
          op->getAttrDictionary().getAsOpaquePointer(),
          result.getType().getAsOpaquePointer(),
          builder.getIndexAttr(result.getResultNumber()).getAsOpaquePointer()};
  for (Value operand : operands)
    key.push_back(operand.getAsOpaquePointer());
  return key;
}

Value Invariants::representative(Value value, unsigned depth) {
  if (Value found = known.lookup(value))
    return found;
  Operation *op = value.getDefiningOp();
  if (!op || op->getNumRegions() != 0 || !isMemoryEffectFree(op) ||
      depth == comparisonDepth)
    return known[value] = value;
  SmallVector<Value> operands =
      llvm::map_to_vector(op->getOperands(), [&](Value operand) {
        return representative(operand, depth + 1);
      });
  Key key = keyOf(cast<OpResult>(value), operands);
  if (auto found = expressions.find(key); found != expressions.end())
    return known[value] = found->second;

  Value simpler = value;
  FormBuilder builder = builderAt(op->getLoc());
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op)) {
    simpler = builder.expand(apply.getAffineMap(), operands).front();
  } else if (isa<memref::DimOp>(op)) {
    simpler = builder.createOrFold<memref::DimOp>(operands[0], operands[1]);
    auto dim = simpler.getDefiningOp<memref::DimOp>();
    if (dim && dim.getSource() == operands[0])
      simpler = value;
  }
  if (simpler != value)
    simpler = representative(simpler, depth + 1);
  expressions[key] = simpler;
  return known[value] = simpler;
}

Value Invariants::hoist(Value value,
                        function_ref<Value(memref::LoadOp)> preload) {
  if (!form.contains(value))
    return representative(value);
  if (Value found = known.lookup(value))
    return found;
  Operation *op = value.getDefiningOp();
  if (auto load = dyn_cast<memref::LoadOp>(op)) {
    Value loaded = preload(load);
    return known[value] = loaded;
  }
  SmallVector<Value> operands =
      llvm::map_to_vector(op->getOperands(), [&](Value operand) {
        return hoist(operand, preload);
      });
  auto result = cast<OpResult>(value);
  Value &hoisted = expressions[keyOf(result, operands)];
  if (!hoisted) {
    Operation *copy = builderAt(op->getLoc()).clone(*op);
    copy->setOperands(operands);
    poly::makeSpeculatable(copy);
    hoisted = copy->getResult(result.getResultNumber());
    known[hoisted] = hoisted;
  }
  return known[value] = hoisted;
}
