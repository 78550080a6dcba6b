# The package is assembled in build/python, from the extension module and links
# to the sources. The module has LLVM and MLIR linked in, so a wheel needs neither.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS
  native/Interpreter.cpp
  native/Kernel.cpp
  native/Module.cpp
)
target_link_libraries(_native PRIVATE PolymlirJit isl)
# First, because Debian's python3-numpy puts NumPy 1's headers among Python's.
target_include_directories(_native SYSTEM BEFORE PRIVATE ${Python_NumPy_INCLUDE_DIRS})

# By path, because MLIR's static targets would bring in libLLVM.so.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
list(FILTER archives EXCLUDE REGEX "TableGen|Tblgen|Test")
target_link_libraries(_native PRIVATE ${archives} z zstd)
target_link_options(_native PRIVATE
  LINKER:--gc-sections,--icf=all,--exclude-libs,ALL,--as-needed)

find_file(POLYMLIR_OPENMP libomp.so.5 HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
file(REAL_PATH ${POLYMLIR_OPENMP} openmp)
install(TARGETS _native
  LIBRARY DESTINATION polymlir COMPONENT Python EXCLUDE_FROM_ALL)
install(FILES ${openmp} RENAME libomp.so.5
  DESTINATION polymlir COMPONENT Python EXCLUDE_FROM_ALL)

set(package ${PROJECT_BINARY_DIR}/python/polymlir)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(CREATE_LINK ${openmp} ${package}/libomp.so.5 SYMBOLIC)
file(GLOB sources CONFIGURE_DEPENDS polymlir/*.py polymlir/_frontend)
foreach(source ${sources})
  get_filename_component(name ${source} NAME)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()
