cmake_minimum_required(VERSION 3.25)

project(gbt VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Glass-box testing for C and C++")

set(GBT_LLVM_VERSION 19 CACHE STRING "Major version of LLVM and Clang")
option(GBT_WERROR "Treat compiler warnings as errors" OFF)
option(GBT_BUILD_FUZZERS "Build the libFuzzer targets, under sanitizers" OFF)
option(GBT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
find_program(GBT_CCACHE ccache)
if(GBT_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${GBT_CCACHE}")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# An expression keeps CMake from adding a folder for each configuration.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib>")

list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Dependencies)
include(AddGbt)
if(NOT PROJECT_IS_TOP_LEVEL)
  include(Subproject)
endif()

if(GBT_BUILD_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined
                      -fno-sanitize-recover=all -UNDEBUG)
  add_link_options(-fsanitize=address,undefined)
endif()

# The headers that users include.
set(GBT_USER_HEADERS catch2.h cpputest.h doctest.h gtest.h harness.h
    runtime-linux.h runtime.h unity.h)

add_subdirectory(lib)
add_subdirectory(tools)
add_executable(gbt::gbt ALIAS gbt)

if(PROJECT_IS_TOP_LEVEL)
  include(Package)
endif()

if(GBT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()
