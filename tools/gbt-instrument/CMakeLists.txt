gbt_add_tool(gbt-instrument
  SOURCES
    Main.cpp
  USES gbtInstrument)
