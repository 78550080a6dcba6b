//===- CodeGeneration.cpp - Run the LLVM back end -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "polymlir/Jit/CodeGeneration.h"
#include "Safepoints.h"
#include "polymlir/Jit/Invocation.h"
#include "polymlir/Jit/Traps.h"

#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

#include <mutex>

using namespace llvm;
using namespace polymlir;

static std::string getHostFeatures() {
  std::vector<std::string> features;
  for (const auto &[name, present] : sys::getHostCPUFeatures())
    features.push_back((present ? "+" : "-") + name.str());
  llvm::sort(features);
  return join(features, ",");
}

std::string polymlir::describeHost() {
  return sys::getProcessTriple() + " " + sys::getHostCPUName().str() + " " +
         getHostFeatures();
}

/// Returns true if LLVM uses the instructions of `feature` only for target
/// intrinsics. Virtual machines often hide these features.
static bool isIntrinsicOnly(StringRef feature) {
  return feature.starts_with("amx-") || feature.starts_with("xsave") ||
         is_contained(
             ArrayRef<StringRef>{
                 "cldemote",  "clflushopt", "clwb",    "clzero",  "enqcmd",
                 "fsgsbase",  "hreset",     "invpcid", "kl",      "lwp",
                 "movdir64b", "movdiri",    "mwaitx",  "pconfig", "pku",
                 "ptwrite",   "rdpid",      "rdpru",   "rdrnd",   "rdseed",
                 "rtm",       "serialize",  "sgx",     "sha",     "shstk",
                 "tsxldtrk",  "uintr",      "usermsr", "waitpkg", "wbnoinvd",
                 "widekl"},
             feature);
}

/// Refuses `target` unless this CPU is known to have each feature that its code
/// could use. `host` describes this CPU.
static Error checkRunsHere(const MCSubtargetInfo &target,
                           const MCSubtargetInfo &host) {
  static const auto &detected = *new StringMap<bool>(sys::getHostCPUFeatures());
  // A subtarget's features include tuning flags. Only x86 lists the others.
  bool isX86 = target.getTargetTriple().isX86();
  SmallVector<StringRef> instructionSets;
  if (isX86 && X86::parseArchX86(target.getCPU()) != X86::CK_None)
    X86::getFeaturesForCPU(target.getCPU(), instructionSets);
  for (const SubtargetFeatureKV &feature :
       target.getEnabledProcessorFeatures()) {
    StringRef name = feature.Key;
    bool isInstructionSet = detected.contains(name) ||
                            is_contained(instructionSets, name) ||
                            (!isX86 && target.getCPU() != "generic");
    if (isInstructionSet && !host.hasFeature(feature.Value) &&
        !isIntrinsicOnly(name))
      return createStringError("code for '" + target.getCPU() +
                               "' cannot run on this CPU, which lacks " + name);
  }
  return Error::success();
}

/// Also checks the functions that name a CPU or features of their own.
static Error checkRunsHere(const Module &module, const TargetMachine &machine) {
  std::unique_ptr<MCSubtargetInfo> host(
      machine.getTarget().createMCSubtargetInfo(
          machine.getTargetTriple(), sys::getHostCPUName(), getHostFeatures()));
  for (const Function &function : module)
    if (function.hasFnAttribute("target-cpu") ||
        function.hasFnAttribute("target-features"))
      if (Error error =
              checkRunsHere(*machine.getSubtargetImpl(function), *host))
        return error;
  return checkRunsHere(*machine.getMCSubtargetInfo(), *host);
}

/// x86 turns selects on a loop's critical path into branches. In dynamic
/// programs they follow the data, and are mispredicted.
static void keepSelects() {

  if (cl::Option *option =
          cl::getRegisteredOptions().lookup("x86-cmov-converter"))
    option->addOccurrence(0, option->ArgStr, "false");
}

static Expected<std::unique_ptr<TargetMachine>>
createMachine(const Triple &triple, StringRef cpu) {
  [[maybe_unused]] static bool initialized =
      InitializeNativeTarget() || InitializeNativeTargetAsmPrinter() ||
      InitializeNativeTargetAsmParser();
  static std::once_flag configured;
  std::call_once(configured, keepSelects);
  std::string problem;
  const Target *target = TargetRegistry::lookupTarget(triple, problem);
  if (!target || !target->hasTargetMachine())
    return createStringError("no code generator for " + triple.str());
  std::string features;
  if (cpu == "native") {
    cpu = sys::getHostCPUName();
    features = getHostFeatures();
  }
  std::unique_ptr<MCSubtargetInfo> known(
      target->createMCSubtargetInfo(triple, "", ""));
  if (!known->isCPUStringValid(cpu) ||
      (triple.getArch() == Triple::x86_64 && features.empty() &&
       !std::unique_ptr<MCSubtargetInfo>(
            target->createMCSubtargetInfo(triple, cpu, ""))
            ->checkFeatures("+64bit")))
    return createStringError("unknown CPU '" + cpu + "'");
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, cpu, features, TargetOptions(), Reloc::PIC_, CodeModel::Small,
      CodeGenOptLevel::Aggressive));
}

