//===- ForwardOperands.cpp - Removes reads of scalars ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A statement that reads a scalar is tied to the one that wrote it. The writes
// of scalars are visited in order, and each read that sees no other write is
// given its value in another way:
//
// - reload: from an element to which the value was copied, and which has not
//   been written since;
// - forward: from a copy of the ops and reads that computed it, if none of the
//   elements that they read has been written since.
//
// Last, a read of any array that can see only one invariant value becomes that
// value, and the writes that are no longer needed go.
//
//===----------------------------------------------------------------------===//

#include "ForwardOperands.h"

#include "polymlir/Dialect/Poly/Analysis/Lifetimes.h"
#include "polymlir/Dialect/Poly/Analysis/Speculation.h"
#include "polymlir/Dialect/Poly/Transforms/Passes.h"

#include "mlir/IR/Matchers.h"

namespace polymlir::poly {
#define GEN_PASS_DEF_FORWARDOPERANDSPASS
#include "polymlir/Dialect/Poly/Transforms/Passes.h.inc"
} // namespace polymlir::poly

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The ops and the reads of a tree that may be computed more often than before.
constexpr unsigned repeatedOpLimit = 3;
constexpr unsigned repeatedReadLimit = 3;

static bool isCheap(Operation &op) {
  if (isa<arith::DivFOp, arith::RemFOp>(op) || isDivision(&op))
    return false;
  return isa_and_present<arith::ArithDialect>(op.getDialect()) ||
         isa<math::FmaOp, math::AbsFOp, math::AbsIOp>(op);
}

static bool isWorthRepeating(const Statement &statement) {
  unsigned ops = 0;
  for (Operation &op : statement.op.getBody()->without_terminator())
    if (!isa<ReadOp>(op) && !matchPattern(&op, m_Constant()) &&
        (!isCheap(op) || ++ops > repeatedOpLimit))
      return false;
  return statement.reads().size() <= repeatedReadLimit;
}

/// What `statement` surely writes, if it is the same for all instances.
static OpFoldResult invariantValueOf(const Statement &statement) {
  if (!statement.write().isExact())
    return {};
  Value value = statement.write().op.getValue();
  Attribute constant;
  if (matchPattern(value, m_Constant(&constant)))
    return constant;
  if (value.getParentBlock() == statement.op.getBody())
    return {};
  return value;
}

namespace {
struct Counts {
  int64_t forwarded = 0, reloaded = 0, known = 0, erased = 0, declined = 0;
};

/// A read that sees only one statement's writes.
struct Use {
  const Statement *reader;
  Operation *op;
  /// { Writer[] -> Reader[] }
  isl::map flow;

  /// Editing a statement moves its accesses, and may merge or drop a read.
  const Access *read() const {
    auto found = llvm::find_if(reader->reads(), [&](const Access &access) {
      return &*access.op == op;
    });
    return found == reader->reads().end() ? nullptr : found;
  }
};

class Forwarder {
public:
  Forwarder(ScopEditor &editor, Counts &counts)
      : editor(editor), dataflow(editor.dataflow), counts(counts) {}

  void run();

private:
  void freeReadersOf(const Statement &writer);
  bool reload(const Use &use, const Use &copy);
  bool forward(const Use &use, const Statement &writer);
  bool useKnownValue(const Access &read);

  ScopEditor &editor;
  Dataflow &dataflow;
  Counts &counts;
};
} // namespace

bool Forwarder::reload(const Use &use, const Use &copy) {
  const Statement &store = *copy.reader;
  const Access &target = store.write();
  if (&store == use.reader || !isCopy(store) ||
      target.array == use.read()->array)
    return false;
  // { Store[] -> Reader[] }: both see the same value.
  isl::map pairs = copy.flow.reverse().apply_range(use.flow).intersect(
      dataflow.order(store, *use.reader));
  if (!holds(use.reader->domain.is_subset(pairs.range())))
    return false;
  std::optional<isl::multi_aff> element =
      asAffine(pairs.reverse().apply_range(target.relation));
  if (!element || dataflow.isOverwritten(target, *use.reader, pairs))
    return false;
  editor.commit([&] { editor.redirect(*use.read(), *target.array, *element); });
  addNote(use.reader->op, "reloaded a value from where it was stored");
  ++counts.reloaded;
  return true;
}

