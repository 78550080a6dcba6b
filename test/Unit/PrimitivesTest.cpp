//===- PrimitivesTest.cpp - Each primitive and its legality check ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Conversion/LoopsToPoly/LoopsToPoly.h"
#include "polymlir/Dialect/Poly/Schedule/RegionSchedules.h"
#include "polymlir/Dialect/Poly/Schedule/ScheduleTree.h"
#include "polymlir/Pipelines/Check.h"
#include "polymlir/Pipelines/Pipelines.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

#include <format>
#include <gtest/gtest.h>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// `target[subscripts] = source[sourceSubscripts] + target[subscripts]`
static std::string emitUpdate(std::string_view target,
                              std::string_view subscripts,
                              std::string_view source,
                              std::string_view sourceSubscripts) {
  return std::format(R"(
    %{0}0 = affine.load %{2}[{3}] : memref<40x40xf32>
    %{0}1 = affine.load %{0}[{1}] : memref<40x40xf32>
    %{0}2 = arith.addf %{0}0, %{0}1 : f32
    affine.store %{0}2, %{0}[{1}] : memref<40x40xf32>)",
                     target, subscripts, source, sourceSubscripts);
}

static std::string emitNest(const std::string &body) {
  return "affine.for %i = 1 to 39 { affine.for %j = 1 to 39 {" + body + "} }";
}

/// Has the one dependence (1, -1).
static const std::string stencil =
    emitNest(emitUpdate("a", "%i, %j", "a", "%i - 1, %j + 1"));
/// Has no dependence.
static const std::string copy =
    emitNest(emitUpdate("a", "%i, %j", "b", "0, %j"));
/// S0 and S1 form a cycle along j.
static const std::string cycle =
    emitNest(emitUpdate("a", "%i, %j", "b", "%i, %j - 1") +
             emitUpdate("b", "%i, %j", "a", "%i, %j"));
/// The second nest reads the next row of what the first writes.
static const std::string pipeline =
    emitNest(emitUpdate("a", "%i, %j", "c", "%i, %j")) +
    emitNest(emitUpdate("b", "%i, %j", "a", "%i + 1, %j"));

namespace {

class PrimitivesTest : public testing::Test {
protected:
  void raise(const std::string &loops) {
    DialectRegistry registry;
    registry.insert<affine::AffineDialect, arith::ArithDialect,
                    func::FuncDialect>();
    context.appendDialectRegistry(registry);
    module = parseSourceString<ModuleOp>(
        "func.func @f(%a: memref<40x40xf32>, %b: memref<40x40xf32>, %c: "
        "memref<40x40xf32>) {" +
            loops + " return }",
        &context);
    ASSERT_TRUE(module && succeeded(run(createConvertLoopsToPoly())));
    assignUniqueLoopNames(*module);
    region.reset(new RegionSchedule{collectRegions(*module).front()});
    region->load(Machine());
  }

  LogicalResult run(std::unique_ptr<Pass> pass) {
    PassManager passes(&context);
    passes.addPass(std::move(pass));
    return passes.run(*module);
  }

  /// Applies `step`, and returns the schedule as "i(j(S0 S1))".
  std::string apply(const ScheduleStep &step) {
    auto next = applyStep(*region->state, step);
    if (!next)
      return next.error().message;
    region->state = *next;
    return describe();
  }

  /// The array of the dependence for which `step` is refused.
  std::string findViolation(const ScheduleStep &step) {
    auto next = applyStep(*region->state, step);
    return next || !next.error().dependence ? "none"
                                            : next.error().dependence->array;
  }

  std::string describe() {
    NodeList nodes = region->state->nodes;
    expandSourceLoops(nodes);
    return describe(nodes);
  }

  static std::string describe(const NodeList &nodes) {
    return llvm::join(
        llvm::map_range(nodes,
                        [](const NodeRef &node) {
                          return node->isLoop()
                                     ? node->name + "(" + describe(node->body) +
                                           ")"
                                     : node->graph.pieces.front().name;
                        }),
        " ");
  }

