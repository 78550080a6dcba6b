//===- PolyOps.td - The poly dialect -----------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_IR_POLYOPS_TD
#define POLYMLIR_DIALECT_POLY_IR_POLYOPS_TD

include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Poly_Dialect : Dialect {
  let name = "poly";
  let cppNamespace = "::polymlir::poly";
  let summary = "Loop nests in the polyhedral model";
  let description = [{
    A region of loops becomes statements, each with a set of instances and the
    array elements that they touch, and a schedule that orders the instances.
    Sets and functions are strings in isl's notation. They refer to
    parameters, arrays and statements by name.
  }];
  // What passes create in a model, whichever ops their input holds.
  let dependentDialects = [
    "::mlir::LLVM::LLVMDialect", "::mlir::arith::ArithDialect",
    "::mlir::math::MathDialect", "::mlir::memref::MemRefDialect"
  ];
}

class Poly_Op<string mnemonic, list<Trait> traits = []>
    : Op<Poly_Dialect, mnemonic, traits>;

def Poly_ScopOp : Poly_Op<"scop", [
    AffineScope, NoRegionArguments, SingleBlockImplicitTerminator<"YieldOp">]> {
  let summary = "A region of loops, as a model and as it was written";
  let description = [{
    The first region is the model. It holds speculatable ops and
    `poly.preload`s, which run once, the declarations, the statements and one
    `poly.schedule`. The second holds the original loops. They run instead of
    the model when an assumption fails, or when an array that the model writes
    overlaps itself or any other declared array.

    Each result is the last value of a `poly.local` in the model, and an
    operand of `poly.yield` in the original. `notes` holds, for each outermost
    loop of the original, what the passes have to say about it. `declined`
    says why the model cannot be used, and `overQuota` that the cause is a
    quota; the original loops are then kept.

    ```mlir
    poly.scop {
      poly.param "p0" = %n
      poly.array "A0" = %a : memref<?xf64>
      poly.stmt "[p0] -> { S0[i] : 0 <= i < p0 }" {
      ^bb0(%i: index):
        poly.write %zero to "{ S0[i] -> A0[i] }" : f64
      }
      poly.schedule {
        poly.loop {
          poly.run "{ S0[i] -> [i] }"
        }
      }
    } original {
      affine.for %i = 0 to %n {
        affine.store %zero, %a[%i] : memref<?xf64>
      }
    }
    ```
  }];
  let arguments = (ins OptionalAttr<ArrayAttr>:$notes,
                       OptionalAttr<StrAttr>:$declined, UnitAttr:$overQuota);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$model, SizedRegion<1>:$original);
  let assemblyFormat = [{
    (`->` type($results)^)? $model `original` $original attr-dict
  }];
  let hasRegionVerifier = 1;
}

def Poly_YieldOp : Poly_Op<"yield", [HasParent<"ScopOp">, Pure, Terminator]> {
  let summary = "Ends a region of `poly.scop`";
  let description = [{
    In the original loops it gives the results. In the model it has no operand.
  }];
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ /* no operands */ }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def Poly_ParamOp : Poly_Op<"param", [HasParent<"ScopOp">]> {
  let summary = "Names a value that is fixed while the region runs";
  let description = [{
    Sets and functions may use the name for the signed value. The model
    assumes that its magnitude is under 2^36, so that bounds and subscripts
    cannot overflow.

    ```mlir
    poly.param "p0" = %n
    ```
  }];
  let arguments = (ins StrAttr:$name, Index:$value);
  let assemblyFormat = "$name `=` $value attr-dict";
}

def Poly_PreloadOp : Poly_Op<"preload", [
    HasParent<"ScopOp">,
    TypesMatchWith<"result has the element type", "memref", "result",
                   "::llvm::cast<::mlir::MemRefType>($_self).getElementType()">
  ]> {
  let summary = "Loads an invariant element once, before the region";
  let description = [{
    The load runs only when the parameters declared above it are in `when`,
    and the indices are within the memref. Otherwise the result is zero. The
    memref must be a declared array, whose element the model does not write.

    ```mlir
    %v = poly.preload %a[%c0] when "[p0] -> { : p0 > 0 }" : memref<?xi32>
    ```
  }];
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$memref,
                       Variadic<Index>:$indices, StrAttr:$when);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $memref `[` $indices `]` `when` $when attr-dict `:` type($memref)
  }];
}

def Poly_ArrayOp : Poly_Op<"array", [HasParent<"ScopOp">]> {
  let summary = "Names a strided memref";
  let description = [{
    Arrays with different names are different memory: that is proved or checked
    at run time. `label` is its name in the source.

    ```mlir
    poly.array "A0" = %a : memref<?x?xf64>
    ```
  }];
  let arguments = (ins StrAttr:$name, AnyStridedMemRef:$memref,
                       OptionalAttr<StrAttr>:$label);
  let assemblyFormat = "$name `=` $memref attr-dict `:` type($memref)";
}

