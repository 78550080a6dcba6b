//===- Passes.td - Passes on the poly dialect --------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_TRANSFORMS_PASSES_TD
#define POLYMLIR_DIALECT_POLY_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

// The options of every pass that plans with isl.
defvar planningOptions = [
  Option<"report", "report", "bool", "false",
         "Emit a remark with counters for each region">,
  Option<"maxOperations", "max-operations", "uint64_t", "1000000",
         "The quota of isl operations for a region, or 0 for none">
];

def ApplyFloatModePass : Pass<"poly-apply-float-mode"> {
  let summary = "Spends the floating-point freedom before loops are copied";
  let description = [{
    Every version of a loop must round in the same way, so this pass runs
    before raising. It adds the flags of `fp` to each op. Then, by the flags:

    - `contract`: an f32 or f64 product whose one use is a sum or a difference
      in the same block becomes a `math.fma`. Of two products the left is fused.
    - `arcp`: a division by a value from outside the loop becomes a product.
    - `afn`: in a loop, f32 `exp`, `log`, `tanh` and `erf` become polynomials.

    `fast` adds `reassoc`, `contract`, `arcp` and `afn`, and never `nnan`,
    `ninf` or `nsz`. Ops under `polymlir.skip` are left alone.
  }];
  let options = [
    Option<"fp", "fp", "::polymlir::poly::FloatMode",
           "::polymlir::poly::FloatMode::Strict", "Floating-point freedom",
           "::polymlir::poly::floatModeNames()">,
    Option<"hasFma", "fma", "bool", "true",
           "Whether the target has a fused multiply-add">
  ];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::math::MathDialect"];
}

