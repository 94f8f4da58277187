gbt_add_library(Symbolic
  SOURCES
    Prepare.cpp
  USES gbtSupport)

gbt_embed(gbtSymbolic strings.c)
