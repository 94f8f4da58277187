gbt_add_unittest(Model
  SOURCES
    DecisionTest.cpp
    SerializationTest.cpp
  USES gbtModel)
