//===- ScopEditor.cpp - Changes a region and its model --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ScopEditor.h"

#include "Evaluation.h"

#include "polymlir/Dialect/Poly/Analysis/Dependences.h"
#include "polymlir/Dialect/Poly/Analysis/Speculation.h"

#include "polymlir/Dialect/Poly/Analysis/Lifetimes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The model hands out constant views of what the editor owns.
template <typename T>
static T &editable(const T &part) {
  return const_cast<T &>(part);
}

void ScopEditor::commit(function_ref<void()> step) {
  context.withoutQuota(step);
  changed = true;
}

const Array &ScopEditor::addLocal(unsigned rank, Type elementType) {
  OpBuilder builder(*scop.op.getModel().getOps<StmtOp>().begin());
  return *scop.loadLocal(LocalOp::create(builder, scop.op.getLoc(),
                                         scop.freshName("L"), rank, elementType,
                                         IntegerAttr()));
}

void ScopEditor::redirect(const Access &access, const Array &array,
                          const isl::pw_multi_aff &function) {
  if (access.isWrite()) {
    dataflow.forget(*access.array);
    dataflow.forget(array);
  } else {
    dataflow.forget(access.op);
  }
  Access &edited = editable(access);
  edited.array = &array;
  edited.function = function.set_range_tuple(array.name);
  edited.relation =
      edited.function.as_map().intersect_domain(access.statement->domain);
  edited.op.setElement(toText(edited.function));
}

bool ScopEditor::canInline(const Statement &source,
                           const isl::multi_aff &instance) const {
  return llvm::all_of(source.op.getBody()->getArguments(),
                      [&](BlockArgument counter) {
                        return counter.use_empty() ||
                               !hasFloor(instance.at(counter.getArgNumber()));
                      });
}

void ScopEditor::inlineValue(const Access &read, const Statement &source,
                             const isl::multi_aff &instance) {
  Statement &reader = editable(*read.statement);
  Operation *replaced = read.op;
  ImplicitLocOpBuilder builder(replaced->getLoc(), replaced);
  IRMapping copies;
  for (BlockArgument counter : source.op.getBody()->getArguments())
    if (!counter.use_empty())
      copies.map(counter, evaluate(builder, instance.at(counter.getArgNumber()),
                                   scop, reader.op.getBody()->getArguments()));
  for (Operation &op : source.op.getBody()->without_terminator())
    builder.clone(op, copies);
  replaced->getResult(0).replaceAllUsesWith(
      copies.lookupOrDefault(source.write().op.getValue()));

  for (const Access &original : source.reads()) {
    auto copy = cast<AccessOpInterface>(copies.lookup(&*original.op));
    isl::pw_multi_aff function = original.function.pullback(instance);
    if (!holds(function.isa_multi_aff()))
      function = function.gist(reader.domain);
    copy.setElement(toText(function));
    reader.accesses.push_back(
        {copy, &reader, original.array, function,
         original.relation.preimage_domain(instance).intersect_domain(
             reader.domain)});
  }
  tidy(reader);
}

/// Merges equal reads, drops unused ops and puts the accesses in order.
void ScopEditor::tidy(Statement &statement) {
  std::vector<Access> &accesses = statement.accesses;
  llvm::sort(accesses, [](const Access &first, const Access &second) {
    return first.op->isBeforeInBlock(second.op);
  });
  for (auto [position, read] : llvm::enumerate(statement.reads()))
    for (const Access &earlier : statement.reads().take_front(position))
      if (read.isExact() && earlier.isExact() &&
          read.op.getElement() == earlier.op.getElement() &&
          !earlier.op->use_empty())
        read.op->replaceAllUsesWith(earlier.op);
  for (Operation &op :
       llvm::make_early_inc_range(llvm::reverse(*statement.op.getBody()))) {
    if (!op.use_empty() || isa<WriteOp>(op))
      continue;
    llvm::erase_if(accesses,
                   [&](const Access &access) { return &*access.op == &op; });
    dataflow.forget(&op);
    op.dropAllReferences();
    op.moveBefore(&discarded, discarded.end());
  }
}

