gbt_add_library(Instrument
  SOURCES
    Options.cpp
    Plan.cpp
    PlanDecisions.cpp
    PlanStatements.cpp
    Planner.cpp
    TokenBackEnd.cpp
    TokenInjector.cpp
  USES gbtFrontend gbtRuntime)