def Poly_LocalOp : Poly_Op<"local", [HasParent<"ScopOp">]> {
  let summary = "An array that the region owns";
  let description = [{
    A scalar, its expansion or a packed copy. It has no bounds and starts
    undefined. Code generation gives it storage only for the elements that are
    live together. A local with `result` has rank 0 and ends as that result of
    the region.

    ```mlir
    poly.local "L0" rank 2 : f64
    ```
  }];
  let arguments = (ins StrAttr:$name,
                       ConfinedAttr<I64Attr, [IntNonNegative]>:$rank,
                       TypeAttr:$elementType, OptionalAttr<I64Attr>:$result);
  let assemblyFormat = [{
    $name `rank` $rank (`result` $result^)? attr-dict `:` $elementType
  }];
}

def Poly_AssumeOp : Poly_Op<"assume", [HasParent<"ScopOp">]> {
  let summary = "A condition on the parameters, checked at run time";
  let description = [{
    `reason` completes the sentence "checked at run time that ...".

    ```mlir
    poly.assume "[p0] -> { : p0 <= 127 }" reason "no integer wraps around"
    ```
  }];
  let arguments = (ins StrAttr:$condition, StrAttr:$reason);
  let assemblyFormat = "$condition `reason` $reason attr-dict";
}

def Poly_StmtOp : Poly_Op<"stmt", [HasParent<"ScopOp">, SingleBlock]> {
  let summary = "Reads, ops with no effect, and one write";
  let description = [{
    It runs once for each point of `domain`, whose coordinates are the block's
    arguments. `nest` says which outermost loop of the original it came from.
    `invalid` holds the parameters for which the domain is not what the
    original executes; a `poly.assume` excludes them. `reindexed` says that a
    pass has replaced the source's iterators.

    ```mlir
    poly.stmt "[p0] -> { S0[i] : 0 < i < p0 }" {
    ^bb0(%i: index):
      %v = poly.read "{ S0[i] -> A0[i - 1] }" : f64
      poly.write %v to "{ S0[i] -> A1[i] }" : f64
    }
    ```
  }];
  let arguments = (ins StrAttr:$domain, OptionalAttr<StrAttr>:$invalid,
                       OptionalAttr<I64Attr>:$nest, UnitAttr:$reindexed);
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = [{
    $domain (`invalid` $invalid^)? (`nest` $nest^)? $region attr-dict
  }];
}

def Poly_AccessOpInterface : OpInterface<"AccessOpInterface"> {
  let cppNamespace = "::polymlir::poly";
  let description = "What `poly.read` and `poly.write` have in common.";
  let methods = [
    InterfaceMethod<"The function from instances to elements.",
                    "::llvm::StringRef", "getElement">,
    InterfaceMethod<"Replaces that function.", "void", "setElement",
                    (ins "::llvm::StringRef":$element)>,
    InterfaceMethod<"The dimensions whose subscript is computed from data.",
                    "::llvm::ArrayRef<int64_t>", "getIndirectDims">,
    InterfaceMethod<"Their subscripts.", "::mlir::OperandRange",
                    "getIndirect">,
    InterfaceMethod<"The condition on data, or null.", "::mlir::Value",
                    "getPredicate">,
    InterfaceMethod<"The parameters for which the function is wrong.",
                    "::std::optional<::llvm::StringRef>", "getInvalid">,
    InterfaceMethod<"The value that is read or written.", "::mlir::Value",
                    "getValue">
  ];
}

defvar accessArguments = (ins
    StrAttr:$element,
    DefaultValuedOptionalAttr<DenseI64ArrayAttr, "{}">:$indirectDims,
    Variadic<Index>:$indirect, Optional<I1>:$predicate,
    OptionalAttr<StrAttr>:$invalid);

defvar accessFormat = [{
    $element (`indirect` $indirectDims^ `(` $indirect `)`)? (`if` $predicate^)?
    (`invalid` $invalid^)? attr-dict `:` type($value)
}];

def Poly_ReadOp : Poly_Op<"read", [
    AttrSizedOperandSegments, HasParent<"StmtOp">, Poly_AccessOpInterface]> {
  let summary = "Reads one element";
  let description = [{
    `element` is a piecewise function from the statement's instances to one
    array. The dimensions listed after `indirect` take their subscripts from
    operands instead, so the access may touch any element along them. With
    `if`, nothing is read where the condition is false, and the result there
    is some defined value. `invalid` holds the parameters for which the
    function is not the original's subscript; a `poly.assume` excludes them.

    ```mlir
    %v = poly.read "{ S0[i] -> A0[i, 0] }" indirect [1] (%j) if %c : f64
    ```
  }];
  let arguments = accessArguments;
  let results = (outs AnyType:$value);
  let builders = [OpBuilder<(ins "::mlir::Type":$type,
                                 "::llvm::StringRef":$element), [{
    build($_builder, $_state, type, $_builder.getStringAttr(element), nullptr,
          {}, nullptr, nullptr);
  }]>];
  let assemblyFormat = accessFormat;
}

