gbt_add_unittest(Conditions
  SOURCES
    ConditionTest.cpp
  USES gbtConditions)
