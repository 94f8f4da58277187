target_sources(gbtGenerate PRIVATE
  Conditions.cpp
  DriverText.cpp
  Reconfiguration.cpp
  Wiring.cpp)
