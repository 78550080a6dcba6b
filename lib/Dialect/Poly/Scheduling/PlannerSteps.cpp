//===- PlannerSteps.cpp - The planner's choices, as primitives ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Planner.h"

#include "polymlir/Dialect/Poly/Schedule/Expressions.h"
#include "polymlir/Dialect/Poly/Schedule/ScheduleTree.h"

#include <ranges>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Scalar or vector ops that take several times as long as waking the threads.
constexpr int64_t threadedWork = 256 << 10;

Strings poly::getPieceNames(const DependenceGraph &graph) {
  return graph.pieces | std::views::transform(&StatementPiece::name) |
         std::ranges::to<Strings>();
}

void Planner::apply(ScheduleStep step) {
  std::expected<ScheduleState, LegalityError> next = applyStep(state, step);
  if (!next)
    throw IslFailure{"its " + step.primitive +
                     " was refused: " + next.error().message};
  state = std::move(*next);
  trace.push_back(std::move(step));
}

Subproblem Planner::reload(const Subproblem &graph) {
  DependenceGraph node = getGraph(
      state, *findStatementNode(state, graph.pieces.front().name).get());
  Subproblem result{node.getSubgraph(findPieces(node, getPieceNames(graph))),
                    graph};
  result.shared = graph.shared;
  return result;
}

void Planner::distribute(const Subproblem &graph) {
  if (findStatementNode(state, graph.pieces.front().name)
          .get()
          ->graph.pieces.size() > graph.pieces.size())
    apply({"distribute_statements", {{"statements", getPieceNames(graph)}}});
}

void Planner::splitDomains(const Subproblem &graph,
                           ArrayRef<Subproblem *> parts) {
  distribute(graph);
  Strings names, domains;
  for (const StatementPiece &whole : graph.pieces) {
    SmallVector<StatementPiece *> subsets;
    for (Subproblem *part : parts)
      for (StatementPiece &piece : part->pieces)
        if (piece.name == whole.name)
          subsets.push_back(&piece);
    if (subsets.size() == 1)
      continue;
    for (auto [index, subset] : llvm::enumerate(subsets)) {
      names.push_back(whole.name);
      domains.push_back(toText(subset->domain));
      subset->name += "." + std::to_string(index);
    }
  }
  if (!names.empty())
    apply({"split_domain", {{"statements", names}, {"domains", domains}}});
}

/// A name that none of `outerLoops` has, for a loop over the iterator `base`.
static std::string chooseLoopName(const std::string &base, StringRef suffix,
                                  const Strings &outerLoops) {
  if (suffix.empty() && llvm::any_of(outerLoops, [&](StringRef outer) {
        return outer.split('.').first == base;
      }))
    suffix = ".inner";
  std::string name = base + suffix.str();
  for (unsigned count = 2; llvm::is_contained(outerLoops, name); ++count)
    name = base + suffix.str() + std::to_string(count);
  return name;
}

std::string Planner::transformBand(const Subproblem &graph,
                                   const LoopRequest &request, StringRef suffix,
                                   int64_t modulus) {
  distribute(graph);
  Strings rows;
  std::string base = "loop";
  unsigned rank = 0;
  for (auto [piece, row] : llvm::zip_equal(graph.pieces, request.rows)) {
    SmallVector<std::string> names =
        state.model->getIteratorNames(*piece.statement);
    rows.push_back(printExpression(row, names));
    // The loop is named after the first of the deepest statements.
    if (std::optional<unsigned> dim = findNamingDim(row);
        dim && names.size() > rank) {
      base = names[*dim];
      rank = names.size();
    }
  }
  if (llvm::all_equal(rows))
    rows.resize(1);
  std::string name = chooseLoopName(
      base, request.size > 1 ? ".outer" : suffix,
      findStatementNode(state, graph.pieces.front().name).outerLoops);
  ScheduleStep step{
      "transform_band",
      {{"statements", getPieceNames(graph)}, {"loop", name}, {"rows", rows}}};
  if (request.size > 1)
    step.arguments["size"] = request.size;
  if (request.step > 1)
    step.arguments["step"] = request.step;
  if (modulus != 0)
    step.arguments["modulus"] = modulus;
  apply(std::move(step));
  return name;
}

