gbt_add_unittest(Conditions
  SOURCES
    ConditionTest.cpp
    ExpressionTest.cpp
  USES gbtConditions)
