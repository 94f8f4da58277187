gbt_add_tool(gbt
  SOURCES
    Command.cpp
    Main.cpp
    ResetCommand.cpp
    RunCommand.cpp
  USES
    gbtCoverage)
