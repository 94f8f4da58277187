gbt_add_library(Runtime
  SOURCES
    Prelude.cpp
  USES gbt::LLVM)

gbt_embed(gbtRuntime counters.h hosted.c linux.h probes.h quiet.h sections.h)
