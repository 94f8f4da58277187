gbt_add_library(Model
  SOURCES
    Item.cpp
    Source.cpp
  USES gbtSupport)
