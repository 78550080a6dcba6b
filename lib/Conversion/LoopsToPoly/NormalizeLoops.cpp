//===- NormalizeLoops.cpp - Every kind of loop as one ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every kind of loop becomes an `scf.for` on `index` with step 1. A loop that
// had that step keeps its bounds; any other counts from zero. Carried values
// live in locals. Parallel loops run in the order that lowering gives them.
//
//===----------------------------------------------------------------------===//

#include "Normalizer.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::raising;
using Predicate = arith::CmpIPredicate;

/// isl is too slow on deeper nests.
constexpr unsigned depthLimit = 10;

namespace {
/// A `scf.while` that goes on while `counter <predicate> bound`.
struct Counting {
  unsigned position;
  Predicate predicate;
  Value bound;
  int64_t step;
};

} // namespace

/// A counter that wraps around does not stop where the model does.
void Normalizer::requireFit(Value value, unsigned width, bool isUnsigned) {
  if (width > 32 && !isUnsigned)
    return;
  auto require = [&](Predicate predicate, int64_t limit) {
    Value condition = builder.compare(predicate, value, builder.index(limit));
    form.requirements[condition.getDefiningOp()].push_back(
        {condition, noWrapReason});
  };
  require(Predicate::sge, isUnsigned ? 0 : llvm::minIntN(width));
  if (width <= 32)
    require(Predicate::sle,
            isUnsigned ? int64_t(llvm::maxUIntN(width)) : llvm::maxIntN(width));
}

void Normalizer::buildLoop(const Steps &range, function_ref<void(Value)> body) {
  Type type = range.lower.getType();
  unsigned width = widthOf(type);
  auto widen = [&](Value value) {
    return builder.convert(value, builder.getIndexType(), range.isUnsigned);
  };
  Value lower = widen(range.lower);
  Value upper = widen(range.upper);
  Value step = widen(range.step);
  if (range.isUnsigned && width == 64)
    for (Value bound : {lower, upper, step})
      requireFit(bound, width, /*isUnsigned=*/true);

  Value one = builder.index(1);
  Value first = lower;
  Value end = upper;
  APInt known;
  bool isKnown = matchPattern(range.step, m_ConstantInt(&known)) &&
                 known.isStrictlyPositive();
  bool isUnit = isKnown && known.isOne();
  if (!isUnit) {
    // Affine values are small, so neither the count nor the counter overflows.
    if (width == 64)
      for (Value part : {lower, upper, step})
        form.requirements[one.getDefiningOp()].push_back({part, noWrapReason});
    first = builder.index(0);
    if (isKnown) {
      step = builder.index(known.getSExtValue());
      end =
          arith::CeilDivSIOp::create(builder, builder.sub(upper, lower), step);
    } else {
      Value span = builder.sub(combine<arith::MaxSIOp>({upper, lower}), lower);
      end = arith::CeilDivUIOp::create(builder, span,
                                       combine<arith::MaxSIOp>({step, one}));
    }
  }
  auto loop = scf::ForOp::create(builder, first, end, one);
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  Value counter = loop.getInductionVar();
  if (!isUnit) {
    counter = builder.add(lower, builder.mul(counter, step));
    if (width < 64) {
      Value last = isKnown ? builder.add(counter, step)
                           : builder.add(lower, builder.mul(end, step));
      requireFit(last, width, range.isUnsigned);
    }
  }
  body(builder.convert(counter, type));
}

/// A local that holds `value`, and that the caller may overwrite. A sum that
/// passes through several loops stays in one local.
Value Normalizer::takeLocal(Value value) {
  if (auto load = value.getDefiningOp<memref::LoadOp>();
      load && load->getBlock() == builder.getBlock() &&
      contents.lookup(load.getMemref()) == value) {
    contents.erase(load.getMemref());
    return load.getMemref();
  }
  Value local = builder.scalarLocal(value.getType());
  builder.store(value, local);
  return local;
}

