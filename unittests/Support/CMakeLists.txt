gbt_add_unittest(Support
  SOURCES
    AlignmentTest.cpp
    OutputsTest.cpp
    ProgressTest.cpp
  USES gbtSupport)
