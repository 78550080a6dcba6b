//===- Extrema.cpp - Selects that are a min or a max ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Dialect/Poly/Analysis/Extrema.h"

using namespace mlir;
using namespace polymlir;
using Predicate = arith::CmpIPredicate;

StringRef poly::extremumFor(Predicate predicate) {
  switch (predicate) {
  case Predicate::slt:
  case Predicate::sle:
    return arith::MinSIOp::getOperationName();
  case Predicate::sgt:
  case Predicate::sge:
    return arith::MaxSIOp::getOperationName();
  case Predicate::ult:
  case Predicate::ule:
    return arith::MinUIOp::getOperationName();
  case Predicate::ugt:
  case Predicate::uge:
    return arith::MaxUIOp::getOperationName();
  default:
    return "";
  }
}

StringRef poly::extremumFor(arith::SelectOp select) {
  auto test = select.getCondition().getDefiningOp<arith::CmpIOp>();
  if (!test)
    return "";
  std::pair arms(select.getTrueValue(), select.getFalseValue());
  if (arms.first == test.getLhs() && arms.second == test.getRhs())
    return extremumFor(test.getPredicate());
  if (arms.first == test.getRhs() && arms.second == test.getLhs())
    return extremumFor(arith::invertPredicate(test.getPredicate()));
  return "";
}
