gbt_add_unittest(Report
  SOURCES
    ReportTest.cpp
  USES gbtReport)
