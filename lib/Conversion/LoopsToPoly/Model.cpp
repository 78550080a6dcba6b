//===- Model.cpp - Domains and accesses of a normal form ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Model.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;

namespace {

struct Modeller {
  void visit(Block &block);
  /// Gives the parameters that it excludes.
  isl::set require(const Requirement &requirement, Operation *op,
                   const Scope &scope);
  Element elementOf(Operation *access, const Scope &scope);
  isl::set footprintOf(Operation *access);
  void checkPreloads();

  const NormalForm &form;
  Terms &terms;
  Translation &translation;
  Elements elements;
};

} // namespace

[[noreturn]] static void refuseBounds(Location loc) {
  refuse("the loop", loc,
         "has a bound or a step that is not affine in the outer counters and "
         "in values that are fixed during the nest");
}

isl::set Modeller::require(const Requirement &requirement, Operation *op,
                           const Scope &scope) {
  if (requirement.value.getType().isIndex()) {
    if (!terms.isAffine(requirement.value))
      refuseBounds(op->getLoc());
    return translation.functionOf(requirement.value, Reading::Signed, scope)
        .invalid;
  }
  if (terms.isAffineCondition(requirement.value)) {
    auto [met, invalid] = translation.setOf(requirement.value, scope);
    if (std::optional<isl::set> unmet = translation.exclude(
            scope.domain.subtract(met), scope, requirement.reason))
      return invalid.unite(*unmet);
  }
  // An access can do without the view that brought its requirements.
  if (isa<memref::LoadOp, memref::StoreOp>(op))
    throw TooBold{&Ambitions::views};
  refuse("the loop", op->getLoc(),
         "has a counter that may wrap around; use a wider type");
}

Element Modeller::elementOf(Operation *access, const Scope &scope) {
  isl::space space = scope.domain.get_space();
  Element element{buildTuple(space, {}), {}, isl::set::empty(space.params())};
  for (auto [dim, subscript] : llvm::enumerate(subscriptsOf(access))) {
    isl::pw_aff row = constant(space, 0);
    if (terms.isAffine(subscript)) {
      auto function = translation.functionOf(subscript, Reading::Signed, scope);
      row = function.object;
      element.invalid = element.invalid.unite(function.invalid).coalesce();
    } else if (form.isLocal(memrefOf(access).get())) {
      refuse("the access", access->getLoc(),
             "has a subscript that is not affine, into a buffer that is "
             "allocated in the nest; allocate it before the nest");
    } else {
      element.indirectDims.push_back(dim);
    }
    element.function =
        element.function.flat_range_product(isl::pw_multi_aff(row));
  }
  return element;
}

static bool isEmptyBranch(Block *block) {
  return block->without_terminator().empty();
}

void Modeller::visit(Block &block) {
  const Scope *scope = translation.scopeOf(&block);
  if (!scope)
    return;
  for (Operation &op : block) {
    SmallVector<isl::set> unmet;
    for (const Requirement &requirement : form.requirements.lookup(&op))
      unmet.push_back(require(requirement, &op, *scope));
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      if (!terms.isAffine(loop.getInductionVar()))
        refuseBounds(loop.getLoc());
      translation.enter(loop);
      visit(*loop.getBody());
    } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
      for (Block *side : {branch.thenBlock(), branch.elseBlock()}) {
        if (isEmptyBranch(side))
          continue;
        translation.enter(branch, side == branch.thenBlock());
        visit(*side);
      }
    } else if (isa<memref::LoadOp, memref::StoreOp>(op)) {
      Element element = elementOf(&op, *scope);
      for (const isl::set &invalid : unmet)
        element.invalid = element.invalid.unite(invalid).coalesce();
      elements[&op] = element;
    }
  }
}

/// { [subscripts] }: all that the access may touch.
isl::set Modeller::footprintOf(Operation *access) {
  const Element &element = elements.at(access);
  isl::set touched = translation.scopeOf(access->getBlock())
                         ->domain.apply(element.function.as_map());
  for (int64_t dim : element.indirectDims)
    touched = touched.eliminate(isl::dim::set, dim, 1);
  return touched;
}

void Modeller::checkPreloads() {
  if (translation.preloaded().empty())
    return;
  // A preload runs before the guard, and a view may reach past its array.
  for (memref::LoadOp load : translation.preloaded())
    if (form.requirements.contains(load))
      throw TooBold{&Ambitions::views};
  SmallVector<Operation *> accesses = form.accesses();
  for (memref::LoadOp load : translation.preloaded())
    for (Operation *access : accesses)
      if (isa<memref::StoreOp>(access) && elements.contains(access) &&
          memrefOf(access).get() == load.getMemref() &&
          !isEmpty(footprintOf(load)
                       .intersect(footprintOf(access))
                       .intersect_params(translation.context())))
        throw TooBold{&Ambitions::writtenLoads};
}

Elements raising::modelAccesses(const NormalForm &form, Terms &terms,
                                Translation &translation) {
  Modeller modeller{form, terms, translation, Elements()};
  translation.enter(form.body);
  modeller.visit(*form.body);
  modeller.checkPreloads();
  return std::move(modeller.elements);
}
