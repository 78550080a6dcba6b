//===- Module.cpp - The extension module polymlir._native -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// python/polymlir/_native.pyi declares the same names for type checkers.
//
//===----------------------------------------------------------------------===//

#include "Interpreter.h"
#include "Kernel.h"
#include "polymlir/Jit/Program.h"
#include "polymlir/Jit/Stack.h"
#include "polymlir/Jit/Traps.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/unique_ptr.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <new>
#include <stdexcept>
#include <type_traits>

using namespace polymlir;

template <typename T>
static T orThrow(llvm::Expected<T> value) {
  if (!value)
    throw std::runtime_error(llvm::toString(value.takeError()));
  return std::move(*value);
}

static llvm::StringRef view(const nb::bytes &bytes) {
  return {bytes.c_str(), bytes.size()};
}

static llvm::ArrayRef<PyObject *> view(PyObject *tuple) {
  return {PySequence_Fast_ITEMS(tuple),
          static_cast<size_t>(PyTuple_GET_SIZE(tuple))};
}

//===----------------------------------------------------------------------===//
// Compiling
//===----------------------------------------------------------------------===//

/// Moves `object` into a `shared_ptr` that destroys it with enough stack.
template <typename T>
static std::shared_ptr<T> share(std::unique_ptr<T> object) {
  return {object.release(), [](T *pointer) {
            try {
              runWithStack(minimumStackSize, [&] { delete pointer; });
            } catch (const std::bad_alloc &) {
              // The object leaks.
            }
          }};
}

namespace {

/// Python's reference to a `Program`. An interrupted step keeps the program
/// until it notices the cancellation.
struct ProgramHandle {
  Program &get() const {
    if (!program)
      throw std::runtime_error("the compilation was interrupted");
    return *program;
  }

  /// Returns `step(program)`, computed by `runInterruptibly`.
  template <typename Step>
  auto runStep(Step step) {
    auto result = std::make_shared<std::invoke_result_t<Step, Program &>>();
    get();
    runInterruptibly(
        [owner = program, result, step] { *result = step(*owner); },
        [&] { std::exchange(program, nullptr)->cancel(); });
    return std::move(*result);
  }

  std::shared_ptr<Program> program;
};

} // namespace

static void createProgram(ProgramHandle *self) {
  runWithStack(minimumStackSize, [&] {
    new (self) ProgramHandle{share(std::make_unique<Program>())};
  });
}

static nb::list describe(const std::vector<Operand> &operands) {
  nb::list described;
  for (const Operand &operand : operands) {
    nb::dict fields;
    fields["name"] = operand.name;
    fields["type"] = operand.type;
    fields["element"] = operand.element;
    fields["is_array"] = operand.isArray;
    fields["sizes"] = operand.sizes;
    fields["strides"] = operand.strides;
    fields["offset"] = operand.offset;
    fields["is_contiguous"] = operand.isContiguous;
    fields["is_written"] = operand.mayBeWritten;
    fields["is_noalias"] = operand.isNoAlias;
    described.append(fields);
  }
  return described;
}

static nb::dict describeSignatures(const ProgramHandle &self) {
  nb::dict described;
  for (const Signature &signature : self.get().getSignatures())
    described[signature.name.c_str()] = nb::make_tuple(
        describe(signature.arguments), describe(signature.results));
  return described;
}

static nb::list takeMessages(ProgramHandle &self) {
  nb::list messages;
  // A message may quote bytes of the input that are not text.
  for (const Message &m : self.get().takeMessages())
    messages.append(nb::make_tuple(m.severity,
                                   nb::bytes(m.text.data(), m.text.size()),
                                   m.file, m.line, m.column));
  return messages;
}

static std::optional<std::vector<std::pair<std::string, std::string>>>
runPipeline(Program &program, const std::string &pipeline, bool keepStages) {
  std::vector<Stage> stages;
  if (!program.run(pipeline, keepStages ? &stages : nullptr))
    return std::nullopt;
  std::vector<std::pair<std::string, std::string>> pairs;
  pairs.reserve(stages.size());
  for (Stage &stage : stages)
    pairs.emplace_back(std::move(stage.pass), std::move(stage.text));
  return pairs;
}

