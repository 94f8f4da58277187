target_sources(gbtGenerate PRIVATE
  Checks.cpp
  Filling.cpp
  Frameworks.cpp
  Literals.cpp
  Loops.cpp
  Script.cpp
  Surroundings.cpp
  Syntax.cpp
  TestComp.cpp
  TestFile.cpp
  Toolbox.cpp
  Variables.cpp
  Writers.cpp
  WrittenFamily.cpp)
target_link_libraries(gbtGenerate PUBLIC pugixml::pugixml)
