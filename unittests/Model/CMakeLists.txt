gbt_add_unittest(Model
  SOURCES
    DecisionTest.cpp
  USES gbtModel)
