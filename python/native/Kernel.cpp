//===- Kernel.cpp - Call compiled code with Python objects ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernel.h"
#include "Interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/MathExtras.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#define NPY_NO_DEPRECATED_API NPY_2_0_API_VERSION
#define NPY_TARGET_VERSION NPY_2_0_API_VERSION
#include <numpy/arrayobject.h>
#include <numpy/arrayscalars.h>

#include <cstdlib>
#include <cstring>
#include <functional>

using namespace polymlir;

using Slots = llvm::SmallVector<int64_t, 64>;
using Outcome = std::optional<Problem>;

void polymlir::importNumPy() {
  if (PyArray_ImportNumPyAPI() < 0)
    throw nb::python_error();
}

static PyArrayObject *asArray(nb::handle object) {
  return reinterpret_cast<PyArrayObject *>(object.ptr());
}

static PyArray_Descr *getDescriptor(const Parameter &parameter) {
  return reinterpret_cast<PyArray_Descr *>(parameter.dtype.ptr());
}

Layout polymlir::getLayout(nb::handle object) {
  if (!PyArray_Check(object.ptr()))
    throw nb::type_error("expected a NumPy array");
  PyArrayObject *array = asArray(object);
  if (PyArray_IS_C_CONTIGUOUS(array))
    return Layout::RowMajor;
  if (PyArray_IS_F_CONTIGUOUS(array))
    return Layout::ColumnMajor;
  return PyArray_STRIDE(array, PyArray_NDIM(array) - 1) ==
                 PyArray_ITEMSIZE(array)
             ? Layout::UnitStride
             : Layout::Strided;
}

Parameter::Parameter(nb::handle from)
    : dtype(from.attr("dtype")), scalarType(from.attr("scalar_type")),
      isArray(nb::cast<bool>(from.attr("is_array"))),
      isSignless(nb::cast<bool>(from.attr("is_signless"))),
      layout(nb::cast<std::optional<Layout>>(from.attr("layout"))),
      sizes(nb::cast<decltype(sizes)>(from.attr("sizes"))),
      strides(nb::cast<decltype(strides)>(from.attr("strides"))),
      offset(nb::cast<int64_t>(from.attr("offset"))),
      isWritten(nb::cast<bool>(from.attr("is_written"))),
      isExclusive(nb::cast<bool>(from.attr("is_exclusive"))) {}

bool Binding::holds() const {
  if (PyDict_CheckExact(owner.ptr()))
    return PyDict_GetItem(owner.ptr(), name.ptr()) == value.ptr();
  return nb::getattr(owner, name, nb::handle()).ptr() == value.ptr();
}

//===----------------------------------------------------------------------===//
// Arguments
//===----------------------------------------------------------------------===//

static Outcome packInteger(const Parameter &parameter, PyObject *object,
                           int64_t &slot) {
  nb::object integer = nb::steal(PyNumber_Index(object));
  if (!integer) {
    PyErr_Clear();
    return Problem::Type;
  }
  PyArray_Descr *type = getDescriptor(parameter);
  auto width = static_cast<unsigned>(8 * PyDataType_ELSIZE(type));
  uint64_t natural = 0;
  if ((parameter.isSignless || type->kind == 'i') &&
      nb::try_cast(integer, slot) && llvm::isIntN(width, slot))
    return std::nullopt;
  if ((!parameter.isSignless && type->kind == 'i') ||
      !nb::try_cast(integer, natural) || !llvm::isUIntN(width, natural))
    return Problem::Range;
  slot = static_cast<int64_t>(natural);
  return std::nullopt;
}

/// Whether `object` converts to a float, complex or boolean type of `kind`
/// without changing its meaning.
static bool isOfKind(PyObject *object, char kind) {
  if (PyBool_Check(object) || PyArray_IsScalar(object, Bool))
    return true;
  if (PyComplex_Check(object) || PyArray_IsScalar(object, ComplexFloating))
    return kind == 'c';
  return kind != 'b' && (PyFloat_Check(object) || PyLong_Check(object) ||
                         PyArray_IsScalar(object, Number));
}

