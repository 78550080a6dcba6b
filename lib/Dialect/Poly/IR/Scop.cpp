//===- Scop.cpp - A region, loaded into isl -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/IR/Scop.h"

#include "polymlir/Isl/Spaces.h"

#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

std::optional<unsigned> Array::result() const {
  auto local = dyn_cast<LocalOp>(op);
  if (!local)
    return std::nullopt;
  return local.getResult();
}

static void collectRuns(ArrayRef<ScheduleNode> nodes,
                        SmallVector<const ScheduleNode *> &loops,
                        std::vector<LeafWithLoops> &runs) {
  for (const ScheduleNode &node : nodes) {
    if (node.isLeaf()) {
      runs.push_back({&node.run, loops});
      continue;
    }
    loops.push_back(&node);
    collectRuns(node.children, loops, runs);
    loops.pop_back();
  }
}

std::vector<LeafWithLoops> poly::collectLeaves(ArrayRef<ScheduleNode> nodes) {
  SmallVector<const ScheduleNode *> loops;
  std::vector<LeafWithLoops> runs;
  collectRuns(nodes, loops, runs);
  return runs;
}

unsigned poly::sharedDepth(const LeafWithLoops &first,
                           const LeafWithLoops &second) {
  return llvm::mismatch(first.loops, second.loops).first - first.loops.begin();
}

isl::multi_aff poly::truncateSchedule(const isl::multi_aff &time,
                                      unsigned depth) {
  return getFirstRows(time, depth);
}

const Array *Scop::findArray(StringRef name) const {
  auto found = llvm::find_if(
      arrays, [&](const Array &array) { return array.name == name; });
  return found == arrays.end() ? nullptr : &*found;
}

const Statement *Scop::findStatement(StringRef name) const {
  auto found = llvm::find_if(statements, [&](const Statement &statement) {
    return statement.name == name;
  });
  return found == statements.end() ? nullptr : &*found;
}

static bool isTaken(const Scop &scop, StringRef name) {
  return scop.findArray(name) || scop.findStatement(name) ||
         llvm::any_of(scop.parameters,
                      [&](ParamOp param) { return param.getName() == name; });
}

int64_t poly::getByteSize(Type element, Operation *near) {
  return llvm::PowerOf2Ceil(
      DataLayout::closest(near).getTypeSize(element).getFixedValue());
}

std::string Scop::freshName(StringRef prefix) const {
  for (unsigned number = 0;; ++number) {
    std::string name = (prefix + Twine(number)).str();
    if (!isTaken(*this, name))
      return name;
  }
}

static std::string tupleName(const isl::space &space, isl::dim kind) {
  if (!holds(space.has_tuple_name(kind)))
    return "";
  return space.get_tuple_name(kind);
}

/// Parses `text`, and gives the result the parameters of the region.
template <typename T>
static FailureOr<T> parse(const Scop &scop, Operation *op, StringRef text,
                          T (*reader)(isl::ctx, StringRef), StringRef kind) {
  isl::ctx ctx = checked(scop.parameterSpace).ctx();
  T object = reader(ctx, text);
  throwIfOverQuota(ctx);
  if (object.is_null())
    return op->emitOpError()
           << "expects " << kind << " in isl's notation, not \"" << text << '"';
  object = alignedTo(object, scop.parameterSpace);
  isl::space space = object.get_space();
  unsigned declared = getSizeOrThrow(scop.parameterSpace.dim(isl::dim::param));
  if (getSizeOrThrow(space.dim(isl::dim::param)) > declared)
    return op->emitOpError()
           << "uses the undeclared parameter '"
           << space.get_dim_id(isl::dim::param, declared).get_name() << "'";
  return object;
}

static FailureOr<isl::set> parseCondition(const Scop &scop, Operation *op,
                                          StringRef text) {
  FailureOr<isl::set> set = parse(scop, op, text, parseSet, "a set");
  if (succeeded(set) && !holds(set->is_params()))
    return op->emitOpError("expects a set of parameters, such as [n] -> { : ")
           << "n > 0 }";
  return set;
}

static bool hasIntegerResults(const isl::multi_aff &function) {
  return llvm::all_of(getRows(function), [](const isl::aff &row) {
    return holds(row.get_denominator_val().is_one());
  });
}

