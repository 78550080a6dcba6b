configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_subdirectory(Unit)

add_custom_target(check-polymlir
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/lit -sv ${CMAKE_CURRENT_BINARY_DIR}
  DEPENDS polymlir-opt PolymlirPlugin
  USES_TERMINAL)
