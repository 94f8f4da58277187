gbt_add_library(Conditions
  SOURCES
    Condition.cpp
    Family.cpp
    Simplify.cpp
  USES gbtSupport)
