//===- Offsets.cpp - Distances that come from data ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An access such as `best[c - weight[i]]` may touch any element, as far as a
// model of both loops can tell. In a model of the inner loop alone the weight
// is a parameter, and the dependences are exact.
//
//===----------------------------------------------------------------------===//

#include "Model.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;

/// A shorter loop does not pay for a guard of its own.
constexpr int64_t shortestLoop = 32;
constexpr unsigned expressionDepthLimit = 8;

/// Whether `value` is the same throughout `loop`, if nothing writes what it
/// reads.
static bool isSteady(Value value, scf::ForOp loop, const NormalForm &form,
                     unsigned depth) {
  if (loop.isDefinedOutsideOfLoop(value))
    return true;
  Operation *op = value.getDefiningOp();
  auto load = dyn_cast_if_present<memref::LoadOp>(op);
  return op && depth < expressionDepthLimit &&
         !(load && form.isLocal(load.getMemref())) &&
         llvm::all_of(
             op->getOperands(),
             [&](Value operand) {
               return isSteady(operand, loop, form, depth + 1);
             });
}

/// Whether `value` is a sum of affine values and steady ones.
static bool movesEvenly(Value value, scf::ForOp loop, const NormalForm &form,
                        Terms &terms, unsigned depth = 0) {
  if (terms.isAffine(value) || isSteady(value, loop, form, 0))
    return true;
  Operation *op = value.getDefiningOp();
  return isa_and_present<arith::AddIOp, arith::SubIOp, arith::IndexCastOp,
                         arith::ExtSIOp>(op) &&
         depth < expressionDepthLimit &&
         llvm::all_of(
             op->getOperands(),
             [&](Value operand) {
               return movesEvenly(operand, loop, form, terms, depth + 1);
             });
}

static unsigned loopDepthOf(Operation *op, const NormalForm &form) {
  unsigned depth = 0;
  for (; op->getBlock() != form.body; op = op->getParentOp())
    depth += isa<scf::ForOp>(op->getParentOp());
  return depth;
}

/// Whether `loop` is a long inner loop, and none in its nest is deeper.
static bool holdsMostWork(scf::ForOp loop, const NormalForm &form) {
  unsigned depth = loopDepthOf(loop, form);
  std::optional<APInt> trips = loop.getStaticTripCount();
  return depth > 0 && !(trips && trips->slt(shortestLoop)) &&
         !form.body->findAncestorOpInBlock(*loop)
              ->walk([&](scf::ForOp other) {
                return loopDepthOf(other, form) > depth
                           ? WalkResult::interrupt()
                           : WalkResult::advance();
              })
              .wasInterrupted();
}

/// Whether two accesses to one array agree in all but the last subscript.
static bool areInOneRow(const Element &first, const Element &second) {
  auto rowOf = [](const Element &element) {
    isl::map map = element.function.as_map();
    return map.project_out(isl::dim::out,
                           getSizeOrThrow(map.dim(isl::dim::out)) - 1, 1);
  };
  return holds(rowOf(first).is_equal(rowOf(second)));
}

void raising::refuseOffsetsFromData(const NormalForm &form,
                                    const Elements &elements, Terms &terms) {
  SmallVector<Operation *> accesses =
      llvm::filter_to_vector(form.accesses(), [&](Operation *access) {
        return elements.contains(access);
      });
  for (Operation *access : accesses) {
    const Element &element = elements.at(access);
    auto loop = access->getParentOfType<scf::ForOp>();
    OperandRange subscripts = subscriptsOf(access);
    if (!loop || !form.contains(loop.getInductionVar()) ||
        element.indirectDims !=
            SmallVector<int64_t>{int64_t(subscripts.size()) - 1} ||
        isSteady(subscripts.back(), loop, form, 0) ||
        !movesEvenly(subscripts.back(), loop, form, terms) ||
        !holdsMostWork(loop, form))
      continue;
    for (Operation *store : accesses)
      if (isa<memref::StoreOp>(store) &&
          store->getParentOfType<scf::ForOp>() == loop &&
          memrefOf(store).get() == memrefOf(access).get() &&
          areInOneRow(element, elements.at(store)))
        refuse("the access", access->getLoc(),
               "has an offset that changes with the outer loops and is not "
               "affine, so the loop around it is raised by itself");
  }
}
