//===- TransformOps.cpp - The transform.poly ops --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TransformOps.h"
#include "polymlir/Dialect/Poly/TransformOps/ScheduleScript.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Transform/IR/TransformDialect.h"
#include "mlir/Dialect/Transform/Interfaces/TransformInterfaces.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

#include <format>

using namespace mlir;
using namespace polymlir;
using namespace polymlir::poly;

/// The isl operations for one step.
constexpr uint64_t stepQuota = 10'000'000;

bool poly::isStepOp(Operation *op) {
  StringRef name = op ? op->getName().getStringRef() : "";
  return name.starts_with(transformOpPrefix) && name != matchRegionOpName;
}

static std::optional<int64_t> convertInteger(Attribute attribute) {
  auto integer = dyn_cast<IntegerAttr>(attribute);
  if (!integer || isa<BoolAttr>(attribute))
    return std::nullopt;
  return integer.getType().isUnsignedInteger()
             ? std::nullopt
             : integer.getValue().trySExtValue();
}

static std::optional<StepArgument> convertArgument(Attribute attribute) {
  if (auto string = dyn_cast<StringAttr>(attribute))
    return string.str();
  auto list = dyn_cast<ArrayAttr>(attribute);
  if (!list)
    return convertInteger(attribute);
  if (llvm::all_of(list, llvm::IsaPred<StringAttr>))
    return Strings(list.getAsValueRange<StringAttr>().begin(),
                   list.getAsValueRange<StringAttr>().end());
  Integers integers;
  for (Attribute element : list) {
    std::optional<int64_t> integer = convertInteger(element);
    if (!integer)
      return std::nullopt;
    integers.push_back(*integer);
  }
  return integers;
}

ScheduleStep poly::getStep(Operation *op) {
  ScheduleStep step{
      op->getName().getStringRef().drop_front(transformOpPrefix.size()).str(),
      {}};
  for (NamedAttribute attribute : op->getAttrs())
    step.arguments[attribute.getName().str()] =
        convertArgument(attribute.getValue()).value();
  return step;
}

RegionSelector poly::getSelector(Operation *op) {
  RegionSelector selector{op->getAttrOfType<StringAttr>("function").str()};
  if (Attribute index = op->getAttr("index"))
    selector.index = convertInteger(index);
  if (auto fingerprint = op->getAttrOfType<StringAttr>("fingerprint"))
    selector.fingerprint = fingerprint.str();
  return selector;
}

std::optional<std::string> poly::checkFormatVersion(Operation *op) {
  for (; op; op = op->getParentOp())
    if (Attribute version = op->getAttr(formatVersionAttrName);
        version && convertInteger(version) != formatVersion)
      return std::format("the schedule has format version {}, but this version "
                         "of polymlir reads version {}",
                         convertInteger(version).value_or(0), formatVersion);
  return std::nullopt;
}

/// Raises the loops under `target` as the script around `transform` expects,
/// unless some have been raised, and names them.
static LogicalResult preparePayload(Operation *target, Operation *transform) {
  if (isa<ScopOp>(target))
    return success();
  if (collectRegions(target).empty() &&
      target->hasTrait<OpTrait::IsIsolatedFromAbove>()) {
    auto script = transform->getParentOfType<ModuleOp>();
    std::string preparationPipeline =
        std::format("polymlir-raise{{collapse={}}}",
                    script && script->hasAttr(collapsedAttrName));
    PassManager passes(target->getName());
    if (failed(parsePassPipeline(preparationPipeline, passes)) ||
        failed(passes.run(target)))
      return failure();
  }
  assignUniqueLoopNames(target);
  return success();
}

/// Applies the consecutive steps that end with `last`. They share one model, so
/// that a step sees the pieces that the one before has named.
static LogicalResult applyConsecutiveSteps(Operation *last,
                                           transform::TransformState &state) {
  Operation *first = last;
  while (isStepOp(first->getPrevNode()))
    first = first->getPrevNode();
  auto ops =
      llvm::make_range(first->getIterator(), std::next(last->getIterator()));
  llvm::SetVector<Operation *> targets;
  for (Operation &op : ops)
    targets.insert_range(state.getPayloadOps(op.getOperand(0)));
  if (std::optional<std::string> problem = checkFormatVersion(last))
    return emitError(first->getLoc(), *problem);
  if (llvm::any_of(targets, [&](Operation *target) {
        return failed(preparePayload(target, last));
      }))
    return failure();
  // The machine sets only the alignment that a trace may refer to.
  RegionSchedules schedules(
      llvm::expectedToOptional(Machine::get("native", "")).value_or(Machine()),
      stepQuota);
  for (Operation &op : ops)
    for (Operation *target : state.getPayloadOps(op.getOperand(0)))
      if (auto outcome = schedules.apply(target, getStep(&op)); !outcome)
        return emitError(op.getLoc(), outcome.error());
  return schedules.materializeAll();
}

