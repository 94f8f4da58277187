gbt_add_unittest(Coverage
  SOURCES
    MetricsTest.cpp
    ResultsTest.cpp
    SerialLogTest.cpp
    SessionFileTest.cpp
    SourcesTest.cpp
  USES gbtCoverage)
