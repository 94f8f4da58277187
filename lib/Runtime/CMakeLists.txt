gbt_add_library(Runtime
  SOURCES
    Prelude.cpp
  USES gbt::LLVM)

gbt_embed(gbtRuntime
  bare.h counters.h hosted.c inline.h linux.h markers.h probes.h quiet.h
  sections.h)

foreach(header IN LISTS GBT_USER_HEADERS)
  configure_file("${PROJECT_SOURCE_DIR}/include/gbt/${header}"
                 "${PROJECT_BINARY_DIR}/include/gbt/${header}" COPYONLY)
endforeach()
