//===- Correspondence.cpp - What two models have in common ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Correspondence.h"

#include "polymlir/Dialect/Poly/Analysis/Witness.h"

#include "polymlir/Dialect/Poly/Analysis/Lifetimes.h"
#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "mlir/Interfaces/CallInterfaces.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

isl::map poly::equalCoordinates(const isl::space &from, const isl::space &to) {
  isl::space space = from.map_from_domain_and_range(to);
  if (getSizeOrThrow(from.dim(isl::dim::set)) !=
      getSizeOrThrow(to.dim(isl::dim::set)))
    return isl::map::empty(space);
  return isl::map::identity(space);
}

isl::map poly::equalInstances(const Statement &want, const Statement &have) {
  return equalCoordinates(want.domain.get_space(), have.domain.get_space())
      .intersect_domain(want.domain)
      .intersect_range(have.domain);
}

bool poly::areAlike(Value want, Value have) {
  auto first = dyn_cast<OpResult>(want);
  auto second = dyn_cast<OpResult>(have);
  if (!first || !second || first.getResultNumber() != second.getResultNumber())
    return false;
  Operation *one = first.getOwner();
  Operation *other = second.getOwner();
  bool isPureCall = isa<CallOpInterface>(one) &&
                    isa<StmtOp>(one->getParentOp()) &&
                    isa<StmtOp>(other->getParentOp());
  return one->getName() == other->getName() && one->getNumRegions() == 0 &&
         (isMemoryEffectFree(one) || isa<PreloadOp>(one) || isPureCall) &&
         want.getType() == have.getType() &&
         one->getNumOperands() == other->getNumOperands() &&
         one->getAttrDictionary() == other->getAttrDictionary();
}

bool Correspondence::isSameInvariant(Value want, Value have) {
  if (outside.lookupOrNull(have) == want)
    return true;
  if (auto found = invariants.find({want, have}); found != invariants.end())
    return found->second;
  bool same = areAlike(want, have) &&
              llvm::all_of_zip(want.getDefiningOp()->getOperands(),
                               have.getDefiningOp()->getOperands(),
                               [&](Value first, Value second) {
                                 return isSameInvariant(first, second);
                               });
  return invariants[{want, have}] = same;
}

void Correspondence::followSpeculation(Value want, Value have) {
  Operation *op = want.getDefiningOp();
  Operation *hoisted = have.getDefiningOp();
  if (op && hoisted && op->getName() == hoisted->getName() &&
      isa<StmtOp>(op->getParentOp()) && isa<ScopOp>(hoisted->getParentOp()) &&
      speculated.insert(op).second)
    makeSpeculatable(op);
}

const Array *Correspondence::counterpartOf(const Array &before) {
  for (const Array &array : scop.arrays)
    if (before.isLocal()
            ? before.result() && array.result() == before.result()
            : !array.isLocal() && isSameInvariant(before.memref, array.memref))
      return &array;
  return nullptr;
}

std::optional<Objection> Correspondence::checkDeclarations() {
  for (ParamOp before : reference.parameters)
    if (llvm::none_of(scop.parameters, [&](ParamOp parameter) {
          return parameter.getName() == before.getName() &&
                 isSameInvariant(before.getValue(), parameter.getValue());
        }))
      return Objection{scop.op,
                       "the parameter " + before.getName().str() +
                           " is not the one that raising gives",
                       false};
  isl::set unchecked = scop.context.subtract(reference.context);
  if (!isEmpty(unchecked))
    return Objection{scop.op, "no poly.assume says that the model is wrong" +
                                  Witness(unchecked).parameters()};
  for (const Statement &statement : scop.statements) {
    const Array *written = statement.write().array;
    if (isReadAfter(scop, *written) &&
        llvm::none_of(reference.arrays, [&](const Array &before) {
          return counterpartOf(before) == written;
        }))
      return Objection{statement.op,
                       "the original does not write " + written->name};
  }
  return std::nullopt;
}