static nb::list describeTraps(const ProgramHandle &self) {
  nb::list traps;
  for (const Trap &trap : self.get().getTraps())
    traps.append(nb::make_tuple(
        trap.exception, nb::bytes(trap.message.data(), trap.message.size())));
  return traps;
}

static nb::object generate(ProgramHandle &self, CodeFormat format,
                           const std::string &cpu) {
  std::optional<std::string> code = self.runStep(
      [=](Program &program) { return program.generate(format, cpu); });
  if (!code)
    return nb::none();
  return nb::bytes(code->data(), code->size());
}

static int runTool(std::vector<std::string> arguments) {
  std::vector<char *> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string &argument : arguments)
    argv.push_back(argument.data());
  argv.push_back(nullptr);
  return mlir::asMainReturnCode(mlir::MlirOptMain(
      static_cast<int>(arguments.size()), argv.data(),
      "polymlir: a polyhedral optimiser for MLIR\n", getFullRegistry()));
}

static void bindCompiler(nb::module_ &m) {
  nb::enum_<CodeFormat>(m, "CodeFormat")
      .value("LLVM", CodeFormat::LLVM)
      .value("ASSEMBLY", CodeFormat::Assembly)
      .value("OBJECT", CodeFormat::Object);
  nb::class_<ProgramHandle>(m, "Program")
      .def("__init__", createProgram)
      .def("parse",
           [](ProgramHandle &self, const nb::bytes &source,
              const std::string &name) {
             return self.runStep(
                 [text = view(source).str(), name](Program &program) {
                   return program.parse(text, name);
                 });
           })
      .def("run",
           [](ProgramHandle &self, const std::string &pipeline,
              bool keepStages) {
             return self.runStep([=](Program &program) {
               return runPipeline(program, pipeline, keepStages);
             });
           })
      .def(
          "optimize_for_calls",
          [](ProgramHandle &self, const std::string &pipeline, bool addChecks) {
            return self.runStep([=](Program &program) {
              return program.optimizeForCalls(pipeline, addChecks);
            });
          })
      .def("print",
           [](ProgramHandle &self, bool withLocations) {
             return self.runStep([=](Program &program) {
               return program.print(withLocations);
             });
           })
      .def("signatures", describeSignatures)
      .def("get_traps", describeTraps)
      .def("has_basic_openmp",
           [](ProgramHandle &self) { return self.get().hasBasicOpenMP(); })
      .def("may_retain_buffers",
           [](ProgramHandle &self) { return self.get().mayRetainBuffers(); })
      .def("generate", generate)
      .def("take_messages", takeMessages);
  m.attr("FIRST_TRAP_CODE") = firstTrapCode;
  m.attr("POINTER_SHIFT") = pointerShift;
  m.def("describe_host", describeHost);
  m.def("run_tool", runTool);
}

//===----------------------------------------------------------------------===//
// Calling
//===----------------------------------------------------------------------===//

static void createKernel(Kernel *self, std::shared_ptr<Library> library,
                         const std::string &name, nb::handle convention) {
  Kernel kernel;
  runWithStack(minimumStackSize,
               [&] { kernel.entry = orThrow(library->lookup(name)); });
  kernel.library = std::move(library);
  for (nb::handle parameter : convention.attr("parameters"))
    kernel.parameters.emplace_back(parameter);
  for (nb::handle result : convention.attr("results"))
    kernel.results.emplace_back(result);
  for (nb::handle binding : convention.attr("bindings"))
    kernel.bindings.push_back(
        {binding[0], binding[1],
         nb::len(binding) == 3 ? nb::object(binding[2]) : nb::object()});
  for (nb::handle array : convention.attr("captured"))
    kernel.captured.push_back(nb::borrow(array));
  kernel.assemble = convention.attr("assemble");
  kernel.fail = convention.attr("fail");
  kernel.freesLeftovers = nb::cast<bool>(convention.attr("frees_leftovers"));
  kernel.freesOnFailure = nb::cast<bool>(convention.attr("frees_on_failure"));
  new (self) Kernel(std::move(kernel));
}

static nb::object attemptCall(const Kernel &kernel,
                              const nb::tuple &arguments) {
  Mismatch mismatch = {};
  nb::object result = blockOnThreadExit(
      [&] { return kernel.call(view(arguments.ptr()), mismatch); });
  return result ? result : nb::cast(mismatch);
}

