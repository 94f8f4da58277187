gbt_add_library(Runtime
  SOURCES
    Prelude.cpp
  USES gbt::LLVM)

gbt_embed(gbtRuntime
  bare.h counters.h hosted.c linux.h probes.h quiet.h sections.h)

configure_file("${PROJECT_SOURCE_DIR}/include/gbt/runtime.h"
               "${PROJECT_BINARY_DIR}/include/gbt/runtime.h" COPYONLY)
