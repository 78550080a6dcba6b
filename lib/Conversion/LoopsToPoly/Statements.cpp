//===- Statements.cpp - Cut a normal form into statements -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each store ends a statement, which takes in the tree of ops that it needs.
// Trees with no load and no call are copied into every user. Any other value
// gets a statement and a local of its own if several statements use it, if it
// is used in a deeper loop, or if it is a load that its user's statement would
// repeat after a store to the same array.
//
//===----------------------------------------------------------------------===//

#include "Model.h"

#include "polymlir/Isl/Spaces.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;

namespace {

class StatementBuilder {
public:
  StatementBuilder(const NormalForm &form, const Elements &elements,
                   Invariants &invariants, Translation &translation)
      : form(form), elements(elements), invariants(invariants),
        translation(translation) {}

  void run();

private:
  /// The statement that is being built.
  struct Draft {
    std::string name;
    const Scope &scope;
    /// The value that it computes for a local, if it is not a store.
    Value own;
    OpBuilder builder;
    IRMapping values;
  };

  SmallVector<Value> indirectSubscripts(Operation *access) const;
  SmallVector<Value> inputsOf(Operation *op) const;
  void number(Block &block);
  bool canJoin(Operation *op, Operation *user) const;
  void findOwnStatements();

  const std::string &nameOf(Value storage);
  std::string textOf(const isl::pw_multi_aff &function, Value storage,
                     Draft &draft);
  std::string scalarText(Value value, Draft &draft);
  StringAttr invalidAttr(const isl::set &invalid) const;
  template <typename Op, typename First>
  Op buildAccess(Operation *access, First first, Draft &draft);
  Value compute(Value value, Draft &draft);
  void buildStatement(Operation *op, Value own, OpBuilder &schedule);
  void buildBlock(Block &block, OpBuilder &schedule);

  const NormalForm &form;
  const Elements &elements;
  Invariants &invariants;
  Translation &translation;

  /// The ops that run, in order.
  SmallVector<Operation *> ops;
  DenseMap<Operation *, unsigned> positions;
  DenseMap<Value, SmallVector<unsigned>> storePositions;
  /// The ops whose results depend on a load or a call.
  DenseSet<Operation *> readers;
  /// The values that have a statement and a local of their own.
  DenseSet<Value> separate;

  DenseMap<Value, std::string> names;
  unsigned numArrays = 0, numLocals = 0, numStatements = 0;
  /// Statements stand after all that they use, so they wait here.
  Block statements;
};

} // namespace

SmallVector<Value>
StatementBuilder::indirectSubscripts(Operation *access) const {
  return llvm::map_to_vector(
      elements.at(access).indirectDims,
      [&](int64_t dim) { return subscriptsOf(access)[dim]; });
}

/// The operands that are still needed once subscripts are functions.
SmallVector<Value> StatementBuilder::inputsOf(Operation *op) const {
  if (!elements.contains(op))
    return op->getOperands();
  SmallVector<Value> inputs = indirectSubscripts(op);
  if (Value predicate = form.predicates.lookup(op))
    inputs.push_back(predicate);
  if (auto store = dyn_cast<memref::StoreOp>(op))
    inputs.push_back(store.getValue());
  return inputs;
}

void StatementBuilder::number(Block &block) {
  if (!translation.scopeOf(&block))
    return;
  for (Operation &op : block) {
    positions[&op] = ops.size();
    if (isa<memref::StoreOp>(op))
      storePositions[memrefOf(&op).get()].push_back(ops.size());
    ops.push_back(&op);
    if (isa<memref::LoadOp, func::CallOp>(op) ||
        llvm::any_of(op.getOperands(), [&](Value operand) {
          return readers.contains(operand.getDefiningOp());
        }))
      readers.insert(&op);
    for (Region &region : op.getRegions())
      number(region.front());
  }
}

/// Whether `op` gives the same when it runs in the statement that `user` ends.
bool StatementBuilder::canJoin(Operation *op, Operation *user) const {
  if (translation.scopeOf(op->getBlock())->counters.size() !=
      translation.scopeOf(user->getBlock())->counters.size())
    return false;
  if (!isa<memref::LoadOp>(op))
    return true;
  auto stores = storePositions.find(memrefOf(op).get());
  if (stores == storePositions.end())
    return true;
  const auto *next = llvm::upper_bound(stores->second, positions.at(op));
  return next == stores->second.end() || *next >= positions.at(user);
}

