gbt_add_unittest(Coverage
  SOURCES
    MetricsTest.cpp
    ResultsTest.cpp
    SerialLogTest.cpp
    SessionFileTest.cpp
    SourcesTest.cpp
  USES gbtCoverage)

gbt_add_tool(stand-in SOURCES StandIn.cpp USES gbtCoverage gbtFrontend)
set_target_properties(stand-in PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
