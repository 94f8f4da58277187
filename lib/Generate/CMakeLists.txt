gbt_add_library(Generate
  SOURCES
    Assembly.cpp
    Campaign.cpp
    CodeMap.cpp
    Confine.cpp
    Confirm.cpp
    Generate.cpp
    Goals.cpp
    Naming.cpp
    Native/Arena.cpp
    Native/Checks.cpp
    Native/Compile.cpp
    Native/Exceptions.cpp
    Native/Interceptors.cpp
    Native/Machine.cpp
    Native/Monitor.cpp
    Native/Observer.cpp
    Native/Relocate.cpp
    Native/Snapshots.cpp
    Perform.cpp
    ProofPlan.cpp
    Prover.cpp
    Search/Boundaries.cpp
    Search/Catalog.cpp
    Search/Corpus.cpp
    Search/Examine.cpp
    Search/Maker.cpp
    Search/Mender.cpp
    Search/MutateValues.cpp
    Search/Mutator.cpp
    Search/Searcher.cpp
    Search/Simplify.cpp
    Slots.cpp
    StoredTest.cpp
    Suite.cpp
    Trial.cpp
    Verdicts.cpp
    Workers.cpp
  USES gbtCoverage gbtInstrument gbtSymbolic)

gbt_embed(gbtGenerate
  Subject/support.h "${PROJECT_SOURCE_DIR}/include/gbt/harness.h")
set_property(SOURCE Native/Exceptions.cpp PROPERTY COMPILE_OPTIONS -fexceptions)
set_property(SOURCE Trial.cpp PROPERTY COMPILE_DEFINITIONS
  ${GBT_CLANG_PATHS})

add_subdirectory(Family)
add_subdirectory(Reconfiguration)
add_subdirectory(Sequence)
add_subdirectory(Solving)
add_subdirectory(Subject)
add_subdirectory(Writers)
gbt_embed(gbtGenerate Writers/helpers.c Writers/helpers.cpp Writers/quiet.h)
