gbt_add_unittest(Features
  SOURCES
    AnalysisTest.cpp
    DiagramTest.cpp
    UVLTest.cpp
  USES gbtFeatures)