const Statement &ScopEditor::addCopy(Side side, const Statement &beside,
                                     unsigned depth, const isl::set &domain,
                                     const Array &array,
                                     const isl::multi_aff &element) {
  std::string name = scop.freshName("Out");
  isl::set instances = domain.set_tuple_id(name).coalesce();
  isl::multi_aff counters =
      isl::multi_aff::identity_on_domain(instances.get_space());
  counters = buildTuple(instances.get_space(), getRows(counters));
  std::string access =
      toText(element.pullback(counters).set_range_tuple(array.name));

  OpBuilder builder(scop.scheduleOp);
  Location loc = beside.op.getLoc();
  auto stmt =
      StmtOp::create(builder, loc, builder.getStringAttr(toText(instances)),
                     nullptr, beside.op.getNestAttr(), nullptr);
  Block *body = builder.createBlock(&stmt.getRegion());
  for ([[maybe_unused]] unsigned dim : llvm::seq(getDimCount(domain)))
    body->addArgument(builder.getIndexType(), loc);
  WriteOp::create(builder, loc,
                  ReadOp::create(builder, loc, array.elementType, access),
                  access);
  FailureOr<const Statement *> copy = scop.loadStatement(stmt);
  if (failed(copy))
    throw IslFailure();

  ScheduleNode node;
  node.run = {*copy, (*copy)->domain, counters};
  for (unsigned dim = depth; dim < getDimCount(domain); ++dim) {
    ScheduleNode loop;
    loop.children.push_back(std::move(node));
    node = std::move(loop);
  }
  const LeafWithLoops &place = dataflow.placeOf(beside);
  std::vector<ScheduleNode> &siblings =
      depth == 0 ? scop.schedule : editable(*place.loops[depth - 1]).children;
  auto holder = llvm::find_if(siblings, [&](const ScheduleNode &sibling) {
    return depth < place.loops.size() ? &sibling == place.loops[depth]
                                      : &sibling.run == place.run;
  });
  siblings.insert(side == Side::After ? std::next(holder) : holder,
                  std::move(node));
  dataflow.reschedule();
  dataflow.forget(array);
  return **copy;
}

void ScopEditor::selectInsteadOfPredicate(const Statement &statement) {
  Access old = statement.write();
  auto write = cast<WriteOp>(old.op.getOperation());
  ImplicitLocOpBuilder builder(write.getLoc(), write);
  auto read =
      ReadOp::create(builder, old.array->elementType, write.getElement());
  old.op = cast<AccessOpInterface>(read.getOperation());
  Value selected = arith::SelectOp::create(builder, write.getPredicate(),
                                           write.getValue(), read.getValue());
  write.getPredicateMutable().clear();
  write.getValueMutable().assign(selected);
  dataflow.forget(*old.array);
  editable(statement).accesses.push_back(old);
  tidy(editable(statement));
}

void ScopEditor::setWrittenValue(const Statement &statement, Value value) {
  cast<WriteOp>(statement.write().op.getOperation())
      .getValueMutable()
      .assign(value);
  tidy(editable(statement));
}

void ScopEditor::dropPredicates(const Statement &statement,
                                ArrayRef<const Access *> reads) {
  for (const Access *read : reads)
    cast<ReadOp>(read->op.getOperation()).getPredicateMutable().clear();
  tidy(editable(statement));
}

