gbt_add_unittest(Generate
  SOURCES
    WritersTest.cpp
  USES gbtGenerate)