static FailureOr<Access>
loadAccess(const Scop &scop, const Statement &statement, AccessOpInterface op) {
  FailureOr<isl::pw_multi_aff> function =
      parse(scop, op, op.getElement(), parseFunction, "a function");
  if (failed(function) ||
      (op.getInvalid() && failed(parseCondition(scop, op, *op.getInvalid()))))
    return failure();
  isl::space space = function->get_space();
  if (holds(space.is_set()) ||
      !holds(space.domain().has_equal_tuples(statement.domain.get_space())))
    return op.emitOpError("expects a function on the instances of ")
           << statement.name;
  std::string name = tupleName(space, isl::dim::out);
  const Array *array = scop.findArray(name);
  if (!array)
    return op.emitOpError("uses the undeclared array '") << name << "'";
  if (getSizeOrThrow(space.dim(isl::dim::out)) != array->rank ||
      holds(space.range().is_wrapping()))
    return op.emitOpError("expects ")
           << array->rank << " subscripts for " << name;
  if (op.getValue().getType() != array->elementType)
    return op.emitOpError("expects the element type of ")
           << name << ", " << array->elementType;
  // isl writes floor(i / 3) as i / 3 in a piece where i is a multiple of 3.
  for (const Piece &piece : getPieces(*function))
    if (!hasIntegerResults(piece.function) &&
        !holds(piece.domain.is_subset(piece.function.as_map().domain())))
      return op.emitOpError("expects integer subscripts");

  ArrayRef<int64_t> dims = op.getIndirectDims();
  if (dims.size() != op.getIndirect().size())
    return op.emitOpError("expects one operand for each indirect dimension");
  if (!dims.empty() && array->isLocal())
    return op.emitOpError("cannot index a local indirectly");
  isl::map relation = function->as_map();
  for (int64_t dim : dims) {
    if (dim < 0 || dim >= array->rank)
      return op.emitOpError("has no dimension ") << dim;
    relation = withFreeOutput(relation, dim);
  }
  return Access{op, &statement, array, *function,
                relation.intersect_domain(statement.domain)};
}

FailureOr<const Statement *> Scop::loadStatement(StmtOp stmt, bool isClone) {
  FailureOr<isl::set> domain =
      parse(*this, stmt, stmt.getDomain(), parseSet, "a set");
  std::optional<StringRef> invalid = stmt.getInvalid();
  if (failed(domain) ||
      (invalid && failed(parseCondition(*this, stmt, *invalid))))
    return failure();
  std::string name = holds(domain->is_params())
                         ? ""
                         : tupleName(domain->get_space(), isl::dim::set);
  if (name.empty() || (!isClone && isTaken(*this, name)) ||
      holds(domain->is_wrapping()))
    return stmt.emitOpError("expects a domain with a name of its own");
  Block *body = stmt.getBody();
  if (body->getNumArguments() != getDimCount(*domain) ||
      !llvm::all_of(body->getArgumentTypes(), llvm::IsaPred<IndexType>))
    return stmt.emitOpError("expects one index argument for each dimension");
  if (body->empty() || !isa<WriteOp>(body->back()))
    return stmt.emitOpError("must end with poly.write");

  Statement &statement =
      statements.emplace_back(Statement{stmt, name, *domain, {}});
  for (auto accessOp : body->getOps<AccessOpInterface>()) {
    FailureOr<Access> access = loadAccess(*this, statement, accessOp);
    if (failed(access))
      return failure();
    statement.accesses.push_back(*access);
  }
  return &statement;
}

const Array *Scop::loadLocal(LocalOp local) {
  return &arrays.emplace_back(Array{local, local.getName().str(),
                                    local.getElementType(),
                                    unsigned(local.getRank()), nullptr});
}

static FailureOr<ScheduleLeaf> loadRun(const Scop &scop, RunOp op,
                                       unsigned depth) {
  FailureOr<isl::multi_aff> time =
      parse(scop, op, op.getTime(), parseMultiAff, "an affine function");
  if (failed(time))
    return failure();
  isl::space space = time->get_space();
  const Statement *statement =
      holds(space.is_set())
          ? nullptr
          : scop.findStatement(tupleName(space, isl::dim::in));
  if (!statement ||
      !holds(space.domain().has_equal_tuples(statement->domain.get_space())))
    return op.emitOpError("expects a function on a statement's instances");
  if (getDimCount(*time) != depth || !hasIntegerResults(*time))
    return op.emitOpError("expects one integer for each of the ")
           << depth << " loops around it";
  ScheduleLeaf run{statement, statement->domain,
                   buildTuple(statement->domain.get_space(), getRows(*time))};
  if (std::optional<StringRef> text = op.getOn()) {
    FailureOr<isl::set> part = parse(scop, op, *text, parseSet, "a set");
    if (failed(part))
      return failure();
    if (!holds(part->has_equal_space(run.domain)))
      return op.emitOpError("expects instances of ") << statement->name;
    run.domain = run.domain.intersect(*part);
  }
  return run;
}

static LogicalResult loadSchedule(const Scop &scop, Block &block,
                                  unsigned depth,
                                  std::vector<ScheduleNode> &nodes) {
  for (Operation &op : block) {
    ScheduleNode &node = nodes.emplace_back();
    if (auto loop = dyn_cast<LoopOp>(op)) {
      node.kind = loop.getKind().value_or(LoopKind::Serial);
      node.extent = loop.getExtent().value_or(0);
      node.name = loop.getName().value_or("");
      node.isStated = loop.getStated();
      node.remainder = loop.getRemainder().value_or(RemainderStrategy::Peel);
      node.threshold = loop.getThreshold().value_or(0);
      if (failed(loadSchedule(scop, *loop.getBody(), depth + 1, node.children)))
        return failure();
      continue;
    }
    if (!isa<RunOp>(op))
      return op.emitOpError("cannot be in a schedule");
    FailureOr<ScheduleLeaf> run = loadRun(scop, cast<RunOp>(op), depth);
    if (failed(run))
      return failure();
    node.run = *run;
  }
  return success();
}

