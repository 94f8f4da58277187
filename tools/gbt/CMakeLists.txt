gbt_add_tool(gbt
  SOURCES
    Command.cpp
    Main.cpp
  USES
    gbtSupport)
