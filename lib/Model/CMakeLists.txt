gbt_add_library(Model
  SOURCES
    BooleanTree.cpp
    Counters.cpp
    Decision.cpp
    Item.cpp
    Source.cpp
    VectorNumbering.cpp
  USES gbtSupport)