void StatementBuilder::findOwnStatements() {
  // For each value, the last ops of the statements that need it.
  DenseMap<Value, llvm::SmallSetVector<Operation *, 2>> users;
  auto addUser = [&](Operation *op, Operation *user) {
    for (Value input : inputsOf(op))
      users[input].insert(user);
  };
  for (Operation *op : llvm::reverse(ops)) {
    if (isa<memref::StoreOp>(op))
      addUser(op, op);
    if (!readers.contains(op))
      continue;
    for (Value result : op->getResults()) {
      auto found = users.find(result);
      if (found == users.end())
        continue;
      Operation *user = found->second.front();
      if (found->second.size() > 1 || !canJoin(op, user)) {
        separate.insert(result);
        user = op;
      }
      addUser(op, user);
    }
  }
}

/// Declares the array, the local buffer, or the local of a separate value.
const std::string &StatementBuilder::nameOf(Value storage) {
  auto [entry, isNew] = names.try_emplace(storage);
  if (!isNew)
    return entry->second;
  FormBuilder builder = invariants.builderAt(storage.getLoc());
  auto type = dyn_cast<MemRefType>(storage.getType());
  if (type && !form.isLocal(storage)) {
    entry->second = "A" + std::to_string(numArrays++);
    poly::ArrayOp::create(builder, entry->second, storage, StringAttr());
    return entry->second;
  }
  entry->second = "L" + std::to_string(numLocals++);
  auto local = poly::LocalOp::create(
      builder, entry->second, type ? type.getRank() : 0,
      type ? type.getElementType() : storage.getType(), IntegerAttr());
  if (auto found = form.results.find(storage); found != form.results.end())
    local.setResult(found->second);
  return entry->second;
}

std::string StatementBuilder::textOf(const isl::pw_multi_aff &function,
                                     Value storage, Draft &draft) {
  return toText(
      checked(withoutUnusedParameters(withDomainName(function, draft.name)))
          .set_range_tuple(nameOf(storage)));
}

std::string StatementBuilder::scalarText(Value value, Draft &draft) {
  return textOf(buildTuple(draft.scope.domain.get_space(), {}), value, draft);
}

StringAttr StatementBuilder::invalidAttr(const isl::set &invalid) const {
  if (isEmpty(invalid))
    return nullptr;
  return StringAttr::get(form.body->getParent()->getContext(), toText(invalid));
}

template <typename Op, typename First>
Op StatementBuilder::buildAccess(Operation *access, First first, Draft &draft) {
  const Element &element = elements.at(access);
  SmallVector<Value> indirect = llvm::map_to_vector(
      indirectSubscripts(access), [&](Value v) { return compute(v, draft); });
  Value predicate = form.predicates.lookup(access);
  if (predicate)
    predicate = compute(predicate, draft);
  OpBuilder &builder = draft.builder;
  return Op::create(builder, access->getLoc(), first,
                    builder.getStringAttr(textOf(
                        element.function, memrefOf(access).get(), draft)),
                    indirect.empty()
                        ? nullptr
                        : builder.getDenseI64ArrayAttr(element.indirectDims),
                    indirect, predicate, invalidAttr(element.invalid));
}

/// The normal form has no op with an effect, other than loads and stores.
static bool canBeInStatement(Operation *op) {
  return llvm::all_of(op->getOperandTypes(), isScalar) &&
         llvm::all_of(op->getResultTypes(), isScalar);
}

