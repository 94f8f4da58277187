gbt_add_unittest(Symbolic
  SOURCES
    MemoryTest.cpp
    SolverTest.cpp
    TermTest.cpp
  USES gbtSymbolic)
target_include_directories(SymbolicTests PRIVATE "${PROJECT_SOURCE_DIR}/lib")
