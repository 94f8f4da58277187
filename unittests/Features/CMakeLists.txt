gbt_add_unittest(Features
  SOURCES
    AnalysisTest.cpp
    UVLTest.cpp
  USES gbtFeatures)