Normalizer::Values Normalizer::buildNest(Operation *op, ArrayRef<Steps> ranges,
                                         ValueRange initial, Body body) {
  depth += ranges.size();
  if (depth > depthLimit)
    refuse(op, "is more than " + Twine(depthLimit) +
                   " loops deep, so only the inner loops are modelled");
  for (const Steps &range : ranges)
    if (unsigned width = widthOf(range.lower.getType());
        width > 32 && width != 64)
      refuse(op, "counts in " + Twine(width) +
                     " bits; index, i64 and up to 32 bits are supported");
  Values locals;
  for (Value value : initial) {
    if (!isScalar(value.getType()))
      refuse(op, "carries a value that is not a scalar; loops on memrefs that "
                 "carry only scalars are supported");
    locals.push_back(takeLocal(value));
  }
  auto loadAll = [&] {
    return llvm::map_to_vector(locals, [&](Value local) {
      Value value = builder.load(local);
      return contents[local] = value;
    });
  };
  Values counters;
  std::function<void()> descend = [&] {
    if (counters.size() < ranges.size())
      return buildLoop(ranges[counters.size()], [&](Value counter) {
        counters.push_back(counter);
        descend();
      });
    Values next = body(counters, loadAll());
    builder.setLoc(op->getLoc());
    for (auto [local, value] : llvm::zip_equal(locals, next))
      if (contents.lookup(local) != value)
        builder.store(value, local);
  };
  descend();
  depth -= ranges.size();
  return loadAll();
}

static SmallVector<Value> join(ValueRange first, ValueRange second) {
  SmallVector<Value> values(first);
  llvm::append_range(values, second);
  return values;
}

SmallVector<Steps> Normalizer::rangesOf(LoopLikeOpInterface loop) {
  auto value = [&](OpFoldResult bound) { return copyOf(builder.index(bound)); };
  SmallVector<OpFoldResult> lowers = loop.getLoopLowerBounds().value();
  SmallVector<OpFoldResult> uppers = loop.getLoopUpperBounds().value();
  SmallVector<OpFoldResult> steps = loop.getLoopSteps().value();
  SmallVector<Steps> ranges;
  for (auto [lower, upper, step] : llvm::zip_equal(lowers, uppers, steps))
    ranges.push_back({value(lower), value(upper), value(step)});
  return ranges;
}

Normalizer::Values Normalizer::rewrite(affine::AffineForOp loop) {
  Steps range{
      combine<arith::MaxSIOp>(builder.expand(
          loop.getLowerBoundMap(), copiesOf(loop.getLowerBoundOperands()))),
      combine<arith::MinSIOp>(builder.expand(
          loop.getUpperBoundMap(), copiesOf(loop.getUpperBoundOperands()))),
      builder.index(loop.getStepAsInt())};
  return buildNest(loop, range, copiesOf(loop.getInits()),
                   [&](ValueRange counters, ValueRange carried) {
                     return copy(*loop.getBody(), join(counters, carried));
                   });
}

Normalizer::Values Normalizer::rewrite(affine::AffineParallelOp loop) {
  Values lowers = copiesOf(loop.getLowerBoundsOperands());
  Values uppers = copiesOf(loop.getUpperBoundsOperands());
  SmallVector<Steps> ranges;
  for (auto [dim, step] : llvm::enumerate(loop.getSteps()))
    ranges.push_back({combine<arith::MaxSIOp>(
                          builder.expand(loop.getLowerBoundMap(dim), lowers)),
                      combine<arith::MinSIOp>(
                          builder.expand(loop.getUpperBoundMap(dim), uppers)),
                      builder.index(step)});
  SmallVector<arith::AtomicRMWKind> kinds;
  Values identities;
  for (auto [reduction, type] :
       llvm::zip_equal(loop.getReductions(), loop.getResultTypes())) {
    kinds.push_back(cast<arith::AtomicRMWKindAttr>(reduction).getValue());
    if (kinds.back() == arith::AtomicRMWKind::assign ||
        !type.isSignlessIntOrFloat())
      refuse(loop, "has a reduction with no identity");
    identities.push_back(
        arith::getIdentityValue(kinds.back(), type, builder, loop.getLoc()));
  }
  return buildNest(
      loop, ranges, identities, [&](ValueRange counters, ValueRange carried) {
        Values next = copy(*loop.getBody(), counters);
        for (auto [kind, sum, term] : llvm::zip_equal(kinds, carried, next))
          term = arith::getReductionOp(kind, builder, loop.getLoc(), sum, term);
        return next;
      });
}