Subproblem Planner::addLoop(const Subproblem &graph, const LoopRequest &request,
                            bool mayThread) {
  ScheduleDimension dimension = request.getDimension();
  bool hasThreads =
      mayThread && options.parallel && !graph.isSerial &&
      graph.classifyDependences(dimension) == DependenceDirection::Zero;
  if (hasThreads && !options.force) {
    unsigned dominant = graph.findDominantStatement();
    // A short count leaves a thread idle if it is odd, and is little work in a
    // block.
    if (std::optional<Window> trips = computeWindow(
            graph.pieces[dominant].computeValues(dimension[dominant])))
      hasThreads =
          trips->size >= 5 || (trips->size % 2 == 0 && !graph.blockSize);
  }
  std::string name = transformBand(graph, request);
  if (hasThreads)
    apply({"parallelize_loop",
           {{"loop", name},
            {"threshold", options.force ? 0 : threadedWork},
            {"statements", Strings{graph.pieces.front().name}}}});
  Subproblem inner = reload(graph);
  inner.isSerial |= hasThreads;
  return inner;
}

void Planner::addLanes(const Subproblem &graph, const LoopRequest &request,
                       LoopKind kind, int64_t extent, Body planBody,
                       bool isInRange) {
  bool isVector = kind == LoopKind::Vector;
  std::string name = transformBand(
      graph, request, isVector ? ".vector" : ".unroll", isInRange ? 0 : extent);
  if (planBody)
    planBody(reload(graph));
  apply({isVector ? "vectorize_loop" : "unroll_and_jam",
         {{"loop", name},
          {isVector ? "width" : "factor", extent},
          {"statements", Strings{graph.pieces.front().name}}}});
}

void Planner::addLeaves(const Subproblem &graph,
                        ArrayRef<SmallVector<unsigned>> unrolledDims,
                        const ScheduleDimension &lanes, int64_t width) {
  for (unsigned index : llvm::seq<unsigned>(graph.pieces.size())) {
    auto addInnerLoops = [&](auto &self, const Subproblem &leaf,
                             ArrayRef<unsigned> dims) -> void {
      if (dims.empty()) {
        if (!lanes.empty())
          addLanes(leaf, {{lanes[index]}}, LoopKind::Vector, width, nullptr);
        return;
      }
      const StatementPiece &piece = leaf.pieces.front();
      isl::aff row = piece.getIterator(dims.front());
      row = row.add_constant(-computeMinimum(piece.domain, row).value());
      addLanes(
          leaf, {{row}}, LoopKind::Unroll,
          computeMaximum(piece.domain, row).value() + 1,
          [&](const Subproblem &inner) {
            self(self, inner, dims.drop_front());
          },
          /*isInRange=*/true);
    };
    Subproblem leaf = graph.getSubgraph(index);
    distribute(leaf);
    addInnerLoops(addInnerLoops, leaf,
                  unrolledDims.empty() ? ArrayRef<unsigned>()
                                       : unrolledDims[index]);
  }
}

void Planner::applyPacking(const Subproblem &graph, ScheduleStep step) {
  const std::deque<Statement> &statements = state.model->scop->statements;
  size_t statementCount = statements.size();
  apply(std::move(step));
  llvm::SmallPtrSet<const Statement *, 8> added(
      llvm::from_range,
      llvm::make_pointer_range(llvm::drop_begin(statements, statementCount)));
  for (const StatementPiece &piece : collectPieces(state.nodes))
    if (piece.isCopy() && added.contains(piece.statement) &&
        piece.rows.size() == graph.depth())
      planCycle({{{piece}, {}}, {.isSerial = graph.isSerial, .inTile = true}});
}

void Planner::planOpenNodes(const PlanningContext &context) {
  std::vector<Subproblem> open;
  forEachStatementNode(
      state.nodes, [&](const TreeNode &node, ArrayRef<const TreeNode *> loops) {
        if (node.isLeaf ||
            llvm::any_of(loops, std::mem_fn(&TreeNode::isUnrolledOrVectorized)))
          return;
        Subproblem &graph =
            open.emplace_back(Subproblem{getGraph(state, node), context});
        graph.isSerial =
            std::ranges::contains(loops, LoopKind::Parallel, &TreeNode::kind);
        graph.inTile = graph.pieces.front().isCopy() ||
                       llvm::any_of(graph.pieces.front().rows, hasFloor);
      });
  for (const Subproblem &graph : open) {
    if (graph.pieces.front().isCopy())
      planCycle(graph);
    else
      plan(graph);
  }
  chooseRemainderStrategies();
}
