//===- Storage.cpp - Memory for the arrays and the locals -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Storage.h"

#include "Threads.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// Locals up to this many bytes are always on the stack, where LLVM can promote
/// them to registers.
constexpr int64_t smallLocalBytes = 16 * lineBytes;

Span poly::buildSpan(IndexBuilder &b, const isl::map &values) {
  if (std::optional<Window> window = computeWindow(values))
    return {window->origin, b.index(0), b.index(window->size)};
  Interval bounds = b.intervalAround(values.range());
  return {
      {}, bounds.lower, b.max(b.sub(bounds.upper, bounds.lower), b.index(1))};
}

Value poly::timesSpan(IndexBuilder &b, Value count, const isl::set &points,
                      unsigned dim, Value cap) {
  // { [outer dimensions] -> [dim] }
  isl::map values = isl::map::from_range(projectOnto(points, dim + 1))
                        .move_dims(isl::dim::in, 0, isl::dim::out, 0, dim);
  return b.min(b.mul(count, b.min(buildSpan(b, values).size, cap)), cap);
}

Storage::Storage(IndexBuilder &b, const Scop &scop,
                 ScheduleSpaceModel &scheduleSpace, int64_t stackLimit)
    : b(b), scop(scop) {
  for (const Array &array : scop.arrays) {
    if (array.isLocal())
      contract(array, scheduleSpace);
    else
      flatten(array);
  }
  for (Local &local : locals) {
    std::optional<int64_t> size = getConstantIntValue(local.size);
    if (!size || *size <= 0 || *size > std::max(stackLimit, smallLocalBytes))
      continue;
    int64_t bytes = *size * getByteSize(*local.array);
    local.onStack =
        bytes <= smallLocalBytes || stackBytes + bytes <= stackLimit;
    stackBytes += local.onStack ? bytes : 0;
  }
}

Layout poly::buildLayout(IndexBuilder &b, TypedValue<MemRefType> memref) {
  auto metadata = b.create<memref::ExtractStridedMetadataOp>(memref);
  auto [strides, offset] = memref.getType().getStridesAndOffset();
  auto known = [&](int64_t value, Value otherwise) {
    return ShapedType::isDynamic(value) ? otherwise : b.index(value);
  };
  Layout layout{
      metadata.getBaseBuffer(), known(offset, metadata.getOffset()), {}, {}};
  for (auto [dim, stride] : llvm::enumerate(strides)) {
    layout.sizes.push_back(
        known(memref.getType().getDimSize(dim), metadata.getSizes()[dim]));
    layout.strides.push_back(known(stride, metadata.getStrides()[dim]));
  }
  return layout;
}

void Storage::flatten(const Array &array) {
  MemRefType type = array.memref.getType();
  Layout layout = buildLayout(b, array.memref);
  Buffer &buffer = buffers[&array];
  buffer.offset = layout.offset;
  buffer.strides = layout.strides;
  // The guard checks that an unknown innermost stride is one.
  if (array.rank > 0 && !getConstantIntValue(buffer.strides.back()))
    buffer.strides.back() = b.index(1);
  // The flat view starts at the lowest address, because an index into a memref
  // may not be negative.
  Value start = b.index(0);
  if (!type.getLayout().isIdentity()) {
    Value lowest = b.index(0);
    for (auto [size, stride] : llvm::zip_equal(layout.sizes, buffer.strides))
      lowest = b.add(lowest, b.mul(b.add(size, -1), b.min(stride, b.index(0))));
    start = b.min(b.add(buffer.offset, lowest), start);
    buffer.offset = b.sub(buffer.offset, start);
  }
  Value end = b.add(buffer.offset, 1);
  for (auto [size, stride] : llvm::zip_equal(layout.sizes, buffer.strides))
    end = b.add(end, b.max(b.mul(b.add(size, -1), stride), b.index(0)));
  OpFoldResult flatOffset = getAsOpFoldResult(start);
  MemRefLayoutAttrInterface flatLayout;
  if (!isZeroInteger(flatOffset))
    flatLayout = StridedLayoutAttr::get(
        type.getContext(),
        getConstantIntValue(flatOffset).value_or(ShapedType::kDynamic), 1);
  auto flat = MemRefType::get({ShapedType::kDynamic}, array.elementType,
                              flatLayout, type.getMemorySpace());
  buffer.memory = b.create<memref::ReinterpretCastOp>(
      flat, layout.base, flatOffset, ArrayRef<OpFoldResult>{end},
      ArrayRef<OpFoldResult>{b.builder.getIndexAttr(1)});
}

/// Widens `span`, if it is a long row, to whole cache lines. Avoids multiples
/// of 16 lines, at which rows would map to the same cache sets.
static void alignRow(IndexBuilder &b, Span &span, int64_t bytes) {
  int64_t line = std::max<int64_t>(lineBytes / bytes, 1);
  std::optional<int64_t> size = getConstantIntValue(span.size);
  if (span.origin.is_null() || !size || *size <= 4 * line)
    return;
  int64_t before = llvm::mod(asConstant(span.origin).value_or(0), line);
  int64_t lines = llvm::divideCeil(*size + before, line);
  span.origin = span.origin.add_constant(-before);
  span.size = b.index((lines + (lines % 16 == 0)) * line);
}