static Outcome packScalar(const Parameter &parameter, PyObject *object,
                          Slots &slots) {
  PyArray_Descr *type = getDescriptor(parameter);
  if (!parameter.scalarType.is_none() &&
      !parameter.scalarType.is(nb::handle(object).type()))
    return Problem::Type;
  if (type->type_num == NPY_DOUBLE && PyFloat_Check(object)) {
    slots.push_back(llvm::bit_cast<int64_t>(PyFloat_AS_DOUBLE(object)));
    return std::nullopt;
  }
  if (PyDataType_ISINTEGER(type))
    return packInteger(parameter, object, slots.emplace_back());
  if (!isOfKind(object, type->kind))
    return Problem::Type;
  std::array<int64_t, 2> parts = {};
  if (PyArray_Pack(type, parts.data(), object) < 0) {
    PyErr_Clear();
    return Problem::Range;
  }
  slots.push_back(parts[0]);
  if (type->kind == 'c')
    slots.push_back(type->type_num == NPY_CFLOAT ? parts[0] >> 32 : parts[1]);
  return std::nullopt;
}

static bool hasElementType(PyArrayObject *array, const Parameter &parameter) {
  PyArray_Descr *expected = getDescriptor(parameter);
  PyArray_Descr *actual = PyArray_DESCR(array);
  return actual == expected || PyArray_EquivTypes(actual, expected) ||
         (parameter.isSignless && actual->kind == 'u' &&
          PyArray_ISNOTSWAPPED(array) &&
          PyDataType_ELSIZE(actual) == PyDataType_ELSIZE(expected));
}

/// Appends the fields of a memref descriptor.
static Outcome packArray(const Parameter &parameter, PyObject *object,
                         size_t position, Slots &slots) {
  // A subclass may mean something else by its data, as a masked array does.
  if (!PyArray_CheckExact(object) ||
      !hasElementType(asArray(object), parameter))
    return Problem::Type;
  PyArrayObject *array = asArray(object);
  int rank = PyArray_NDIM(array);
  if (static_cast<size_t>(rank) != parameter.sizes.size())
    return Problem::Rank;
  if (parameter.layout && getLayout(object) != parameter.layout)
    return Problem::Strides;
  if (!PyArray_ISALIGNED(array))
    return Problem::Alignment;
  if (parameter.isWritten && !PyArray_ISWRITEABLE(array))
    return Problem::ReadOnly;

  int64_t itemSize = PyArray_ITEMSIZE(array);
  size_t first = slots.size() + 3;
  slots.resize_for_overwrite(first + 2 * parameter.sizes.size());
  slots[first - 3] = getBorrowedPointer(position);
  slots[first - 2] = reinterpret_cast<int64_t>(PyArray_DATA(array)) -
                     parameter.offset * itemSize;
  slots[first - 1] = parameter.offset;
  bool isTransposed = parameter.layout == Layout::ColumnMajor;
  bool isDense = isTransposed || parameter.layout == Layout::RowMajor;
  int64_t denseStride = 1;
  for (int dim = rank - 1; dim >= 0; --dim) {
    int axis = isTransposed ? rank - 1 - dim : dim;
    int64_t size = PyArray_DIM(array, axis);
    int64_t expected = parameter.sizes[dim].value_or(size);
    if (expected == Parameter::notOne ? size == 1 : size != expected)
      return Problem::Shape;
    // NumPy leaves arbitrary the strides that address nothing.
    int64_t stride = parameter.strides[dim].value_or(denseStride);
    if (!isDense && size > 1 && PyArray_SIZE(array) != 0) {
      int64_t bytes = PyArray_STRIDE(array, axis);
      stride = parameter.strides[dim].value_or(bytes / itemSize);
      if (stride * itemSize != bytes)
        return Problem::Strides;
    }
    slots[first + dim] = size;
    slots[first + rank + dim] = stride;
    denseStride *= size;
  }
  return std::nullopt;
}

