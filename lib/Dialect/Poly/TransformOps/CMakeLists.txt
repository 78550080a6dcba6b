add_polymlir_library(PolymlirPolyTransformOps
  ScheduleScript.cpp
  TransformOps.cpp

  LINK PolymlirPolySchedule
)

# With assertions, registering a transform op calls a function that only a debug
# build of MLIR has.
set_source_files_properties(TransformOps.cpp PROPERTIES
  COMPILE_DEFINITIONS NDEBUG SKIP_PRECOMPILE_HEADERS ON)
