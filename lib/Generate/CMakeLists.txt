gbt_add_library(Generate
  SOURCES
    Perform.cpp
  USES gbtCoverage gbtInstrument gbtSymbolic)

add_subdirectory(Solving)
add_subdirectory(Subject)
add_subdirectory(Writers)