  /// The checker shares no code with the primitives' own tests of legality.
  void TearDown() override {
    materializeSchedule(*region->state, region->op);
    region.reset();
    EXPECT_TRUE(succeeded(run(createCheckPass())));
  }

  MLIRContext context;
  OwningOpRef<ModuleOp> module;
  std::unique_ptr<RegionSchedule> region;
};

} // namespace

TEST_F(PrimitivesTest, StepChangesNeitherItsInputNorTheIR) {
  raise(copy);
  std::string fingerprint = computeFingerprint(region->op);
  ASSERT_TRUE(applyStep(*region->state,
                        {"pack_operand", {{"array", "A0"}, {"loop", "i"}}}));
  EXPECT_EQ(describe(), "i(j(S0))");
  EXPECT_EQ(computeFingerprint(region->op), fingerprint);
}

TEST_F(PrimitivesTest, InterchangeReturnsTheViolatedDependence) {
  raise(stencil);
  auto result = applyStep(
      *region->state, {"interchange_loops", {{"loops", Strings{"j", "i"}}}});
  ASSERT_TRUE(!result && result.error().dependence);
  int source[2], sink[2];
  ASSERT_EQ(std::sscanf(result.error().dependence->source.c_str(),
                        "S0 at (i = %d, j = %d)", source, source + 1),
            2);
  ASSERT_EQ(std::sscanf(result.error().dependence->sink.c_str(),
                        "S0 at (i = %d, j = %d)", sink, sink + 1),
            2);
  EXPECT_EQ(sink[0] - source[0], 1);
  EXPECT_EQ(sink[1] - source[1], -1);
}

TEST_F(PrimitivesTest, SkewMakesTilingAndInterchangeLegal) {
  raise(stencil);
  ScheduleStep tile{"tile_band",
                    {{"loops", Strings{"i", "j"}}, {"sizes", Integers{4, 8}}}};
  EXPECT_EQ(findViolation(tile), "argument 1");
  EXPECT_EQ(apply({"skew_loop", {{"loop", "j"}, {"outer", "i"}}}), "i(j(S0))");
  EXPECT_EQ(apply(tile), "i.outer(j.outer(i.inner(j.inner(S0))))");
  EXPECT_EQ(
      apply({"interchange_loops", {{"loops", Strings{"j.inner", "i.inner"}}}}),
      "i.outer(j.outer(j.inner(i.inner(S0))))");
}

TEST_F(PrimitivesTest, OnlyTheLoopThatCarriesNothingIsReversedOrParallel) {
  raise(stencil);
  for (const char *primitive : {"reverse_loop", "parallelize_loop"}) {
    EXPECT_EQ(findViolation({primitive, {{"loop", "i"}}}), "argument 1");
    EXPECT_EQ(apply({primitive, {{"loop", "j"}}}), "i(j(S0))");
  }
}

TEST_F(PrimitivesTest, LanesMayNotCrossTheDependence) {
  raise(stencil);
  EXPECT_EQ(findViolation({"unroll_and_jam", {{"loop", "i"}, {"factor", 2}}}),
            "argument 1");
  EXPECT_EQ(findViolation({"vectorize_loop", {{"loop", "i"}, {"width", 4}}}),
            "argument 1");
  EXPECT_EQ(apply({"vectorize_loop", {{"loop", "j"}, {"width", 4}}}),
            "i(j(j.vector(S0)))");
  EXPECT_EQ(apply({"unroll_and_jam", {{"loop", "j"}, {"factor", 2}}}),
            "i(j(j.unroll(j.vector(S0))))");
  apply(
      {"set_remainder_strategy", {{"loop", "j.unroll"}, {"strategy", "mask"}}});
  EXPECT_EQ(region->state->nodes[0]->body[0]->body[0]->remainder,
            RemainderStrategy::Mask);
}

