//===- RandomTrace.cpp - Random legal steps, for the fuzzer ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "RandomTrace.h"

#include "polymlir/Dialect/Poly/Schedule/ScheduleTree.h"

#include <format>
#include <random>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The most legal steps in a trace, and the most that are drawn to find them.
constexpr int64_t stepLimit = 5;
constexpr unsigned drawLimit = 24;

namespace {

class StepGenerator {
public:
  explicit StepGenerator(uint64_t seed) : engine(seed) {}

  /// In [`minimum`, `maximum`]. The standard's distributions differ by library.
  int64_t drawInteger(int64_t minimum, int64_t maximum) {
    return minimum + int64_t(engine() % uint64_t(maximum - minimum + 1));
  }

  ScheduleStep drawStep(const ScheduleState &state, const Strings &loops);

private:
  template <typename Range>
  auto drawElement(const Range &range) {
    return range[drawInteger(0, int64_t(range.size()) - 1)];
  }

  std::mt19937_64 engine;
};

} // namespace

ScheduleStep StepGenerator::drawStep(const ScheduleState &state,
                                     const Strings &loops) {
  // Loops that are near in the list are likely to be nested.
  int64_t index = drawInteger(0, int64_t(loops.size()) - 1);
  std::string loop = loops[index],
              other = loops[(index + drawInteger(1, 2)) % loops.size()];
  StatementPiece piece = drawElement(collectPieces(state.nodes));
  Strings statements = {piece.name};
  SmallVector<std::string> iterators =
      state.model->getIteratorNames(*piece.statement);
  iterators.resize(std::max<size_t>(iterators.size(), 1), "0");
  std::string array = drawElement(piece.statement->accesses).array->name;
  int64_t size = drawInteger(2, 7), amount = drawInteger(-2, 2);
  std::vector<ScheduleStep> steps = {
      {"distribute_loop", {{"loop", loop}}},
      {"distribute_statements", {{"statements", statements}}},
      {"fuse_loops",
       {{"loops", Strings{loop, other}}, {"shift", std::abs(amount)}}},
      {"interchange_loops", {{"loops", Strings{other, loop}}}},
      {"pack_array",
       {{"array", array},
        {"statements", statements},
        {"depth", drawInteger(0, 1)},
        {"contiguous", 0}}},
      {"pack_operand", {{"array", array}, {"loop", loop}}},
      {"parallelize_loop", {{"loop", loop}}},
      {"reverse_loop", {{"loop", loop}}},
      {"set_remainder_strategy",
       {{"loop", loops.back()},
        {"strategy",
         stringifyRemainderStrategy(RemainderStrategy(drawInteger(1, 3)))
             .str()}}},
      {"shift_statement",
       {{"loop", loop}, {"statements", statements}, {"shift", amount}}},
      {"skew_loop", {{"loop", other}, {"outer", loop}, {"factor", amount}}},
      {"split_domain",
       {{"statements", statements},
        {"domains",
         Strings{std::format("{} < {}", drawElement(iterators), size)}}}},
      {"strip_mine", {{"loop", loop}, {"size", size}, {"origin", amount}}},
      {"tile_band",
       {{"loops", Strings{loop, other}},
        {"sizes", Integers{size, drawInteger(2, 19)}}}},
      {"transform_band",
       {{"statements", statements},
        {"loop", std::format("band{}", loops.size())},
        {"rows", Strings{drawElement(iterators)}},
        {"size", size}}},
      {"unroll_and_jam", {{"loop", loop}, {"factor", drawInteger(2, 4)}}},
      {"vectorize_loop",
       {{"loop", loop}, {"width", int64_t(1) << drawInteger(1, 4)}}},
      {"vectorize_loop", {{"loop", other}, {"width", 4}}}};
  return drawElement(steps);
}

void poly::applyRandomSteps(ScheduleState &state, ScheduleTrace &trace,
                            uint64_t seed) {
  StepGenerator generator(seed);
  auto stepCount = size_t(generator.drawInteger(1, stepLimit));
  for (unsigned draw = 0; draw < drawLimit && trace.size() < stepCount;
       ++draw) {
    Strings loops = collectLoopNames(state);
    if (loops.empty())
      return;
    ScheduleStep step = generator.drawStep(state, loops);
    if (std::expected<ScheduleState, LegalityError> next =
            applyStep(state, step)) {
      state = std::move(*next);
      trace.push_back(std::move(step));
    }
  }
}