/// A kernel holds its function's globals, which hold the function.
static int traverseKernel(PyObject *self, visitproc visit, void *arg) {
  Py_VISIT(Py_TYPE(self));
  if (!nb::inst_ready(self))
    return 0;
  Kernel &kernel = *nb::inst_ptr<Kernel>(self);
  for (const Binding &binding : kernel.bindings) {
    Py_VISIT(binding.owner.ptr());
    Py_VISIT(binding.value.ptr());
  }
  Py_VISIT(kernel.assemble.ptr());
  Py_VISIT(kernel.fail.ptr());
  return 0;
}

namespace {

/// A callable that tries the tuple `_kernels` of its Python subclass in order,
/// and calls the method `_resolve` if none takes the arguments as they are.
struct Dispatcher {};

} // namespace

static PyObject *dispatch(PyObject *self, PyObject *arguments,
                          PyObject *keywords) {
  static PyObject *kernelsName = PyUnicode_InternFromString("_kernels");
  try {
    if (!keywords || PyDict_GET_SIZE(keywords) == 0) {
      nb::object kernels = nb::getattr(self, kernelsName);
      Mismatch mismatch = {};
      for (PyObject *kernel : view(kernels.ptr()))
        if (nb::object result =
                nb::inst_ptr<Kernel>(kernel)->call(view(arguments), mismatch))
          return result.release().ptr();
    }
    nb::object resolve = nb::getattr(self, "_resolve");
    return blockOnThreadExit(
        [&] { return PyObject_Call(resolve.ptr(), arguments, keywords); });
  } catch (nb::python_error &error) {
    error.restore();
  } catch (const std::bad_alloc &) {
    PyErr_NoMemory();
  } catch (const std::exception &error) {
    PyErr_SetString(PyExc_RuntimeError, error.what());
  }
  return nullptr;
}

static void bindCalls(nb::module_ &m) {
  nb::enum_<Layout>(m, "Layout")
      .value("ROW_MAJOR", Layout::RowMajor)
      .value("COLUMN_MAJOR", Layout::ColumnMajor)
      .value("UNIT_STRIDE", Layout::UnitStride)
      .value("STRIDED", Layout::Strided);
  m.def("layout_of", getLayout);
  nb::enum_<Problem>(m, "Problem")
      .value("COUNT", Problem::Count)
      .value("TYPE", Problem::Type)
      .value("RANGE", Problem::Range)
      .value("RANK", Problem::Rank)
      .value("SHAPE", Problem::Shape)
      .value("STRIDES", Problem::Strides)
      .value("ALIGNMENT", Problem::Alignment)
      .value("READ_ONLY", Problem::ReadOnly)
      .value("OVERLAP", Problem::Overlap)
      .value("STALE", Problem::Stale);
  nb::class_<Mismatch>(m, "Mismatch")
      .def_ro("problem", &Mismatch::problem)
      .def_ro("position", &Mismatch::position);

  nb::class_<Library>(m, "Library")
      .def_static("load", [](const nb::bytes &object,
                             const std::vector<std::string> &paths,
                             const std::string &openMPPath,
                             bool hasBasicOpenMP) {
        std::shared_ptr<Library> library;
        runWithStack(minimumStackSize, [&] {
          library = share(orThrow(
              Library::load(view(object), paths, openMPPath, hasBasicOpenMP)));
        });
        return library;
      });

  static PyType_Slot kernelSlots[] = {
      {Py_tp_traverse, reinterpret_cast<void *>(traverseKernel)}, {0, nullptr}};
  nb::class_<Kernel>(m, "Kernel", nb::type_slots(kernelSlots))
      .def("__init__", createKernel)
      .def("attempt", attemptCall);

  static PyType_Slot dispatcherSlots[] = {
      {Py_tp_call, reinterpret_cast<void *>(dispatch)}, {0, nullptr}};
  nb::class_<Dispatcher>(m, "Dispatcher", nb::type_slots(dispatcherSlots))
      .def(nb::init<>());
}

NB_MODULE(_native, m) {
  // Jitted functions are often globals, which may outlive the interpreter.
  nb::set_leak_warnings(false);
  importNumPy();
  initializeInterrupts();
  bindCompiler(m);
  bindCalls(m);
}
