//===- Lifetimes.cpp - How long values stay in an array -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Analysis/Lifetimes.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

bool poly::isScalar(const Array &array) {
  if (array.isLocal())
    return array.rank == 0;
  return llvm::all_of(array.memref.getType().getShape(),
                      [](int64_t size) { return size == 1; });
}

/// The ops outside the region that read or write the array, if it is allocated
/// in the region's block and has no alias. Each run of the region then has an
/// allocation of its own.
static std::optional<SmallVector<Operation *>> otherUsersOf(ScopOp scop,
                                                            Value memref) {
  Operation *allocation = memref.getDefiningOp();
  if (!isa_and_present<memref::AllocOp, memref::AllocaOp>(allocation) ||
      allocation->getBlock() != scop->getBlock())
    return std::nullopt;
  SmallVector<Operation *> users;
  for (OpOperand &use : memref.getUses()) {
    Operation *user = use.getOwner();
    if ((isa<ArrayOp>(user) && user->getParentOp() == scop) ||
        isa<memref::DimOp, memref::DeallocOp>(user) ||
        scop.getOriginal().isAncestor(user->getParentRegion()))
      continue;
    bool isStore = isa<memref::StoreOp, affine::AffineStoreOp>(user);
    bool isLoad =
        isa<memref::LoadOp, affine::AffineLoadOp, ArrayOp, PreloadOp>(user);
    if (!isLoad && !(isStore && use.getOperandNumber() == 1))
      return std::nullopt;
    users.push_back(user);
  }
  return users;
}

bool poly::isReadAfter(const Scop &scop, const Array &array) {
  if (array.isLocal())
    return array.result().has_value();
  std::optional<SmallVector<Operation *>> users =
      otherUsersOf(scop.op, array.memref);
  return !users || llvm::any_of(*users, [&](Operation *user) {
    if (isa<memref::StoreOp, affine::AffineStoreOp>(user))
      return false;
    Operation *sibling = scop.op->getBlock()->findAncestorOpInBlock(*user);
    return !sibling || scop.op->isBeforeInBlock(sibling);
  });
}

bool poly::isPrivate(const Scop &scop, const Array &array) {
  if (array.isLocal())
    return true;
  std::optional<SmallVector<Operation *>> users =
      otherUsersOf(scop.op, array.memref);
  return users && users->empty();
}

static unsigned privateDepth(const Web &web, Dataflow &dataflow) {
  const LeafWithLoops &first =
      dataflow.placeOf(*web.accesses.front()->statement);
  const LeafWithLoops &last = dataflow.placeOf(*web.accesses.back()->statement);
  unsigned depth = sharedDepth(first, last);
  for (const Access *read : web.accesses) {
    if (read->isWrite())
      continue;
    for (const Source &source : dataflow.originsOf(*read).sources)
      while (depth > 0 && !holds(source.relation.is_subset(whereEqual(
                              dataflow.iterationOf(*source.writer, depth),
                              dataflow.iterationOf(*read->statement, depth)))))
        --depth;
  }
  return depth;
}

std::vector<Web> poly::findWebs(const Scop &scop, Dataflow &dataflow,
                                const Array &array) {
  SmallVector<const Access *> accesses = dataflow.accessesOf(array);
  DenseMap<const Statement *, unsigned> writeOf;
  for (auto [position, access] : llvm::enumerate(accesses))
    if (access->isWrite())
      writeOf[access->statement] = position;

  llvm::IntEqClasses classes(accesses.size());
  for (auto [position, access] : llvm::enumerate(accesses))
    if (!access->isWrite())
      for (const Source &source : dataflow.originsOf(*access).sources)
        classes.join(position, writeOf.at(source.writer));

  SmallVector<Source, 2> liveOut;
  if (isReadAfter(scop, array))
    liveOut = findLastWrites(dataflow.writesOf(array));
  // Where data decides which write is the last, they must all stay together.
  if (llvm::any_of(liveOut, [](const Source &source) {
        return !source.writer->write().isExact();
      }))
    for (const Source &source : liveOut)
      classes.join(writeOf.at(liveOut[0].writer), writeOf.at(source.writer));

  classes.compress();
  std::vector<Web> webs(classes.getNumClasses());
  bool startsUndefined = isPrivate(scop, array);
  for (auto [position, access] : llvm::enumerate(accesses)) {
    Web &web = webs[classes[position]];
    web.accesses.push_back(access);
    if (!access->isWrite() && !startsUndefined)
      web.isLiveIn |= !isEmpty(dataflow.originsOf(*access).unwritten);
  }
  for (const Source &source : liveOut)
    webs[classes[writeOf.at(source.writer)]].liveOut.push_back(source);
  for (Web &web : webs)
    web.depth = web.isLiveIn ? 0 : privateDepth(web, dataflow);
  return webs;
}

SmallVector<const Statement *> poly::findDeadStatements(const Scop &scop,
                                                        Dataflow &dataflow) {
  llvm::SetVector<const Statement *> live;
  for (const Array &array : scop.arrays) {
    SmallVector<Touch> writes = dataflow.writesOf(array);
    if (!isScalar(array))
      for (const Touch &write : writes)
        live.insert(write.place->run->statement);
    else if (isReadAfter(scop, array))
      for (const Source &source : findLastWrites(writes))
        live.insert(source.writer);
  }
  for (size_t next = 0; next < live.size(); ++next)
    for (const Access &read : live[next]->reads())
      if (isScalar(*read.array))
        for (const Source &source : dataflow.originsOf(read).sources)
          live.insert(source.writer);

  SmallVector<const Statement *> dead;
  for (const LeafWithLoops &place : dataflow.runs())
    if (!live.contains(place.run->statement))
      dead.push_back(place.run->statement);
  return dead;
}
