//===- Passes.td - The scheduler ---------------------------*- tablegen -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_SCHEDULING_PASSES_TD
#define POLYMLIR_DIALECT_POLY_SCHEDULING_PASSES_TD

include "mlir/Pass/PassBase.td"

def SetTarget : Pass<"poly-set-target", "::mlir::ModuleOp"> {
  let summary = "Check the target, and record a given triple on the module";
  let description = [{
    An unknown CPU or architecture is an error. `triple` becomes the module's
    `llvm.target_triple`, which later passes and LLVM read.
  }];
  let options = [
    Option<"cpu", "cpu", "std::string", "\"native\"", "An LLVM CPU name">,
    Option<"triple", "triple", "std::string", "",
           "The target, if not the module's or the host's">
  ];
}

def Schedule : Pass<"poly-schedule"> {
  let summary = "Choose the schedule";
  let description = [{
    Distributes, fuses, interchanges, skews and tiles the loops of each region,
    packs operands, and marks loops as `parallel`, `unroll` or `vector`. It
    keeps every dependence but those between the updates of a reduction whose
    order does not matter.

    It keeps the steps of `schedule`, loops that are `stated`, and loops that
    were tiled or interchanged by hand, and plans what is inside them. A region
    that has a `parallel`, `unroll` or `vector` loop and no `stated` one is left
    alone. A small region that is over its quota is planned again without isl's
    scheduler, and any other is declined.
  }];
  let options = [
    Option<"parallel", "parallel", "bool", "false", "Mark loops for threads">,
    Option<"cpu", "cpu", "std::string", "\"native\"", "An LLVM CPU name">,
    Option<"force", "force", "bool", "false",
           "Apply every legal transformation, with small tiles">,
    Option<"schedule", "schedule", "std::string", "",
           "A file of transform.poly ops to apply first">,
    Option<"scheduleHex", "schedule-hex", "std::string", "",
           "The text of that file, in hexadecimal, so that it is not read">,
    Option<"saveSchedule", "save-schedule", "std::string", "",
           "The file to write the completed schedule to">,
    Option<"collapsed", "collapsed", "bool", "true",
           "Record in that file that --poly-collapse-loops runs before it">,
    Option<"complete", "complete", "bool", "true",
           "Plan what the schedule leaves open">,
    Option<"randomSeed", "random-seed", "uint64_t", "0",
           "For testing: if not 0, start with random legal steps">,
    Option<"maxOperations", "max-operations", "uint64_t", "10000000",
           "The quota of isl operations for one region">
  ];
}

#endif // POLYMLIR_DIALECT_POLY_SCHEDULING_PASSES_TD
