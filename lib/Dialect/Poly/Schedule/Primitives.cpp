//===- Primitives.cpp - Apply a step by its name --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

namespace {

struct Primitive {
  StringLiteral name;
  /// Separated by spaces.
  StringLiteral arguments;
  void (*apply)(ScheduleState &, const ScheduleStep &);
};

} // namespace

constexpr Primitive primitives[] = {
#define POLY_PRIMITIVE(name, Name, arguments) {#name, arguments, apply##Name},
#include "polymlir/Dialect/Poly/Schedule/Primitives.def"
};

std::expected<ScheduleState, LegalityError>
poly::applyStep(const ScheduleState &state, const ScheduleStep &step) {
  const Primitive *primitive =
      llvm::find_if(primitives, [&](const Primitive &known) {
        return known.name == step.primitive;
      });
  if (primitive == std::end(primitives))
    return std::unexpected(LegalityError{
        std::format("there is no primitive '{}'", step.primitive)});
  SmallVector<StringRef> known(llvm::split(primitive->arguments, ' '));
  for (const std::string &name : llvm::make_first_range(step.arguments))
    if (!llvm::is_contained(known, name))
      return std::unexpected(LegalityError{
          std::format("there is no argument '{}'; the arguments are {}", name,
                      llvm::join(known, ", "))});
  ScheduleState result = state;
  try {
    primitive->apply(result, step);
  } catch (LegalityError &error) {
    return std::unexpected(std::move(error));
  }
  return result;
}

void poly::addRemark(ScheduleState &state, ArrayRef<StatementPiece> pieces,
                     StringLiteral identifier, const std::string &text) {
  for (const StatementPiece &piece : pieces) {
    if (piece.isCopy())
      continue;
    const Statement *statement = piece.origin->run->statement;
    if (llvm::none_of(state.remarks, [&](const auto &remark) {
          return remark->text == text &&
                 remark->statement->op.getNest() == statement->op.getNest();
        }))
      state.remarks.push_back(ScheduleRemark{statement, identifier, text});
  }
}

std::string poly::describeLoops(ArrayRef<std::string> names) {
  if (names.size() == 1)
    return "loop " + names.front();
  return "loops " + llvm::join(names.drop_back(), ", ") + " and " +
         names.back();
}

std::string poly::getSourceName(StringRef name) {
  return name.split('.').first.str();
}

std::pair<NodePosition, SmallVector<unsigned>>
poly::findStatements(ScheduleState &state, const ScheduleStep &step) {
  Strings names = step.getStrings("statements");
  if (names.empty())
    throw LegalityError{"the argument 'statements' is missing"};
  NodePosition position = findStatementNode(state, names.front());
  if (position.isInLanes)
    throw LegalityError{
        std::format("{} is inside an unrolled or vector loop", names.front())};
  return {position, findPieces(position.get()->graph, names)};
}

void poly::replaceStatements(const NodePosition &position, NodeList nodes) {
  if (position.index + 1 < position.siblings->size() &&
      (*position.siblings)[position.index + 1]->continuesPrevious)
    (*position.siblings)[position.index + 1].edit().continuesPrevious = false;
  position.siblings->insert_range(
      position.siblings->erase(position.siblings->begin() + position.index),
      nodes);
}

const Array &poly::findArray(const ScheduleState &state, StringRef name) {
  Strings known;
  for (const Array &array : state.model->scop->arrays) {
    if (array.isLocal() || array.rank == 0)
      continue;
    std::optional<StringRef> label = cast<ArrayOp>(array.op).getLabel();
    if (name == array.name || name == label)
      return array;
    known.push_back(label.value_or(array.name).str());
  }
  throw LegalityError{std::format("there is no array '{}'; the arrays are {}",
                                  name.str(), llvm::join(known, ", "))};
}

void poly::requireLoops(const ScheduleState &state,
                        ArrayRef<std::string> names) {
  Strings known = collectLoopNames(state);
  for (const std::string &name : names)
    if (!llvm::is_contained(known, name))
      throw LegalityError{std::format("there is no loop '{}'; the loops are {}",
                                      name, llvm::join(known, ", "))};
}

void poly::requireSerial(const TreeNode &loop) {
  if (loop.kind != LoopKind::Serial)
    throw LegalityError{std::format("loop {} is already marked {}", loop.name,
                                    stringifyLoopKind(loop.kind).str())};
}

NodeRef poly::cloneLoop(const TreeNode &loop, NodeList body) {
  TreeNode clone = loop;
  clone.body = std::move(body);
  clone.continuesPrevious = false;
  return clone;
}

isl::aff poly::computeDigit(const isl::aff &row, int64_t divisor,
                            int64_t modulus) {
  return floorDiv(row, divisor)
      .sub(floorDiv(row, divisor * modulus).scale(modulus));
}

NodeList poly::packOperandTrees(ScheduleState &state, StatementPiece &piece,
                                ArrayRef<Value> trees, const Packing &packing) {
  if (packing.reused.empty())
    addRemark(state, piece, "OperandsDistributed",
              "distributed the reduction's operands and vectorised them");
  else
    for (Value tree : trees)
      for (const Array *array : findSourceArrays(*piece.statement, tree))
        addRemark(state, piece, "Packed", "packed " + describeArray(*array));
  NodeList nodes;
  for (StatementPiece &copy :
       packTrees(*state.model->scop, piece, trees, packing))
    nodes.push_back(createStatementNode({{std::move(copy)}, {}}));
  return nodes;
}

void poly::packWholeArray(ScheduleState &state, NodeList &nodes, unsigned depth,
                          const Array &array, unsigned contiguous,
                          int64_t shift) {
  packArray(*state.model->scop, nodes, depth, array, contiguous, shift);
  addRemark(state, collectPieces(nodes), "Packed",
            "packed " + describeArray(array) +
                (contiguous + 1 == array.rank ? "" : ", transposed"));
}
