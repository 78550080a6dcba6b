add_polymlir_library(PolymlirPolyScheduling
  Alignment.cpp
  Band.cpp
  Completion.cpp
  DataLayout.cpp
  Fusion.cpp
  GridBand.cpp
  IndexSetSplitting.cpp
  Kernel.cpp
  KernelLayout.cpp
  LaneChoice.cpp
  LoopVersioning.cpp
  Nest.cpp
  Planner.cpp
  PlannerSteps.cpp
  RandomTrace.cpp
  RegisterTile.cpp
  Remainders.cpp
  SchedulePass.cpp
  ShiftedFusion.cpp
  TimeTiling.cpp
  ValueNumbering.cpp
  Wavefront.cpp

  DEPENDS PolySchedulingIncGen
  LINK PolymlirPolySchedule PolymlirPolyTransformOps
)