namespace {

/// `%handle {attributes} : type`, with a result of that type if `hasResult`.
template <typename Concrete, template <typename> class ResultTrait>
class PolyTransformOp : public Op<Concrete, OpTrait::ZeroRegions, ResultTrait,
                                  OpTrait::ZeroSuccessors, OpTrait::OneOperand,
                                  transform::TransformOpInterface::Trait,
                                  MemoryEffectOpInterface::Trait> {
public:
  using PolyTransformOp::Op::Op;

  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  static ParseResult parse(OpAsmParser &parser, OperationState &result) {
    OpAsmParser::UnresolvedOperand handle;
    Type type;
    if (parser.parseOperand(handle) ||
        parser.parseOptionalAttrDict(result.attributes) ||
        parser.parseColonType(type) ||
        parser.resolveOperand(handle, type, result.operands))
      return failure();
    if (Concrete::hasResult)
      result.addTypes(type);
    return success();
  }

  void print(OpAsmPrinter &printer) {
    Value handle = (*this)->getOperand(0);
    printer << ' ' << handle;
    printer.printOptionalAttrDict((*this)->getAttrs());
    printer << " : " << handle.getType();
  }

  LogicalResult verify() {
    if (!isa<transform::TransformHandleTypeInterface>(
            (*this)->getOperand(0).getType()))
      return this->emitOpError("expects a handle to operations");
    for (NamedAttribute attribute : (*this)->getAttrs())
      if (!convertArgument(attribute.getValue()))
        return this->emitOpError()
               << "expects " << attribute.getName()
               << " to be an integer, a string, or a list of either";
    return success();
  }

  void getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
    transform::onlyReadsHandle((*this)->getOpOperands(), effects);
    transform::producesHandle((*this)->getOpResults(), effects);
    transform::modifiesPayload(effects);
  }
};

struct MatchRegionOp : PolyTransformOp<MatchRegionOp, OpTrait::OneResult> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MatchRegionOp)
  using PolyTransformOp::PolyTransformOp;

  static constexpr bool hasResult = true;
  static StringRef getOperationName() { return matchRegionOpName; }

  LogicalResult verify() {
    for (NamedAttribute attribute : (*this)->getAttrs())
      if (attribute.getName() == "index"
              ? !convertInteger(attribute.getValue())
              : !isa<StringAttr>(attribute.getValue()) ||
                    (attribute.getName() != "function" &&
                     attribute.getName() != "fingerprint"))
        return emitOpError("takes the strings 'function' and 'fingerprint', "
                           "and the integer 'index'");
    if (!(*this)->hasAttr("function"))
      return emitOpError("needs the attribute 'function'");
    return PolyTransformOp::verify();
  }

  DiagnosedSilenceableFailure apply(transform::TransformRewriter &,
                                    transform::TransformResults &results,
                                    transform::TransformState &state) {
    if (std::optional<std::string> problem = checkFormatVersion(*this))
      return emitDefiniteFailure() << *problem;
    SmallVector<Operation *> selected;
    for (Operation *root : state.getPayloadOps(getOperand())) {
      if (failed(preparePayload(root, *this)))
        return DiagnosedSilenceableFailure::definiteFailure();
      std::expected<Operation *, std::string> found =
          findSelected(root, getSelector(*this));
      if (!found)
        return emitDefiniteFailure() << found.error();
      selected.push_back(*found);
    }
    results.set((*this)->getOpResult(0), selected);
    return DiagnosedSilenceableFailure::success();
  }
};

template <typename Concrete>
struct StepOp : PolyTransformOp<Concrete, OpTrait::ZeroResults> {
  using StepOp::PolyTransformOp::PolyTransformOp;

  static constexpr bool hasResult = false;

  DiagnosedSilenceableFailure apply(transform::TransformRewriter &,
                                    transform::TransformResults &,
                                    transform::TransformState &state) {
    if (isStepOp((*this)->getNextNode()) ||
        succeeded(applyConsecutiveSteps(*this, state)))
      return DiagnosedSilenceableFailure::success();
    return DiagnosedSilenceableFailure::definiteFailure();
  }
};

#define POLY_PRIMITIVE(name, Name, arguments)                                  \
  struct Name##Op : StepOp<Name##Op> {                                         \
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Name##Op)                     \
    using StepOp::StepOp;                                                      \
    static StringRef getOperationName() { return "transform.poly." #name; }    \
  };
#include "polymlir/Dialect/Poly/Schedule/Primitives.def"

struct PolyExtension : transform::TransformDialectExtension<PolyExtension> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PolyExtension)

  PolyExtension() {
    declareGeneratedDialect<PolyDialect>();
    declareGeneratedDialect<scf::SCFDialect>();
    registerTransformOps<MatchRegionOp>();
#define POLY_PRIMITIVE(name, Name, arguments) registerTransformOps<Name##Op>();
#include "polymlir/Dialect/Poly/Schedule/Primitives.def"
  }
};

} // namespace

void poly::registerTransformOps(DialectRegistry &registry) {
  registry.addExtensions<PolyExtension>();
}