Normalizer::Values Normalizer::rewrite(scf::ForOp loop) {
  Steps range = rangesOf(loop).front();
  range.isUnsigned = loop.getUnsignedCmp();
  return buildNest(loop, range, copiesOf(loop.getInitArgs()),
                   [&](ValueRange counters, ValueRange carried) {
                     return copy(*loop.getBody(), join(counters, carried));
                   });
}

Normalizer::Values Normalizer::rewrite(scf::ParallelOp loop) {
  return buildNest(
      loop, rangesOf(loop), copiesOf(loop.getInitVals()),
      [&](ValueRange counters, ValueRange carried) {
        Values next = copy(*loop.getBody(), counters);
        for (auto [region, sum, term] : llvm::zip_equal(
                 loop.getBody()->getTerminator()->getRegions(), carried, next))
          term = copy(region.front(), {sum, term}).front();
        return next;
      });
}

Normalizer::Values Normalizer::rewrite(scf::ForallOp loop) {
  return buildNest(loop, rangesOf(loop), copiesOf(loop.getOutputs()),
                   [&](ValueRange counters, ValueRange) {
                     return copy(*loop.getBody(), counters);
                   });
}

/// The predicate with its operands swapped.
static Predicate mirror(Predicate predicate) {
  using P = Predicate;
  for (auto [less, greater] : {std::pair(P::slt, P::sgt),
                               {P::sle, P::sge},
                               {P::ult, P::ugt},
                               {P::ule, P::uge}})
    if (predicate == less || predicate == greater)
      return predicate == less ? greater : less;
  return predicate;
}

/// What one iteration adds to an argument of the loop.
static std::optional<int64_t> stepOf(scf::WhileOp loop, BlockArgument counter) {
  auto isCounter = [&](Value value) {
    auto argument = dyn_cast<BlockArgument>(value);
    return argument && argument.getOwner() == loop.getAfterBody() &&
           loop.getConditionOp().getArgs()[argument.getArgNumber()] == counter;
  };
  Operation *next =
      loop.getYieldOp().getOperand(counter.getArgNumber()).getDefiningOp();
  if (!isa_and_present<arith::AddIOp, arith::SubIOp>(next))
    return std::nullopt;
  Value lhs = next->getOperand(0);
  Value rhs = next->getOperand(1);
  bool adds = isa<arith::AddIOp>(next);
  if (adds && isCounter(rhs))
    std::swap(lhs, rhs);
  APInt step;
  if (!isCounter(lhs) || !matchPattern(rhs, m_ConstantInt(&step)) ||
      step.isZero() || !step.isSignedIntN(32))
    return std::nullopt;
  return adds ? step.getSExtValue() : -step.getSExtValue();
}

static std::optional<Counting> matchCounting(scf::WhileOp loop) {
  auto test =
      loop.getConditionOp().getCondition().getDefiningOp<arith::CmpIOp>();
  if (!test)
    return std::nullopt;
  for (unsigned side : {0, 1}) {
    auto counter = dyn_cast<BlockArgument>(test->getOperand(side));
    Value bound = test->getOperand(1 - side);
    if (!counter || counter.getOwner() != loop.getBeforeBody() ||
        !(loop.isDefinedOutsideOfLoop(bound) ||
          matchPattern(bound, m_Constant())))
      continue;
    Predicate predicate =
        side == 0 ? test.getPredicate() : mirror(test.getPredicate());
    std::optional<int64_t> step = stepOf(loop, counter);
    if (!step)
      continue;
    if (llvm::is_contained(
            {Predicate::slt, Predicate::sle, Predicate::ult, Predicate::ule},
            *step > 0 ? predicate : mirror(predicate)) ||
        (predicate == Predicate::ne && std::abs(*step) == 1))
      return Counting{counter.getArgNumber(), predicate, bound, *step};
  }
  return std::nullopt;
}

