//===- RegionModel.cpp - The model that schedules refer to ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Schedule/RegionModel.h"

#include "polymlir/Dialect/Poly/Schedule/Footprint.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

bool poly::sweepsRepeatedly(const Statement &statement) {
  unsigned rank = getDimCount(statement.domain);
  return rank >= 2 && !statement.write().array->isLocal() &&
         getStride(statement.write(), rank - 1) == 1 &&
         llvm::all_of(statement.accesses, [](const Access &access) {
           return access.array->isLocal() || repeatsAlong(access, 0);
         });
}

/// Declares the misalignment of an array that the region traverses repeatedly,
/// if there is one. `scop` is then out of date.
static std::optional<Misalignment>
addAlignmentParameter(const Scop &scop, const Machine &machine) {
  const Statement *deepest = nullptr;
  for (const Statement &statement : scop.statements)
    if (sweepsRepeatedly(statement) &&
        (!deepest ||
         getDimCount(statement.domain) > getDimCount(deepest->domain)))
      deepest = &statement;
  if (!deepest)
    return std::nullopt;
  const Array &array = *deepest->write().array;
  Misalignment misalignment{
      scop.freshName("p"), getByteSize(array),
      std::max<int64_t>(machine.vectorBytes / getByteSize(array), 1)};

  ImplicitLocOpBuilder b(scop.op.getLoc(),
                         *scop.op.getModel().getOps<StmtOp>().begin());
  auto number = [&](int64_t value) {
    return arith::ConstantIndexOp::create(b, value);
  };
  Value position = arith::AddIOp::create(
      b,
      arith::DivUIOp::create(
          b, memref::ExtractAlignedPointerAsIndexOp::create(b, array.memref),
          number(misalignment.elementBytes)),
      memref::ExtractStridedMetadataOp::create(b, array.memref).getOffset());
  ParamOp::create(
      b, misalignment.name,
      arith::RemUIOp::create(b, position, number(misalignment.lanes)));
  return misalignment;
}

/// The name of the source loop over each iterator, or else `d` and its index.
static SmallVector<std::string> findIteratorNames(const LeafWithLoops &leaf) {
  isl::space space = leaf.run->domain.get_space();
  SmallVector<std::string> names;
  for (unsigned dim : llvm::seq(getDimCount(leaf.run->domain))) {
    std::string name = "d" + std::to_string(dim);
    for (auto [loop, row] :
         llvm::zip_equal(leaf.loops, getRows(leaf.run->time)))
      if (getInnermostDim(row) == dim && !hasFloor(row) && !loop->name.empty())
        name = StringRef(loop->name).split('.').first;
    names.push_back(llvm::is_contained(names, name) ? "d" + std::to_string(dim)
                                                    : name);
  }
  return names;
}

RegionModel::RegionModel(ScopOp op, isl::ctx context, const Machine &machine)
    : copy(op.clone()), scop(Scop::loadVerified(*copy, context)),
      misalignment(addAlignmentParameter(*scop, machine)) {
  if (misalignment)
    scop = Scop::loadVerified(*copy, context);
  leaves = collectLeaves(scop->schedule);
  dependences = computeDependences(*scop);
  for (const LeafWithLoops &leaf : leaves)
    iteratorNames.try_emplace(leaf.run->statement->name,
                              findIteratorNames(leaf));
}

SmallVector<std::string>
RegionModel::getIteratorNames(const Statement &statement) const {
  if (auto found = iteratorNames.find(statement.name);
      found != iteratorNames.end())
    return found->second;
  return llvm::map_to_vector(
      llvm::seq(getDimCount(statement.domain)),
      [](unsigned dim) { return "d" + std::to_string(dim); });
}

/// Whether an expression in a trace can use `name` for an iterator.
static bool isUsableName(StringRef name) {
  auto isLetter = [](char c) {
    return llvm::isAlpha(c) || c == '_' || !llvm::isASCII(c);
  };
  bool isNumbered =
      name.size() > 1 && llvm::all_of(name.drop_front(), llvm::isDigit);
  return !name.empty() && isLetter(name.front()) &&
         llvm::all_of(name,
                      [&](char c) {
                        return isLetter(c) || llvm::isDigit(c) || c == '.';
                      }) &&
         !llvm::is_contained({"and", "floor", "mod", "or"}, name) &&
         !(isNumbered && (name.front() == 'p' || name.front() == 'd'));
}

void poly::assignUniqueLoopNames(Operation *root) {
  llvm::StringSet<> taken;
  root->walk<WalkOrder::PreOrder>([&](Operation *nested) {
    if (nested->hasTrait<OpTrait::IsIsolatedFromAbove>())
      taken.clear();
    // Steps may have given several loops of a region one name.
    if (auto region = dyn_cast<ScopOp>(nested); region && hasStatedLoop(region))
      return WalkResult::skip();
    auto loop = dyn_cast<LoopOp>(nested);
    if (!loop)
      return WalkResult::advance();
    unsigned depth = 0;
    for (Operation *op = loop->getParentOp(); isa<LoopOp>(op);
         op = op->getParentOp())
      ++depth;
    std::string base = loop.getName().value_or("").str();
    if (!isUsableName(base))
      base = depth < 6 ? std::string(1, char('i' + depth))
                       : "i" + std::to_string(depth);
    std::string name = base;
    for (unsigned count = 2; !taken.insert(name).second; ++count)
      name = base + "_" + std::to_string(count);
    loop.setName(name);
    return WalkResult::advance();
  });
}

std::string poly::computeFingerprint(ScopOp op) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  op.getModel().walk([&](Operation *inner) {
    stream << inner->getName() << ' ';
    if (auto stmt = dyn_cast<StmtOp>(inner))
      stream << stmt.getDomain();
    else if (auto access = dyn_cast<AccessOpInterface>(inner))
      stream << access.getElement() << access.getValue().getType();
    else if (auto run = dyn_cast<RunOp>(inner))
      stream << run.getTime();
  });
  return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true, 16);
}

std::string poly::describeArray(const Array &array) {
  if (array.isLocal())
    return "a scalar";
  if (std::optional<StringRef> label = cast<ArrayOp>(array.op).getLabel())
    return label->str();
  Value memref = array.memref;
  while (auto view = memref.getDefiningOp<ViewLikeOpInterface>())
    memref = view.getViewSource();
  if (auto argument = dyn_cast<BlockArgument>(memref))
    return "argument " + std::to_string(argument.getArgNumber() + 1);
  if (auto line = memref.getLoc()->findInstanceOf<FileLineColLoc>())
    return "the array from line " + std::to_string(line.getLine());
  return "an array";
}
