add_subdirectory(polymlir-opt)
add_subdirectory(plugin)