static unsigned countMembers(Type *type) {
  return type->isStructTy() ? type->getStructNumElements()
                            : type->getArrayNumElements();
}

/// Reads a value from consecutive slots, one for each scalar in it.
static Value *unpack(IRBuilder<> &b, Type *type, Value *slots, unsigned &next) {
  if (!type->isAggregateType())
    return b.CreateAlignedLoad(
        type, b.CreateConstGEP1_32(b.getInt64Ty(), slots, next++), Align(8));
  Value *result = PoisonValue::get(type);
  for (unsigned i = 0; i < countMembers(type); ++i)
    result = b.CreateInsertValue(
        result,
        unpack(b, ExtractValueInst::getIndexedType(type, i), slots, next), i);
  return result;
}

static void pack(IRBuilder<> &b, Value *value, Value *slots, unsigned &next) {
  Type *type = value->getType();
  if (type->isAggregateType()) {
    for (unsigned i = 0; i < countMembers(type); ++i)
      pack(b, b.CreateExtractValue(value, i), slots, next);
    return;
  }
  if (type->isIntegerTy(1))
    value = b.CreateZExt(value, b.getInt8Ty());
  b.CreateAlignedStore(
      value, b.CreateConstGEP1_32(b.getInt64Ty(), slots, next++), Align(8));
}

static void addEntry(Function &function) {
  IRBuilder<> b(function.getContext());
  Function *entry = Function::Create(
      FunctionType::get(b.getVoidTy(), {b.getPtrTy(), b.getPtrTy()}, false),
      Function::ExternalLinkage, entryPrefix + function.getName(),
      function.getParent());
  b.SetInsertPoint(BasicBlock::Create(b.getContext(), "", entry));
  unsigned next = 0;
  SmallVector<Value *> arguments;
  for (Argument &argument : function.args())
    arguments.push_back(unpack(b, argument.getType(), entry->getArg(0), next));
  CallInst *call = b.CreateCall(&function, arguments);
  // A second copy of the body would double the time to compile it.
  call->setIsNoInline();
  next = 0;
  if (!call->getType()->isVoidTy())
    pack(b, call, entry->getArg(1), next);
  b.CreateRetVoid();
}

/// Optimises `module`, and then runs `instrument`.
static void optimize(Module &module, TargetMachine &machine,
                     function_ref<void(FunctionAnalysisManager &)> instrument) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PipelineTuningOptions tuning;
  tuning.SLPVectorization = true;
  PassBuilder builder(&machine, tuning);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(components);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  // O3 would add a fifth to the time, by unswitching loops that seldom run.
  builder.buildPerModuleDefaultPipeline(OptimizationLevel::O2)
      .run(module, modules);
  instrument(functions);
}

/// LLVM's own handler prints an error and exits.
static void keepErrors(const DiagnosticInfo *diagnostic, void *errors) {
  if (diagnostic->getSeverity() != DS_Error)
    return;
  raw_string_ostream stream(*static_cast<std::string *>(errors));
  DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
}

Expected<std::string> polymlir::generateCode(mlir::ModuleOp source,
                                             ArrayRef<Signature> signatures,
                                             CodeFormat format, StringRef cpu) {
  std::string errors;
  LLVMContext context;
  context.setDiagnosticHandlerCallBack(keepErrors, &errors);
  std::unique_ptr<Module> module =
      mlir::translateModuleToLLVMIR(source, context);
  if (!module)
    return createStringError("cannot translate the module to LLVM IR");
  Triple host(sys::getProcessTriple());
  if (module->getTargetTriple().empty())
    module->setTargetTriple(host);
  if (module->getTargetTriple().getArch() != host.getArch())
    return createStringError("the module is for " +
                             module->getTargetTriple().str() +
                             ", not for this machine");
  auto machine = createMachine(module->getTargetTriple(), cpu);
  if (!machine)
    return machine.takeError();
  module->setDataLayout((*machine)->createDataLayout());

  if (Function *fail = module->getFunction(failFunctionName)) {
    fail->setDoesNotReturn();
    fail->addFnAttr(Attribute::Cold);
  }
  if (format == CodeFormat::Object) {
    if (Error error = checkRunsHere(*module, **machine))
      return error;
    for (const Signature &signature : signatures)
      if (Function *function = module->getFunction(signature.name))
        addEntry(*function);
  }
  optimize(*module, **machine, [&](FunctionAnalysisManager &analyses) {
    if (format != CodeFormat::Object)
      return;
    insertStackChecks(*module);
    analyses.clear();
    if (usesOnlyBasicOpenMP(source))
      insertSafepoints(*module, analyses);
  });

  SmallString<0> code;
  raw_svector_ostream stream(code);
  if (format == CodeFormat::LLVM) {
    stream << *module;
  } else {
    legacy::PassManager passes;
    (*machine)->addPassesToEmitFile(passes, stream, nullptr,
                                    format == CodeFormat::Object
                                        ? CodeGenFileType::ObjectFile
                                        : CodeGenFileType::AssemblyFile);
    passes.run(*module);
  }
  if (!errors.empty())
    return createStringError(errors);
  return std::string(code);
}
