gbt_add_library(Model
  SOURCES
    BooleanTree.cpp
    Counters.cpp
    Decision.cpp
    Equations.cpp
    Item.cpp
    Net.cpp
    Serialization.cpp
    Source.cpp
    VectorNumbering.cpp
    Verifier.cpp
  USES gbtSupport)
