gbt_add_unittest(Support
  SOURCES
    OutputsTest.cpp
    ProgressTest.cpp
  USES gbtSupport)