static LogicalResult loadDeclarations(Scop &scop) {
  for (Operation &op : scop.op.getModel().front()) {
    if (auto preload = dyn_cast<PreloadOp>(op))
      if (failed(parseCondition(scop, preload, preload.getWhen())))
        return failure();
    if (!isa<ParamOp, ArrayOp, LocalOp>(op))
      continue;
    std::string name = op.getAttrOfType<StringAttr>("name").str();
    if (name.empty() || !llvm::isAlpha(name.front()) ||
        !llvm::all_of(name, llvm::isAlnum) || isTaken(scop, name))
      return op.emitOpError("expects a name of its own, in letters and digits");
    if (auto param = dyn_cast<ParamOp>(op)) {
      scop.parameters.push_back(param);
      scop.parameterSpace = checked(scop.parameterSpace)
                                .add_param(isl::id::alloc(
                                    scop.parameterSpace.ctx(), name, nullptr));
    } else if (auto array = dyn_cast<ArrayOp>(op)) {
      MemRefType type = array.getMemref().getType();
      scop.arrays.push_back({array, name, type.getElementType(),
                             unsigned(type.getRank()), array.getMemref()});
    } else {
      scop.loadLocal(cast<LocalOp>(op));
    }
  }
  return success();
}

static FailureOr<std::unique_ptr<Scop>>
loadScop(ScopOp op, const isl::space &parameterSpace) {
  auto scop = std::make_unique<Scop>();
  scop->op = op;
  scop->parameterSpace = parameterSpace;
  if (failed(loadDeclarations(*scop)))
    return failure();

  Block &model = op.getModel().front();
  scop->context = isl::set::universe(scop->parameterSpace);
  for (AssumeOp assume : model.getOps<AssumeOp>()) {
    FailureOr<isl::set> condition =
        parseCondition(*scop, assume, assume.getCondition());
    if (failed(condition))
      return failure();
    scop->context = scop->context.intersect(*condition).coalesce();
  }
  for (StmtOp stmt : model.getOps<StmtOp>())
    if (failed(scop->loadStatement(stmt)))
      return failure();

  auto schedules = model.getOps<ScheduleOp>();
  if (!llvm::hasSingleElement(schedules))
    return op.emitOpError("expects exactly one poly.schedule");
  scop->scheduleOp = *schedules.begin();
  if (failed(
          loadSchedule(*scop, *scop->scheduleOp.getBody(), 0, scop->schedule)))
    return failure();
  return scop;
}

FailureOr<std::unique_ptr<Scop>> Scop::load(ScopOp op, isl::ctx ctx) {
  return loadScop(op, isl::space::unit(ctx));
}

std::unique_ptr<Scop> Scop::loadVerified(ScopOp op, isl::ctx ctx,
                                         const Scop *other) {
  FailureOr<std::unique_ptr<Scop>> scop =
      loadScop(op, other ? other->parameterSpace : isl::space::unit(ctx));
  if (failed(scop))
    throw IslFailure{"the model is malformed"};
  return std::move(*scop);
}

static void buildSchedule(OpBuilder &builder, ArrayRef<ScheduleNode> nodes,
                          Location loc) {
  for (const ScheduleNode &node : nodes) {
    if (node.isLeaf()) {
      const ScheduleLeaf &run = node.run;
      isl::set part = run.domain.gist(run.statement->domain);
      RunOp::create(builder, run.statement->op.getLoc(),
                    builder.getStringAttr(toText(run.time)),
                    isUniverse(part) ? nullptr
                                     : builder.getStringAttr(toText(part)));
      continue;
    }
    auto loop = LoopOp::create(builder, loc);
    if (!node.name.empty())
      loop.setName(node.name);
    loop.setStated(node.isStated);
    if (node.remainder != RemainderStrategy::Peel)
      loop.setRemainder(node.remainder);
    if (node.threshold != 0)
      loop.setThreshold(node.threshold);
    if (node.kind != LoopKind::Serial)
      loop.setKind(node.kind);
    if (node.isUnrolledOrVectorized())
      loop.setExtent(node.extent);
    OpBuilder::InsertionGuard guard(builder);
    builder.createBlock(&loop.getRegion());
    buildSchedule(builder, node.children, loc);
  }
}

void Scop::storeSchedule() {
  Block built;
  OpBuilder builder(op.getContext());
  builder.setInsertionPointToEnd(&built);
  buildSchedule(builder, schedule, op.getLoc());
  Block *body = scheduleOp.getBody();
  body->clear();
  body->getOperations().splice(body->end(), built.getOperations());
}