/// The half-open range of the addresses of an array's elements.
static std::pair<char *, char *> getFootprint(PyArrayObject *array) {
  char *low = PyArray_BYTES(array), *high = low + PyArray_ITEMSIZE(array);
  for (int axis = 0; axis < PyArray_NDIM(array); ++axis) {
    if (PyArray_DIM(array, axis) == 0)
      return {nullptr, nullptr};
    int64_t span = (PyArray_DIM(array, axis) - 1) * PyArray_STRIDE(array, axis);
    (span < 0 ? low : high) += span;
  }
  return {low, high};
}

/// Finds an exclusive array that shares memory with another, where one of the
/// two is written.
static std::optional<size_t> findOverlap(llvm::ArrayRef<Parameter> parameters,
                                         llvm::ArrayRef<PyObject *> arguments) {
  llvm::SmallVector<std::pair<char *, char *>, 16> ranges(parameters.size());
  for (auto [i, first] : llvm::enumerate(parameters)) {
    if (!first.isArray)
      continue;
    ranges[i] = getFootprint(asArray(arguments[i]));
    for (auto [j, second] : llvm::enumerate(parameters.take_front(i)))
      if (ranges[i].first < ranges[j].second &&
          ranges[j].first < ranges[i].second &&
          (first.isWritten || second.isWritten) &&
          (first.isExclusive || second.isExclusive))
        return first.isExclusive ? i : j;
  }
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// Results
//===----------------------------------------------------------------------===//

static nb::object checked(PyObject *object) {
  if (!object)
    throw nb::python_error();
  return nb::steal(object);
}

static size_t countSlots(const Parameter &parameter) {
  if (parameter.isArray)
    return 3 + 2 * parameter.sizes.size();
  return getDescriptor(parameter)->kind == 'c' ? 2 : 1;
}

static nb::object unpackScalar(const Parameter &result, int64_t *slots) {
  PyArray_Descr *type = getDescriptor(result);
  if (type->type_num == NPY_CFLOAT)
    std::memcpy(reinterpret_cast<float *>(slots) + 1, slots + 1, sizeof(float));
  nb::object scalar = checked(PyArray_Scalar(slots, type, nullptr));
  if (result.scalarType.is_none() || result.scalarType.is(scalar.type()))
    return scalar;
  return result.scalarType(scalar);
}

namespace {

/// Wraps returned memrefs as arrays that keep their memory alive.
class ArrayResults {
public:
  ArrayResults(Invocation &invocation, llvm::ArrayRef<PyObject *> arguments)
      : invocation(invocation), arguments(arguments) {}

  nb::object unpack(const Parameter &result, const int64_t *slots) {
    PyArray_Descr *type = getDescriptor(result);
    int64_t itemSize = PyDataType_ELSIZE(type);
    size_t rank = result.sizes.size();
    llvm::SmallVector<npy_intp> strides;
    for (size_t dim = 0; dim < rank; ++dim)
      strides.push_back(slots[3 + rank + dim] * itemSize);
    char *data = llvm::bit_cast<char *>(slots[1]) + slots[2] * itemSize;

    nb::object owner = findOwner(slots[0]);
    bool isView = owner && PyArray_Check(owner.ptr());
    bool isWritable = !isView || PyArray_ISWRITEABLE(asArray(owner));
    Py_INCREF(type);
    nb::object array = checked(PyArray_NewFromDescr(
        &PyArray_Type, type, static_cast<int>(rank), slots + 3, strides.data(),
        data, isWritable ? NPY_ARRAY_WRITEABLE : 0, nullptr));
    // Memory with no owner belongs to the module, which may be unloaded.
    if (!owner)
      return checked(PyArray_NewCopy(asArray(array), NPY_CORDER));
    if (isView && isSameView(asArray(owner), asArray(array)))
      return owner;
    if (PyArray_SetBaseObject(asArray(array), owner.release().ptr()) < 0)
      throw nb::python_error();
    return array;
  }

private:
  static bool isSameView(PyArrayObject *a, PyArrayObject *b) {
    return PyArray_DATA(a) == PyArray_DATA(b) && PyArray_SAMESHAPE(a, b) &&
           PyArray_CompareLists(PyArray_STRIDES(a), PyArray_STRIDES(b),
                                PyArray_NDIM(a));
  }

  nb::object findOwner(int64_t allocated) {
    for (auto [position, argument] : llvm::enumerate(arguments))
      if (allocated == getBorrowedPointer(position))
        return nb::borrow(argument);
    for (auto &[pointer, capsule] : capsules)
      if (pointer == allocated)
        return capsule;
    auto *pointer = llvm::bit_cast<void *>(allocated);
    if (!invocation.take(pointer))
      return {};
    nb::capsule capsule(pointer, [](void *p) noexcept { std::free(p); });
    return capsules.emplace_back(allocated, capsule).second;
  }

  Invocation &invocation;
  llvm::ArrayRef<PyObject *> arguments;
  llvm::SmallVector<std::pair<int64_t, nb::object>> capsules;
};

} // namespace

static nb::object unpackResults(const Kernel &kernel, Invocation &invocation,
                                llvm::ArrayRef<PyObject *> arguments,
                                int64_t *slots) {
  if (kernel.results.empty() && kernel.assemble.is_none())
    return nb::none();
  ArrayResults arrays(invocation, arguments);
  nb::list values;
  for (const Parameter &result : kernel.results) {
    values.append(result.isArray ? arrays.unpack(result, slots)
                                 : unpackScalar(result, slots));
    slots += countSlots(result);
  }
  if (!kernel.assemble.is_none())
    return blockOnThreadExit([&] { return kernel.assemble(values); });
  if (values.size() == 1)
    return values[0];
  return nb::tuple(values);
}

/// Throws the exception for `code` if it is one of the runtime's own.
static void throwRuntimeFailure(int64_t code) {
  // A signal handler may have raised while another thread failed.
  if (PyErr_Occurred())
    throw nb::python_error();
  if (code == outOfMemoryCode)
    PyErr_SetString(PyExc_MemoryError, "unable to allocate an array");
  else if (code == stackAllocationCode)
    PyErr_SetString(PyExc_MemoryError,
                    "unable to allocate an array on the stack");
  else if (code == recursionCode)
    PyErr_SetString(PyExc_RecursionError,
                    "nested calls of compiled functions exhausted the stack");
  else
    return;
  throw nb::python_error();
}

nb::object Kernel::call(llvm::ArrayRef<PyObject *> given,
                        Mismatch &mismatch) const {
  auto refuse = [&](Problem problem, size_t position = 0) {
    mismatch = {problem, position};
    return nb::object();
  };
  if (given.size() + captured.size() != parameters.size())
    return refuse(Problem::Count);
  if (!llvm::all_of(bindings, std::mem_fn(&Binding::holds)))
    return refuse(Problem::Stale);
  llvm::SmallVector<PyObject *, 16> arguments(given);
  for (const nb::object &array : captured)
    arguments.push_back(array.ptr());

  Slots inputs;
  for (auto [i, parameter] : llvm::enumerate(parameters))
    if (Outcome problem = parameter.isArray
                              ? packArray(parameter, arguments[i], i, inputs)
                              : packScalar(parameter, arguments[i], inputs))
      return refuse(*problem, i);
  if (std::optional<size_t> position = findOverlap(parameters, arguments))
    return refuse(Problem::Overlap, *position);

  Slots outputs;
  for (const Parameter &result : results)
    outputs.append(countSlots(result), 0);
  Invocation invocation(getInterruptHandler());
  bool returned = false;
  llvm::scope_exit cleanUp([&] {
    if (freesLeftovers || (freesOnFailure && !returned))
      invocation.freeUnreturnedBuffers();
  });
  runWithoutGIL(
      [&] { returned = invocation.run(entry, inputs.data(), outputs.data()); });
  if (returned)
    return unpackResults(*this, invocation, arguments, outputs.data());
  const std::array<int64_t, 3> &failure = invocation.getFailure();
  throwRuntimeFailure(failure[0]);
  return blockOnThreadExit(
      [&] { return fail(failure[0], failure[1], failure[2]); });
}