def Poly_WriteOp : Poly_Op<"write", [
    AttrSizedOperandSegments, HasParent<"StmtOp">, Poly_AccessOpInterface,
    Terminator]> {
  let summary = "Writes one element, and ends a statement";
  let description = [{
    The clauses are those of `poly.read`. A write that only some instances
    make belongs in a statement with that smaller domain.

    ```mlir
    poly.write %v to "{ S0[i] -> A0[i] }" if %c : f64
    ```
  }];
  let arguments = !con((ins AnyType:$value), accessArguments);
  let builders = [OpBuilder<(ins "::mlir::Value":$value,
                                 "::llvm::StringRef":$element), [{
    build($_builder, $_state, value, $_builder.getStringAttr(element), nullptr,
          {}, nullptr, nullptr);
  }]>];
  let assemblyFormat = !strconcat("$value `to`", accessFormat);
}

def Poly_ScheduleOp : Poly_Op<"schedule", [
    HasParent<"ScopOp">, NoRegionArguments, NoTerminator, SingleBlock]> {
  let summary = "The order of the instances";
  let description = [{
    A tree of `poly.loop`s with `poly.run`s as its leaves. The ops of a block
    run one after another. Every instance is in exactly one `poly.run`.
  }];
  let regions = (region SizedRegion<1>:$region);
  let assemblyFormat = "$region attr-dict";
}

def Poly_LoopKind : I32EnumAttr<"LoopKind", "how a loop runs", [
    I32EnumAttrCase<"Serial", 0, "serial">,
    I32EnumAttrCase<"Parallel", 1, "parallel">,
    I32EnumAttrCase<"Unroll", 2, "unroll">,
    I32EnumAttrCase<"Vector", 3, "vector">]> {
  let cppNamespace = "::polymlir::poly";
}

def Poly_RemainderStrategy : I32EnumAttr<"RemainderStrategy",
    "how a partial tile runs", [
    I32EnumAttrCase<"Peel", 0, "peel">,
    I32EnumAttrCase<"Mask", 1, "mask">,
    I32EnumAttrCase<"Scalar", 2, "scalar">,
    I32EnumAttrCase<"Columns", 3, "columns">]> {
  let cppNamespace = "::polymlir::poly";
}

def Poly_LoopOp : Poly_Op<"loop", [
    ParentOneOf<["ScheduleOp", "LoopOp"]>, NoRegionArguments, NoTerminator,
    SingleBlock]> {
  let summary = "One dimension of time";
  let description = [{
    Runs its body for each value of its dimension, in increasing order.

    - `parallel`: the iterations may run on different threads.
    - `unroll(N)`: the values lie in [0, N), and the body is repeated for each.
      Only `unroll` and `vector` loops may be inside.
    - `vector(N)`: the values lie in [0, N), and are the lanes of vector ops.
      No loop may be inside. No dependence may join two lanes, except that a
      lane may read what a later lane of the same statement overwrites.

    A `parallel` loop gets threads only where it runs at least `threshold` ops.

    `remainder`, on the outermost `unroll` loop of a tile, says how the tile runs
    where some of its iterations do not. With `peel`, the default, unrolled
    loops become loops, unless they hold accumulators, and vectors get masks.
    With `mask` they stay unrolled. With `scalar` the vector loops become loops
    too; a `vector` loop may also have that itself. With `columns`, a tile of
    accumulators runs one vector of each row at a time.

    `name` is what schedules and remarks call the loop. The scheduler keeps a
    loop that is `stated`.

    ```mlir
    poly.loop parallel {
      poly.loop vector(8) {
        poly.run "{ S0[i] -> [floor(i / 8), i mod 8] }"
      }
    }
    ```
  }];
  let arguments = (ins
      OptionalAttr<Poly_LoopKind>:$kind,
      OptionalAttr<I64Attr>:$extent,
      OptionalAttr<StrAttr>:$name,
      UnitAttr:$stated,
      OptionalAttr<Poly_RemainderStrategy>:$remainder,
      OptionalAttr<I64Attr>:$threshold);
  let regions = (region SizedRegion<1>:$region);
  let builders = [OpBuilder<(ins), [{ $_state.addRegion(); }]>];
  let assemblyFormat = [{
    ($kind^)? (`(` $extent^ `)`)? $region (`remainder` $remainder^)? attr-dict
  }];
}

def Poly_RunOp : Poly_Op<"run", [ParentOneOf<["ScheduleOp", "LoopOp"]>]> {
  let summary = "Runs instances of a statement";
  let description = [{
    `time` gives each instance its value in each loop around this op, and
    gives no two instances the same values. `on` selects a part of the domain.

    ```mlir
    poly.run "{ S0[i, j] -> [j, i] }" on "{ S0[i, j] : j < i }"
    ```
  }];
  let arguments = (ins StrAttr:$time, OptionalAttr<StrAttr>:$on);
  let assemblyFormat = "$time (`on` $on^)? attr-dict";
}

#endif // POLYMLIR_DIALECT_POLY_IR_POLYOPS_TD
