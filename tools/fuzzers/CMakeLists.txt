# The sources are always in the compilation database, so that they are linted.
foreach(reader Binary DataFiles Model SerialLog SessionFile)
  gbt_add_library(${reader}Fuzzing SOURCES ${reader}Fuzzer.cpp USES gbtCoverage)
  if(GBT_BUILD_FUZZERS)
    add_executable(${reader}Fuzzer $<TARGET_OBJECTS:gbt${reader}Fuzzing>)
    target_link_libraries(${reader}Fuzzer PRIVATE gbtCoverage -fsanitize=fuzzer)
  endif()
endforeach()
