gbt_add_unittest(Model
  SOURCES
    CountersTest.cpp
    DecisionTest.cpp
    NetTest.cpp
    SerializationTest.cpp
  USES gbtModel)
