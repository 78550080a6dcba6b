add_polymlir_library(PolymlirPolyToSCF
  BlockBuilder.cpp
  Buffer.cpp
  Guard.cpp
  IndexBuilder.cpp
  InterleaveGroup.cpp
  IrregularAccess.cpp
  LoopBuilder.cpp
  PartialResults.cpp
  PolyToSCF.cpp
  Prefetch.cpp
  RemainderLoops.cpp
  ScalarReplacement.cpp
  ScheduleSpaceModel.cpp
  Storage.cpp
  Threads.cpp
  VectorizeExp.cpp
  Widen.cpp

  DEPENDS PolyToSCFIncGen
  LINK PolymlirConversionUtils PolymlirPolyAnalysis
)