void ScopEditor::recount(const Statement &statement, const isl::set &domain,
                         const isl::multi_aff &instance) {
  Block *body = statement.op.getBody();
  unsigned rank = body->getNumArguments();
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(statement.op.getLoc(), body);
  for ([[maybe_unused]] unsigned dim : llvm::seq(getDimCount(domain)))
    body->addArgument(builder.getIndexType(), builder.getLoc());
  for (BlockArgument counter : body->getArguments().take_front(rank))
    if (!counter.use_empty())
      counter.replaceAllUsesWith(
          evaluate(builder, instance.at(counter.getArgNumber()), scop,
                   body->getArguments().drop_front(rank)));
  body->eraseArguments(0, rank);
  statement.op.setReindexed(true);

  ScheduleLeaf &run = editable(*dataflow.placeOf(statement).run);
  run.time = run.time.pullback(instance);
  run.domain = editable(statement).domain = domain;
  statement.op.setDomain(toText(domain));
  for (const Access &access : statement.accesses) {
    isl::pw_multi_aff function = access.function.pullback(instance);
    // The new counters may decide a floor.
    if (holds(function.involves_locals()))
      function = function.gist(domain);
    redirect(access, *access.array, function);
  }
}

void ScopEditor::unrollReduction(const Statement &statement,
                                 ArrayRef<CounterRange> window) {
  Block *body = statement.op.getBody();
  Operation *update = statement.write().op.getValue().getDefiningOp();
  // In another order, a partial sum may overflow where none did.
  makeSpeculatable(update);
  Value accumulator = matchReduction(statement)->accumulator->op.getValue();
  OpOperand &term = update->getOpOperand(update->getOperand(0) == accumulator);
  update->moveBefore(&body->back());
  SmallVector<Operation *> ops = llvm::to_vector(llvm::make_pointer_range(
      llvm::make_range(body->begin(), update->getIterator())));
  std::vector<Access> reads = statement.reads();

  // { Outer[] -> Stmt[] }, at the place in the window that is being built.
  unsigned rank = getDimCount(statement.domain) - window.size();
  isl::set domain =
      projectOnto(statement.domain, rank).set_tuple_id(statement.name);
  isl::space space = domain.get_space();
  SmallVector<isl::aff> counters = llvm::map_to_vector(
      llvm::seq(rank), [&](unsigned dim) { return variable(space, dim); });
  auto instance = [&] {
    return buildTuple(space, counters).set_range_tuple(statement.name);
  };

  OpBuilder builder(update);
  auto build = [&](auto &self, ArrayRef<CounterRange> ranges) -> Value {
    if (ranges.empty()) {
      IRMapping copies;
      for (Operation *op : ops)
        builder.clone(*op, copies);
      for (Access read : reads) {
        read.op = cast<AccessOpInterface>(copies.lookup(&*read.op));

        read.function = read.function.pullback(instance());
        editable(statement).accesses.push_back(read);
      }
      return copies.lookupOrDefault(term.get());
    }
    Value total;
    for (int64_t value :
         llvm::seq_inclusive(ranges.front().least, ranges.front().most)) {
      counters.push_back(constant(space, value));
      Value next = self(self, ranges.drop_front());
      counters.pop_back();
      if (total) {
        Operation *combined = builder.clone(*update);
        combined->setOperands({total, next});
        next = combined->getResult(0);
      }
      total = next;
    }
    return total;
  };
  term.set(build(build, window));

  for (const CounterRange &range : window)
    counters.push_back(constant(space, range.least));
  const LeafWithLoops &place = dataflow.placeOf(statement);
  ScheduleNode leaf;
  leaf.run = {&statement, domain,
              truncateSchedule(place.run->time, rank).pullback(instance())};
  editable(*place.loops[rank]) = leaf;
  dataflow.reschedule();
  body->eraseArguments(rank, window.size());
  editable(statement).domain = domain;
  statement.op.setDomain(toText(domain));
  for (auto [position, access] : llvm::enumerate(statement.accesses))
    redirect(access, *access.array,
             position <= reads.size() ? access.function.pullback(instance())
                                      : access.function);
  tidy(editable(statement));
}

