gbt_add_library(Frontend
  SOURCES
    Compilation.cpp
    CompileCommand.cpp
    CountingLoops.cpp
    Fingerprint.cpp
    FoldableArms.cpp
    Imitation.cpp
    ImitationMacros.cpp
    Instantiations.cpp
    Lexer.cpp
    LowerExpressions.cpp
    LowerOpenMP.cpp
    LowerStatements.cpp
    LowerSwitches.cpp
    Lowering.cpp
    Parse.cpp
    Places.cpp
    Reachability.cpp
    RealCompiler.cpp
    Recursion.cpp
    Returning.cpp
    Returns.cpp
    ScanSources.cpp
    SourceTable.cpp
    Syntax.cpp
    TokenLog.cpp
    Traits.cpp
    UnitLowering.cpp
    Uses.cpp
  USES gbtModel gbt::Clang)

set_property(SOURCE Compilation.cpp PROPERTY COMPILE_DEFINITIONS
  ${GBT_CLANG_PATHS})
