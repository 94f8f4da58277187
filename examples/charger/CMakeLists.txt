# An ordinary project, which knows nothing of gbt. utils/demo measures it.
cmake_minimum_required(VERSION 3.25)
project(charger C)

add_library(charger src/charger.c)
target_include_directories(charger PUBLIC src)

enable_testing()
add_executable(charger_test test/charger_test.c)
target_link_libraries(charger_test charger)
add_test(NAME charger COMMAND charger_test)