def ForwardOperandsPass : Pass<"poly-forward-operands"> {
  let summary = "Recomputes or reloads values instead of reading scalars";
  let description = [{
    A read of a scalar that sees one statement's writes is redirected to an
    array element that still holds the value, or replaced by a copy of the ops
    and reads that computed it. A read of any array that can see only one
    invariant value becomes that value. Unused writes of scalars are erased.

    A tree that would run more often than before is copied only if it has at
    most three ops and three reads, and no division, root or call. New accesses
    are never piecewise. A region that has been scheduled is left alone.
  }];
  let options = planningOptions;
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def SelectWritesPass : Pass<"poly-select-writes"> {
  let summary = "Turns accesses under a condition on data into selects";
  let description = [{
    `if c: x = v` becomes `x = select(c, v, x)`, which can stay in a register.
    That is done only where the region surely writes the element anyway, or
    where the statement surely reads it from a local. A written select of the
    smaller or larger of two integers becomes a minimum or a maximum, which is
    a reduction. A read loses its condition if it is surely within its array.
  }];
  let options = planningOptions;
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def SavePivotsPass : Pass<"poly-save-pivots"> {
  let summary = "Makes the rows of a table read a copy of their pivot row";
  let description = [{
    Where each step updates the rows both above and below one row of a table
    from that row, as Floyd-Warshall and Gauss-Jordan do, the row is copied to a
    local: before the step, and again after its own update. Nothing then waits
    for the row to be read, and `--poly-schedule` can block the steps. A row
    that is read only under a condition on data is not copied.
  }];
  let options = planningOptions;
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def ShortenRecurrencesPass : Pass<"poly-shorten-recurrences"> {
  let summary = "Combines last what an iteration takes from the one before";
  let description = [{
    In a chain of one associative integer op, such as
    `min(min(row[j - 1] + 1, a), b)`, the operands that do not wait for the
    previous iteration are combined first. Only one op is then left on the
    critical path, and `(sum + a) + b` becomes a reduction.
  }];
  let options = planningOptions;
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def UnrollWindowsPass : Pass<"poly-unroll-windows"> {
  let summary = "Makes one statement of a reduction over a sliding window";
  let description = [{
    Innermost loops of constant bounds that only slide a window of up to 128
    reads, and feed a reduction whose order does not matter, are unrolled into
    the statement. It combines each row of the window first, so that windows
    above one another share that work. Scalars are then forwarded again.
  }];
  let options = planningOptions;
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def NarrowIntegersPass : Pass<"poly-narrow-integers"> {
  let summary = "Computes on integers in as few bits as give the same result";
  let description = [{
    A statement that widens narrow elements is rewritten in 8, 16 or 32 bits if
    the ranges of its values allow that for most of its ops. Its vectors then
    have more lanes.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def MapScalarsPass : Pass<"poly-map-scalars"> {
  let summary = "Gives each iteration its own storage for scalars";
  let description = [{
    A scalar is a rank-0 local or an array of one element. Its values move to
    the array element that their last reader overwrites, if nothing else
    touches that element meanwhile, and otherwise to a local with an element
    for each iteration. Arrays that a loop reuses are expanded in the same way,
    and allocations that only the region uses become locals.

    Values that come from before the region stay where they are. A region that
    has been scheduled is left alone.
  }];
  let options = planningOptions # [
    Option<"overapproximateWrites", "overapproximate-writes", "bool", "false",
           "Keep whole domains where the extra writes are never seen">
  ];
}

def PrintInstancesPass : Pass<"poly-print-instances", "::mlir::ModuleOp"> {
  let summary = "Prints the instances of each region in order, as JSON";
  let description = [{
    Every parameter is set to `size`. A counter that would still take more than
    three times that many values keeps its lowest `size`, and `clipped` says so.
    The output is one line, `{"size": N, "regions": [...]}`. A region has:

    - `function`, `line` and `clipped`;
    - `runs`: for each leaf of the schedule, its `statement`, that statement's
      `line`, the array that it `writes`, and the kinds of the `loops` around it;
    - `instances`, in order of execution: the `statement`, the position of the
      `run`, the `counters`, and the `time` in each loop around the run;
    - `dependences`, the nearest only: the positions of the `source` and `sink`
      instances, the `array`, and the `kind` (`flow`, `anti` or `output`).

    A region with more than some tens of thousands of instances is an error.
  }];
  let options = [
    Option<"size", "size", "int", "4", "The value of every parameter">,
    Option<"output", "output", "std::string", "\"-\"",
           "The file to write, or - for standard output">
  ];
}

def HoistLoadsPass : Pass<"poly-hoist-loads"> {
  let summary = "Loads invariant elements once, before the region";
  let description = [{
    A read of an element that depends only on the parameters, and that the
    region does not write, becomes a `poly.preload`. The load runs only if the
    read would, and never where the model of its subscript is invalid. Equal
    loads merge. Reads under a condition on data stay.
  }];
  let options = planningOptions;
  let dependentDialects = ["::mlir::LLVM::LLVMDialect",
                           "::mlir::arith::ArithDialect"];
}

def CollapseLoopsPass : Pass<"poly-collapse-loops"> {
  let summary = "Makes one loop of perfectly nested rectangular loops";
  let description = [{
    Innermost loops are collapsed when their rows are short or of unknown
    length and they sweep contiguous memory, which becomes a flat view. With
    `force`, every rectangular pair is collapsed. The pass works on the
    original loop order, so it runs before `--poly-schedule`.
  }];
  let options = !listconcat(planningOptions, [
    Option<"force", "force", "bool", "false",
           "Collapse where it does not pay, too">]);
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::memref::MemRefDialect"];
}

def CompressStridesPass : Pass<"poly-compress-strides"> {
  let summary = "Gives statements counters along which their accesses are even";
  let description = [{
    A statement that is alone in its loop, and runs in every second or third of
    its iterations, as in a red-black sweep, gets a counter with no gaps. One
    that reads `a[j / 2]`, as an upsampling does, gets a counter for `j / 2` and
    one for the remainder. Its accesses then move evenly, and can be vectors.
  }];
  let options = planningOptions;
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def GatherUpdatesPass : Pass<"poly-gather-updates"> {
  let summary = "Counts scattered updates by the element that they write";
  let description = [{
    A statement such as `out[s * i + k] += in[i] * w[k]`, for a stride `s` of up
    to four, gets new counters: the element, and the updates that it receives.
    The order of execution stays as it is, but `--poly-schedule` then finds a
    convolution, whose sums it can keep in registers.
  }];
  let options = planningOptions;
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def PrecomputeDivisorsPass : Pass<"poly-precompute-divisors"> {
  let summary = "Divides by an invariant integer with a multiplication";
  let description = [{
    Each division or remainder of up to 64 bits whose divisor is fixed in the
    region, but not a constant, uses a multiplier and shifts that are computed
    before the region. A zero divisor does not trap there.
  }];
  let options = [!head(planningOptions)];
  let dependentDialects = ["::mlir::arith::ArithDialect",
                           "::mlir::math::MathDialect"];
}

#endif // POLYMLIR_DIALECT_POLY_TRANSFORMS_PASSES_TD