Normalizer::Values Normalizer::rewrite(scf::WhileOp loop) {
  std::optional<Counting> counting = matchCounting(loop);
  unsigned width = counting ? widthOf(counting->bound.getType()) : 0;
  if (!counting || (width > 32 && width != 64))
    refuse(loop, "has no counter that takes constant steps to a fixed bound");
  unsigned position = counting->position;
  Predicate predicate = counting->predicate;
  Type type = counting->bound.getType();
  bool isUnsigned = llvm::is_contained(
      {Predicate::ult, Predicate::ule, Predicate::ugt, Predicate::uge},
      predicate);
  if (!loop.isDefinedOutsideOfLoop(counting->bound))
    copy(counting->bound.getDefiningOp());
  Values initial = copiesOf(loop.getInits());
  auto widen = [&](Value value) {
    return builder.convert(value, builder.getIndexType(), isUnsigned);
  };
  Value start = widen(initial[position]);
  Value bound = widen(copyOf(counting->bound));
  initial.erase(initial.begin() + position);
  if (isUnsigned && width == 64)
    for (Value end : {start, bound})
      requireFit(end, width, isUnsigned);

  // Going down, the loop runs over the counter's negation.
  Value zero = builder.index(0);
  Value sign = builder.index(counting->step > 0 ? 1 : -1);
  Steps range{builder.mul(start, sign), builder.mul(bound, sign),
              builder.index(std::abs(counting->step))};
  if (llvm::is_contained(
          {Predicate::sle, Predicate::sge, Predicate::ule, Predicate::uge},
          predicate))
    range.upper = builder.add(range.upper, builder.index(1));
  Value span = builder.sub(range.upper, range.lower);
  if (predicate == Predicate::ne)
    requireFit(span, 64, /*isUnsigned=*/true);

  auto test = [&](Value counter, ValueRange carried) {
    Values arguments(carried);
    arguments.insert(arguments.begin() + position,
                     builder.convert(counter, type));
    Values forwarded = copy(*loop.getBeforeBody(), arguments);
    forwarded.erase(forwarded.begin());
    return forwarded;
  };
  Values last = buildNest(
      loop, range, initial, [&](ValueRange counters, ValueRange carried) {
        Value counter = builder.mul(counters.front(), sign);
        requireFit(builder.add(counter, builder.index(counting->step)), width,
                   isUnsigned);
        Values next = copy(*loop.getAfterBody(), test(counter, carried));
        next.erase(next.begin() + position);
        return next;
      });
  Value trips = builder.createOrFold<arith::CeilDivSIOp>(
      combine<arith::MaxSIOp>({span, zero}), range.step);
  return test(
      builder.add(start, builder.mul(trips, builder.index(counting->step))),
      last);
}

Normalizer::Values Normalizer::rewrite(memref::CopyOp op) {
  Value source = copyOf(op.getSource());
  Value target = copyOf(op.getTarget());
  auto type = dyn_cast<MemRefType>(source.getType());
  if (!type || !isa<MemRefType>(target.getType()))
    refuse(op, "copies a memref of unknown rank");
  SmallVector<Steps> ranges;
  for (unsigned dim : llvm::seq<unsigned>(type.getRank()))
    ranges.push_back(
        {builder.index(0),
         builder.extent(type.isDynamicDim(dim) ? target : source, dim),
         builder.index(1)});
  return buildNest(op, ranges, {}, [&](ValueRange counters, ValueRange) {
    Value element = memref::LoadOp::create(builder, source, counters);
    memref::StoreOp::create(builder, element, target, counters);
    return Values();
  });
}
