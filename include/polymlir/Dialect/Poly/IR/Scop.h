//===- Scop.h - A region, loaded into isl -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef POLYMLIR_DIALECT_POLY_IR_SCOP_H
#define POLYMLIR_DIALECT_POLY_IR_SCOP_H

#include "polymlir/Dialect/Poly/IR/PolyOps.h"
#include "polymlir/Isl/Algebra.h"

#include <deque>
#include <map>
#include <vector>

namespace polymlir::poly {

struct Statement;

struct Array {
  /// A `poly.array` or a `poly.local`.
  mlir::Operation *op;
  std::string name;
  mlir::Type elementType;
  unsigned rank;
  /// Null for a local.
  mlir::TypedValue<mlir::MemRefType> memref;

  bool isLocal() const { return !memref; }
  /// Returns the index of the region result that this local yields, if any.
  std::optional<unsigned> result() const;
};

/// The bytes that one element takes in memory.
int64_t getByteSize(mlir::Type element, mlir::Operation *near);
inline int64_t getByteSize(const Array &array) {
  return getByteSize(array.elementType, array.op);
}

struct Access {
  mutable AccessOpInterface op;
  const Statement *statement;
  const Array *array;
  /// { Stmt[] -> Element[] }, defined at least on the statement's domain.
  isl::pw_multi_aff function;
  /// { Stmt[] -> Element[] }: all elements that the instances may access.
  isl::map relation;
  /// The scheduler's cache of its stride along each dimension.
  mutable std::map<unsigned, int64_t> knownStrides = {};

  bool isWrite() const { return llvm::isa<WriteOp>(op.getOperation()); }
  bool isIndirect() const { return !op.getIndirect().empty(); }
  /// Whether each instance always accesses the element that `function` gives.
  bool isExact() const { return !isIndirect() && !op.getPredicate(); }
  /// Whether `function` depends on iterator `dim`.
  bool involves(unsigned dim) const {
    return holds(
        isl_pw_multi_aff_involves_dims(function.get(), isl_dim_in, dim, 1));
  }
};

struct Statement {
  mutable StmtOp op;
  std::string name;
  /// { Stmt[] }
  isl::set domain;
  /// The reads in order, then the write.
  std::vector<Access> accesses;

  const Access &write() const { return accesses.back(); }
  llvm::ArrayRef<Access> reads() const {
    return llvm::ArrayRef(accesses).drop_back();
  }
};

/// A subset of the instances of one statement, and their schedule.
struct ScheduleLeaf {
  const Statement *statement = nullptr;
  /// { Stmt[] }, within the statement's domain.
  isl::set domain;
  /// { Stmt[] -> [one value for each enclosing loop] }
  isl::multi_aff time;
};

/// A loop of the schedule, or a leaf.
struct ScheduleNode {
  LoopKind kind = LoopKind::Serial;
  int64_t extent = 0;
  std::vector<ScheduleNode> children;
  /// Set in a leaf only.
  ScheduleLeaf run;
  std::string name = {};
  bool isStated = false;
  RemainderStrategy remainder = RemainderStrategy::Peel;
  int64_t threshold = 0;

  bool isLeaf() const { return run.statement; }
  /// Whether the loop becomes straight-line code.
  bool isUnrolledOrVectorized() const {
    return kind == LoopKind::Unroll || kind == LoopKind::Vector;
  }
};

/// A leaf, with the loops around it from the outermost.
struct LeafWithLoops {
  const ScheduleLeaf *run;
  llvm::SmallVector<const ScheduleNode *> loops;
};

/// The leaves below `nodes`, in order.
std::vector<LeafWithLoops> collectLeaves(llvm::ArrayRef<ScheduleNode> nodes);

/// How many loops are around both leaves.
unsigned sharedDepth(const LeafWithLoops &first, const LeafWithLoops &second);

/// Returns the first `depth` dimensions of the schedule `time`.
isl::multi_aff truncateSchedule(const isl::multi_aff &time, unsigned depth);

/// A `poly.scop` with its strings parsed. It is a snapshot: a pass plans on it,
/// changes the ops, and loads again if it needs to. Every isl object in it has
/// all of the region's parameters, in order.
struct Scop {
  /// Reports the first malformed op as an error. Throws `IslFailure`.
  static mlir::FailureOr<std::unique_ptr<Scop>> load(ScopOp op, isl::ctx ctx);

  /// The same for a region that the verifier has accepted. The parameters of
  /// `other` come first, so that sets of both models can be combined.
  static std::unique_ptr<Scop> loadVerified(ScopOp op, isl::ctx ctx,
                                            const Scop *other = nullptr);

  /// Adds the op, whose arrays and parameters are known, to `statements`.
  /// A clone may have the name of its original.
  mlir::FailureOr<const Statement *> loadStatement(StmtOp stmt,
                                                   bool isClone = false);
  const Array *loadLocal(LocalOp local);

  /// Replaces the ops in `poly.schedule` by `schedule`. It throws `IslFailure`
  /// before it changes any.
  void storeSchedule();

  const Array *findArray(llvm::StringRef name) const;
  const Statement *findStatement(llvm::StringRef name) const;

  /// `prefix` and a number, such that nothing in the region has that name.
  std::string freshName(llvm::StringRef prefix) const;

  mutable ScopOp op;
  mutable ScheduleOp scheduleOp;
  llvm::SmallVector<ParamOp> parameters;
  isl::space parameterSpace;
  /// { : the parameters satisfy every `poly.assume` }
  isl::set context;
  std::deque<Array> arrays;
  std::deque<Statement> statements;
  std::vector<ScheduleNode> schedule;
};

} // namespace polymlir::poly

#endif // POLYMLIR_DIALECT_POLY_IR_SCOP_H
