gbt_add_library(Model
  SOURCES
    Arms.cpp
    BooleanTree.cpp
    Counters.cpp
    Decision.cpp
    Equations.cpp
    Item.cpp
    Net.cpp
    Scan.cpp
    Serialization.cpp
    Source.cpp
    Steps.cpp
    VectorNumbering.cpp
    Verifier.cpp
  USES gbtConditions)
