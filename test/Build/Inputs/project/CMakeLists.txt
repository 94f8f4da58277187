cmake_minimum_required(VERSION 3.25)
project(grades C CXX)
find_package(gbt 0.1 REQUIRED)
enable_testing()

add_library(grade grade.c)
add_library(grades::grade ALIAS grade)
gbt_instrument(grades::grade ${OPTIONS})
gbt_add_coverage(FORMATS audit json lcov MIN function=${MINIMUM})

# After gbt_add_coverage, which has to build it all the same.
add_executable(tests tests.cpp)
target_link_libraries(tests grade)
gbt_instrument(tests ${OPTIONS})
add_test(NAME tests COMMAND tests)
