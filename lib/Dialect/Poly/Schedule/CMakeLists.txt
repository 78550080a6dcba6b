file(GLOB primitives CONFIGURE_DEPENDS Primitives/*.cpp)

add_polymlir_library(PolymlirPolySchedule
  ArrayPacking.cpp
  Band.cpp
  DependenceGraph.cpp
  Expressions.cpp
  Footprint.cpp
  Lanes.cpp
  Legality.cpp
  Materialize.cpp
  Packing.cpp
  Primitives.cpp
  RegionModel.cpp
  RegionSchedules.cpp
  ScheduleTrace.cpp
  ScheduleTree.cpp
  SourceLoops.cpp
  StatementCloning.cpp
  StatementPiece.cpp
  SummaryRemarks.cpp
  ${primitives}

  LINK PolymlirPolyAnalysis PolymlirTarget
)
target_include_directories(PolymlirPolySchedule PRIVATE .)