TEST_F(PrimitivesTest, CycleIsNotDistributedOrShiftedApart) {
  raise(cycle);
  EXPECT_EQ(findViolation({"distribute_loop", {{"loop", "j"}}}), "argument 2");
  EXPECT_EQ(
      findViolation({"distribute_statements", {{"statements", Strings{"S1"}}}}),
      "argument 1");
  EXPECT_EQ(findViolation(
                {"shift_statement",
                 {{"loop", "j"}, {"statements", Strings{"S0"}}, {"shift", 1}}}),
            "argument 1");
  EXPECT_EQ(apply({"strip_mine", {{"loop", "j"}, {"size", 5}, {"origin", 1}}}),
            "i(j.outer(j.inner(S0 S1)))");
}

TEST_F(PrimitivesTest, FusionNeedsAShiftAndCanBeUndone) {
  raise(pipeline);
  EXPECT_EQ(findViolation({"fuse_loops", {{"loops", Strings{"i", "i_2"}}}}),
            "argument 1");
  EXPECT_EQ(
      apply({"fuse_loops", {{"loops", Strings{"i", "i_2"}}, {"shift", 1}}}),
      "i(j(S0) j_2(S1))");
  EXPECT_EQ(
      apply({"shift_statement",
             {{"loop", "i"}, {"statements", Strings{"S1"}}, {"shift", 2}}}),
      "i(j(S0) j_2(S1))");
  EXPECT_EQ(apply({"distribute_loop", {{"loop", "i"}}}), "i(j(S0)) i(j_2(S1))");
}

TEST_F(PrimitivesTest, TransformBandTakesAnyForwardRow) {
  raise(stencil);
  auto addLoop = [](const std::string &row) {
    return ScheduleStep{"transform_band",
                        {{"statements", Strings{"S0"}},
                         {"loop", "d"},
                         {"rows", Strings{row}},
                         {"size", 4}}};
  };
  EXPECT_EQ(findViolation(addLoop("j")), "argument 1");
  EXPECT_EQ(apply(addLoop("i * j")),
            "'i * j' is not an affine expression with integer values");
  EXPECT_EQ(apply(addLoop("2i + j")), "d(i(j(S0)))");
}

TEST_F(PrimitivesTest, SplitDomainKeepsTheRestAndRefusesAnOverlap) {
  raise(copy);
  EXPECT_EQ(apply({"split_domain",
                   {{"statements", Strings{"S0", "S0"}},
                    {"domains", Strings{"j < i", "j < 5"}}}}),
            "two domains of S0 overlap");
  EXPECT_EQ(
      apply({"split_domain",
             {{"statements", Strings{"S0"}}, {"domains", Strings{"j < i"}}}}),
      "i(j(S0.0 S0.1))");
  EXPECT_EQ(apply({"distribute_statements", {{"statements", Strings{"S0.1"}}}}),
            "i(j(S0.1)) i(j(S0.0))");
}

TEST_F(PrimitivesTest, OnlyWhatIsNotWrittenIsPackedIntoPanels) {
  ScheduleStep pack{"pack_expression",
                    {{"statements", Strings{"S0"}},
                     {"reused", Strings{}},
                     {"tiled", "j"},
                     {"origin", "0"},
                     {"size", 4},
                     {"swept", Strings{"i"}}}};
  raise(stencil);
  EXPECT_EQ(apply(pack), "S0 has no operand that can be packed in this way");
}

TEST_F(PrimitivesTest, WrittenArrayIsCopiedInAndOut) {
  raise(stencil);
  EXPECT_EQ(
      apply({"pack_array",
             {{"array", "A0"}, {"statements", Strings{"S0"}}, {"depth", 0}}}),
      "d0(d1(S0.C0)) i(j(S0)) d0(d1(S0.C1))");
}

TEST_F(PrimitivesTest, LoopsAroundAPackedOperandStayAsTheyAre) {
  raise(copy);
  EXPECT_EQ(apply({"pack_operand", {{"array", "A0"}, {"loop", "i"}}}),
            "i(d2(S0.C0) j(S0))");
  EXPECT_EQ(apply({"reverse_loop", {{"loop", "i"}}}),
            "an operand is packed inside these loops; pack it after this step");
}