void Storage::contract(const Array &array, ScheduleSpaceModel &scheduleSpace) {
  SmallVector<ScheduledAccess> touches;
  SmallVector<ScheduleFunction *> subscripts;
  for (ScheduledStatement &run : scheduleSpace.runs) {
    for (auto [access, function] :
         llvm::zip_equal(run.statement().accesses, run.subscripts)) {
      if (access.array != &array)
        continue;
      touches.push_back({&run, &access});
      subscripts.push_back(&function);
    }
  }

  Local &local = locals.emplace_back(Local{&array, {}, b.index(1), b.index(0)});
  Buffer &buffer = buffers[&array];
  buffer.strides.assign(array.rank, b.index(0));
  buffer.holdsBooleans = array.elementType.isInteger(1);
  if (touches.empty())
    return;

  const ScheduledStatement &first = *touches.front().first;
  unsigned depth = array.result() ? 0 : first.serialDepth;
  for (const ScheduledStatement *run : llvm::make_first_range(touches))
    depth = std::min(depth, sharedDepth(first.placed, run->placed));
  isl::map footprint = uniteFootprints(touches, depth);
  while (depth > 0 && !holds(footprint.is_injective()))
    footprint = uniteFootprints(touches, --depth);
  for (const ScheduleNode *loop :
       ArrayRef(first.placed.loops).take_front(depth))
    if (loop->kind == LoopKind::Parallel && !local.privateTo)
      local.privateTo = loop;

  SmallVector<Span> spans(array.rank);
  for (unsigned dim : llvm::reverse(llvm::seq(array.rank))) {
    Span &span = spans[dim] = buildSpan(
        b, footprint.project_out(isl::dim::out, dim + 1, array.rank - dim - 1)
               .project_out(isl::dim::out, 0, dim));
    if (dim + 1 == array.rank && dim > 0)
      alignRow(b, span, getByteSize(array));
    buffer.strides[dim] = local.size;
    local.offset = b.sub(local.offset, b.mul(span.lower, local.size));
    local.size = b.mul(local.size, span.size);
    local.sizes.push_back(span.size);
  }

  for (auto [touch, function] : llvm::zip_equal(touches, subscripts)) {
    isl::space space = touch.first->times.get_space();
    for (Piece &piece : *function) {
      for (auto [dim, span] : llvm::enumerate(spans)) {
        if (span.origin.is_null())
          continue;
        piece.function = piece.function.set_at(
            dim, isOneInteger(span.size)
                     ? constant(space, 0)
                     : piece.function.at(dim).sub(liftTo(span.origin, space)));
      }
    }
  }
}

Value Storage::buildCopyCount(const Local &local) {
  return local.privateTo ? buildThreadLimit(b, scop.op) : b.index(1);
}

Value Storage::heapBytes() {
  Type f64 = b.builder.getF64Type();
  auto asFloat = [&](Value count) -> Value {
    return b.create<arith::SIToFPOp>(
        f64, b.create<arith::IndexCastOp>(b.builder.getI64Type(), count));
  };
  Value total;
  for (const Local &local : locals) {
    if (local.onStack)
      continue;
    Value bytes =
        asFloat(b.mul(buildCopyCount(local), getByteSize(*local.array)));
    for (Value size : local.sizes)
      bytes = b.create<arith::MulFOp>(bytes, asFloat(size));
    total = total ? b.create<arith::AddFOp>(total, bytes) : bytes;
  }
  return total;
}

static Type getStoredType(const Array &local) {
  return local.elementType.isInteger(1)
             ? IntegerType::get(local.op->getContext(), 8)
             : local.elementType;
}

Value Storage::allocateOnStack(const Local &local) {
  auto type = MemRefType::get(*getConstantIntValue(local.size),
                              getStoredType(*local.array));
  return b.create<memref::AllocaOp>(type,
                                    b.builder.getI64IntegerAttr(lineBytes));
}

/// Rounds `size` up to whole cache lines, to avoid false sharing.
static Value padded(IndexBuilder &b, Value size) {
  return b.mul(b.floorDiv(b.add(size, lineBytes - 1), lineBytes), lineBytes);
}

Value Storage::allocate(Value wanted) {
  Value succeeded;
  for (const Local &local : locals) {
    Buffer &buffer = buffers[local.array];
    buffer.offset = local.offset;
    if (local.onStack) {
      buffer.memory = cast<TypedValue<MemRefType>>(allocateOnStack(local));
      continue;
    }
    Value size = b.mul(padded(b, local.size), buildCopyCount(local));
    buffer.memory = b.create<memref::AllocOp>(
        MemRefType::get({ShapedType::kDynamic}, getStoredType(*local.array)),
        ValueRange(b.select(wanted, size, b.index(0))),
        b.builder.getI64IntegerAttr(lineBytes));
    Value pointer =
        b.create<memref::ExtractAlignedPointerAsIndexOp>(buffer.memory);
    succeeded = b.both(
        succeeded, b.compare(arith::CmpIPredicate::ne, pointer, b.index(0)));
  }
  return succeeded;
}

void Storage::release() {
  for (const Local &local : locals)
    if (!local.onStack)
      b.create<memref::DeallocOp>(buffers[local.array].memory);
}

void Storage::enterThread(const ScheduleNode &loop) {
  for (const Local &local : locals) {
    if (local.privateTo != &loop)
      continue;
    Buffer &buffer = buffers[local.array];
    if (local.onStack)
      buffer.memory = cast<TypedValue<MemRefType>>(allocateOnStack(local));
    else
      buffer.offset = b.add(local.offset, b.mul(buildThreadNumber(b, scop.op),
                                                padded(b, local.size)));
  }
}
