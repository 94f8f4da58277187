gbt_add_library(Generate
  SOURCES
    Perform.cpp
  USES gbtCoverage gbtInstrument gbtSymbolic)

add_subdirectory(Solving)
add_subdirectory(Subject)
add_subdirectory(Writers)

gbt_embed(gbtGenerate Writers/helpers.c Writers/helpers.cpp Writers/quiet.h)
