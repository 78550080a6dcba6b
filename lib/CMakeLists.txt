add_subdirectory(Conversion/ToLLVM)
add_subdirectory(Pipelines)