Value StatementBuilder::compute(Value value, Draft &draft) {
  if (Value found = draft.values.lookupOrNull(value))
    return found;
  if (!form.contains(value))
    return value;
  if (invariants.isFixed(value))
    return invariants.hoist(value);
  Operation *op = value.getDefiningOp();
  Value result;
  if (separate.contains(value) && value != draft.own) {
    result = poly::ReadOp::create(draft.builder, op->getLoc(), value.getType(),
                                  scalarText(value, draft));
  } else if (isa<memref::LoadOp>(op)) {
    result = buildAccess<poly::ReadOp>(op, value.getType(), draft);
  } else {
    if (!canBeInStatement(op))
      refuse(op, "takes or gives a value that is not a scalar");
    SmallVector<Value> operands = llvm::map_to_vector(
        op->getOperands(), [&](Value v) { return compute(v, draft); });
    Operation *copy = draft.builder.clone(*op);
    copy->setOperands(operands);
    result = copy->getResult(cast<OpResult>(value).getResultNumber());
  }
  draft.values.map(value, result);
  return result;
}

void StatementBuilder::buildStatement(Operation *op, Value own,
                                      OpBuilder &schedule) {
  const Scope &scope = *translation.scopeOf(op->getBlock());
  Location loc = op->getLoc();
  Draft draft{"S" + std::to_string(numStatements++), scope, own,
              OpBuilder(loc.getContext()), IRMapping()};
  OpBuilder &builder = draft.builder;
  builder.setInsertionPointToEnd(&statements);
  isl::set domain = withoutUnusedParameters(scope.domain)
                        .set_tuple_id(isl::id::alloc(scope.domain.ctx(),
                                                     draft.name, nullptr));
  auto stmt = poly::StmtOp::create(
      builder, loc, builder.getStringAttr(toText(domain)),
      invalidAttr(scope.invalid), IntegerAttr(), UnitAttr());
  if (auto nest = form.nests.find(form.body->findAncestorOpInBlock(*op));
      nest != form.nests.end())
    stmt.setNest(nest->second);
  Block *body = builder.createBlock(&stmt.getRegion());
  for (Value counter : scope.counters)
    draft.values.map(counter, body->addArgument(counter.getType(), loc));
  if (own) {
    Value value = compute(own, draft);
    poly::WriteOp::create(builder, loc, value, scalarText(own, draft));
  } else {
    buildAccess<poly::WriteOp>(
        op, compute(cast<memref::StoreOp>(op).getValue(), draft), draft);
  }

  isl::space space = domain.project_out_all_params().get_space();
  SmallVector<isl::aff> time;
  for (unsigned dim : llvm::seq<unsigned>(scope.counters.size()))
    time.push_back(variable(space, dim));
  poly::RunOp::create(schedule, loc,
                      builder.getStringAttr(toText(buildTuple(space, time))),
                      StringAttr());
}

void StatementBuilder::buildBlock(Block &block, OpBuilder &schedule) {
  if (!translation.scopeOf(&block))
    return;
  for (Operation &op : block) {
    if (auto loop = dyn_cast<scf::ForOp>(op)) {
      auto built = poly::LoopOp::create(schedule, op.getLoc());
      OpBuilder inner(op.getContext());
      inner.createBlock(&built.getRegion());
      buildBlock(*loop.getBody(), inner);
      if (built.getBody()->empty())
        built.erase();
      continue;
    }
    for (Region &branch : op.getRegions())
      buildBlock(branch.front(), schedule);
    if (isa<memref::StoreOp>(op))
      buildStatement(&op, nullptr, schedule);
    for (Value result : op.getResults())
      if (separate.contains(result))
        buildStatement(&op, result, schedule);
  }
}

void StatementBuilder::run() {
  number(*form.body);
  findOwnStatements();
  for (memref::LoadOp load : translation.preloaded())
    nameOf(load.getMemref());

  Location loc = form.body->getParentOp()->getLoc();
  FormBuilder builder = invariants.builderAt(loc);
  auto schedule = poly::ScheduleOp::create(builder);
  OpBuilder inner(loc.getContext());
  inner.createBlock(&schedule.getRegion());
  buildBlock(*form.body, inner);
  translation.declareAssumptions(loc);

  Block *model = schedule->getBlock();
  model->getOperations().splice(model->getTerminator()->getIterator(),
                                statements.getOperations());
  schedule->moveBefore(model->getTerminator());
}

void raising::buildStatements(const NormalForm &form, const Elements &elements,
                              Invariants &invariants,
                              Translation &translation) {
  StatementBuilder(form, elements, invariants, translation).run();
}
