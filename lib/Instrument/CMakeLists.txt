gbt_add_library(Instrument
  SOURCES
    Economy.cpp
    Launch/Launch.cpp
    Launch/ScratchFolder.cpp
    Launch/WriteSources.cpp
    Limits.cpp
    Options.cpp
    Passes.cpp
    Paths/CountPaths.cpp
    Paths/CounterArray.cpp
    Paths/Marks.cpp
    Plan.cpp
    PlanDecisions.cpp
    PlanStatements.cpp
    Planner.cpp
    Rewrite/EditedFile.cpp
    Rewrite/Expand.cpp
    Rewrite/ExpansionTree.cpp
    Rewrite/Guards.cpp
    Rewrite/Record.cpp
    Rewrite/Rewrite.cpp
    TokenBackEnd.cpp
    TokenInjector.cpp
  USES gbtFrontend gbtRuntime)

gbt_embed(gbtInstrument Rewrite/quiet.h)