void ScopEditor::restrictDomain(const Statement &statement,
                                const isl::set &kept) {
  isl::set domain = statement.domain.intersect(kept).coalesce();
  editable(statement).domain = domain;
  editable(*dataflow.placeOf(statement).run).domain = domain;
  statement.op.setDomain(toText(domain));
  for (Access &access : editable(statement).accesses) {
    access.relation = access.relation.intersect_domain(domain);
    dataflow.forget(access.op);
  }
  dataflow.forget(*statement.write().array);
}

static void eraseLeaf(std::vector<ScheduleNode> &nodes,
                      const Statement &statement) {
  for (ScheduleNode &node : nodes)
    eraseLeaf(node.children, statement);
  llvm::erase_if(nodes, [&](const ScheduleNode &node) {
    return node.isLeaf() ? node.run.statement == &statement
                         : node.children.empty();
  });
}

void ScopEditor::erase(const Statement &statement) {
  for (const Access &read : statement.reads())
    dataflow.forget(read.op);
  dataflow.forget(*statement.write().array);
  eraseLeaf(scop.schedule, statement);
  dataflow.reschedule();
  editable(statement).accesses.clear();
  statement.op.erase();
  statement.op = nullptr;
}

void ScopEditor::finish() {
  scop.storeSchedule();
  DenseSet<const Array *> used;
  for (const Statement &statement : scop.statements) {
    for (const Access &access : statement.accesses)
      used.insert(access.array);
    // An inlined op may use any value of the model.
    if (statement.op)
      statement.op->moveBefore(&scop.op.getModel().front().back());
  }
  scop.scheduleOp->moveBefore(&scop.op.getModel().front().back());
  // Other memory stays declared: the edits relied on its not overlapping.
  for (const Array &array : scop.arrays)
    if (!used.contains(&array) && isPrivate(scop, array) && !array.result())
      array.op->erase();
}

/// Whether each statement is one leaf, in serial loops.
static bool isUnscheduled(const Scop &scop) {
  DenseSet<const Statement *> seen;
  return llvm::all_of(
      collectLeaves(scop.schedule), [&](const LeafWithLoops &place) {
        return seen.insert(place.run->statement).second &&
               llvm::all_of(place.loops, [](const ScheduleNode *loop) {
                 return loop->kind == LoopKind::Serial && !loop->isStated;
               });
      });
}

bool poly::editRegion(ScopOp op, const EditSettings &settings,
                      function_ref<void(ScopEditor &)> edit,
                      function_ref<SmallVector<Counter>()> counters) {
  IslContext context;
  std::unique_ptr<Scop> scop;
  // The verifier has read the region within a quota.
  if (!context.attempt(0,
                       [&] { scop = Scop::loadVerified(op, context.get()); }))
    return false;

  ScopEditor editor(context, *scop);
  std::string outcome;
  std::expected<void, AttemptError> finished;
  if (isUnscheduled(*scop))
    finished = context.attempt(settings.quota, [&] { edit(editor); });
  else
    outcome = " declined, as the region is already scheduled";
  if (editor.hasChanged() && !context.attempt(0, [&] { editor.finish(); }))
    llvm::report_fatal_error("isl cannot print a schedule that it has read");
  if (!finished) {
    outcome = " " + finished.error().message;
    addNote(op, settings.name + outcome);
  }
  if (settings.report)
    emitReport(op, settings.name, true, editor.hasChanged(),
               settings.name + outcome, counters());
  return editor.hasChanged();
}

bool poly::editRegions(Operation *root, const EditSettings &settings,
                       StringRef counter,
                       function_ref<void(ScopEditor &, int64_t &)> edit) {
  bool changed = false;
  root->walk([&](ScopOp op) {
    int64_t count = 0;
    changed |= editRegion(
        op, settings, [&](ScopEditor &editor) { edit(editor, count); },
        [&]() -> SmallVector<Counter> { return {{counter, count}}; });
  });
  return changed;
}
