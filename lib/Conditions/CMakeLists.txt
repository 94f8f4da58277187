gbt_add_library(Conditions
  SOURCES
    Condition.cpp
    Expression.cpp
    Family.cpp
    MacroHistory.cpp
    Simplify.cpp
    Tokens.cpp
    Value.cpp
  USES gbtSupport)
