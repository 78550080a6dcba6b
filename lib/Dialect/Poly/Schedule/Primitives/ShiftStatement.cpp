//===- ShiftStatement.cpp - Loop shifting ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Runs `statements` `shift` iterations of `loop` later. With S1 and 1:
//
//   for i: { S0(i); S1(i) }  ->  for i: { S0(i); S1(i - 1) }
//
// It is legal if no dependence then runs backwards.
//
//===----------------------------------------------------------------------===//

#include "Primitives.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

void poly::applyShiftStatement(ScheduleState &state, const ScheduleStep &step) {
  std::string name = step.getString("loop");
  Strings statements = step.getStrings("statements");
  int64_t shift =
      step.getInteger("shift", -stepArgumentLimit, stepArgumentLimit);
  if (statements.empty())
    throw LegalityError{"the argument 'statements' is missing"};
  rewriteBands(state, step, name, [&](Band &band) {
    band.loops.front().sourceLevel.reset();
    for (NodeRef &node : band.body)
      editPieces(node, [&](StatementPiece &piece) {
        if (llvm::none_of(statements, [&](StringRef statement) {
              return isDerivedFrom(piece, statement);
            }))
          return;
        piece.rows[band.depth] = piece.rows[band.depth].add_constant(shift);
        addRemark(state, piece, "Shifted",
                  std::format("shifted {} by {} in loop {}", piece.name, shift,
                              name));
      });
  });
}
