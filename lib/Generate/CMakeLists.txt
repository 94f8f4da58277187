gbt_add_library(Generate
  SOURCES
    Perform.cpp
  USES gbtCoverage gbtInstrument gbtSymbolic)

gbt_embed(gbtGenerate
  Subject/support.h "${PROJECT_SOURCE_DIR}/include/gbt/harness.h")

add_subdirectory(Solving)
add_subdirectory(Subject)
add_subdirectory(Writers)

gbt_embed(gbtGenerate Writers/helpers.c Writers/helpers.cpp Writers/quiet.h)
