gbt_add_unittest(Coverage
  SOURCES
    SerialLogTest.cpp
    SessionFileTest.cpp
  USES gbtCoverage)
