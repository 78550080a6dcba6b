# Each subdirectory runs TableGen for the headers beside it.
add_subdirectory(polymlir/Conversion/LoopsToPoly)
add_subdirectory(polymlir/Dialect/Poly/IR)
add_subdirectory(polymlir/Dialect/Poly/Transforms)
add_subdirectory(polymlir/Conversion/PolyToSCF)
add_subdirectory(polymlir/Dialect/Poly/Scheduling)