bool Forwarder::forward(const Use &use, const Statement &writer) {
  // A scalar that is read out of its loop could no longer be private to it.
  const LeafWithLoops &place = dataflow.placeOf(writer);
  if (sharedDepth(place, dataflow.placeOf(*use.reader)) < place.loops.size() &&
      llvm::any_of(writer.reads(),
                   [](const Access &read) { return isScalar(*read.array); }))
    return false;
  std::optional<isl::multi_aff> instance = asAffine(use.flow.reverse());
  if (use.reader == &writer || !instance ||
      !editor.canInline(writer, *instance) ||
      llvm::any_of(writer.reads(), [&](const Access &read) {
        return dataflow.isOverwritten(read, *use.reader, use.flow);
      }))
    return false;
  editor.commit([&] { editor.inlineValue(*use.read(), writer, *instance); });
  ++counts.forwarded;
  return true;
}

void Forwarder::freeReadersOf(const Statement &writer) {
  const Array &scalar = *writer.write().array;
  SmallVector<Use> uses;
  // The reads that will still need the write.
  size_t remaining = isReadAfter(editor.scop, scalar) ? 1 : 0;
  for (const Access *read : dataflow.accessesOf(scalar)) {
    if (read->isWrite())
      continue;
    const Origins &origins = dataflow.originsOf(*read);
    if (llvm::none_of(origins.sources, [&](const Source &source) {
          return source.writer == &writer;
        }))
      continue;
    ++remaining;
    if (origins.sources.size() == 1 && !read->isIndirect() &&
        isEmpty(origins.unwritten))
      uses.push_back({read->statement, read->op, origins.sources[0].relation});
  }

  // The last use goes first, while the copies before it are still copies.
  bool mayRepeat = isWorthRepeating(writer);
  bool isLeaf = isCopy(writer) || invariantValueOf(writer);
  for (; !uses.empty(); uses.pop_back()) {
    const Use &use = uses.back();
    auto tryReload = [&] {
      return llvm::any_of(ArrayRef(uses).drop_back(),
                          [&](const Use &copy) { return reload(use, copy); });
    };
    auto tryForward = [&] {
      bool onlyMoves = remaining == 1 && holds(use.flow.is_single_valued());
      return (mayRepeat || onlyMoves) && forward(use, writer);
    };
    if (!use.read() ||
        (isLeaf ? tryForward() || tryReload() : tryReload() || tryForward()))
      --remaining;
    else
      ++counts.declined;
  }
}

bool Forwarder::useKnownValue(const Access &read) {
  // Dataflow is computed only where the write above gives hope.
  const LeafWithLoops *place = &dataflow.placeOf(*read.statement);
  const Statement *above = nullptr;
  for (const Touch &write : dataflow.writesOf(*read.array))
    if (write.place <= place)
      above = write.place->run->statement;
  OpFoldResult value = above ? invariantValueOf(*above) : OpFoldResult();
  if (!value || above == read.statement || !above->reads().empty())
    return false;
  const Origins &origins = dataflow.originsOf(read);
  isl::multi_aff anyInstance = isl::multi_aff::zero(
      read.statement->domain.get_space().map_from_domain_and_range(
          above->domain.get_space()));
  if (!isEmpty(origins.unwritten) ||
      llvm::any_of(origins.sources, [&](const Source &source) {
        return invariantValueOf(*source.writer) != value;
      }))
    return false;
  editor.commit([&] { editor.inlineValue(read, *above, anyInstance); });
  ++counts.known;
  return true;
}

void Forwarder::run() {
  for (const LeafWithLoops &place : dataflow.runs()) {
    const Statement &statement = *place.run->statement;
    while (llvm::any_of(statement.reads(), [&](const Access &read) {
      return useKnownValue(read);
    })) {
    }
    if (isScalar(*statement.write().array) && statement.write().isExact())
      freeReadersOf(statement);
  }
  for (const Statement *dead : findDeadStatements(editor.scop, dataflow)) {
    if (counts.forwarded != 0)
      addNote(dead->op, "forwarded a scalar into its uses");
    editor.commit([&] { editor.erase(*dead); });
    ++counts.erased;
  }
}

void poly::forwardOperands(ScopEditor &editor) {
  Counts counts;
  Forwarder(editor, counts).run();
}

namespace {

struct ForwardOperands : poly::impl::ForwardOperandsPassBase<ForwardOperands> {
  using Base::Base;

  void runOnOperation() override {
    bool changed = false;
    getOperation()->walk([&](ScopOp op) {
      Counts counts;
      changed |= editRegion(
          op, {"operand forwarding", maxOperations, report},
          [&](ScopEditor &editor) { Forwarder(editor, counts).run(); },
          [&]() -> SmallVector<Counter> {
            return {{"forwarded", counts.forwarded},
                    {"reloaded", counts.reloaded},
                    {"known", counts.known},
                    {"erased", counts.erased},
                    {"declined", counts.declined}};
          });
    });
    if (!changed)
      markAllAnalysesPreserved();
  }
};
} // namespace
