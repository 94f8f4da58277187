# How gbt's own libraries, tools and unit tests are declared.

function(gbt_set_compile_options target)
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/include" "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wno-missing-field-initializers -fno-exceptions
    $<$<BOOL:${GBT_WERROR}>:-Werror>)
endfunction()

# gbt_add_library(Model SOURCES a.cpp USES gbtSupport) declares gbtModel.
# USES names the layers below it; a call into any other fails to link.
function(gbt_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES")
  add_library(gbt${name} STATIC ${ARG_SOURCES})
  target_link_libraries(gbt${name} PUBLIC ${ARG_USES})
  gbt_set_compile_options(gbt${name})
endfunction()

function(gbt_add_tool name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES")
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_USES})
  gbt_set_compile_options(${name})
endfunction()

# gbt_add_unittest(Model SOURCES aTest.cpp USES gbtModel) declares ModelTests.
function(gbt_add_unittest name)
  gbt_add_tool(${name}Tests ${ARGN})
  target_link_libraries(${name}Tests PRIVATE GTest::gmock GTest::gtest_main)
  set_target_properties(${name}Tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  gtest_discover_tests(${name}Tests DISCOVERY_MODE PRE_TEST)
endfunction()

# Turns each file into FILE.inc, a string literal that the target can #include.
# A file with an absolute path goes by its name alone.
function(gbt_embed target)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file OUTPUT_VARIABLE input)
    if(IS_ABSOLUTE "${file}")
      cmake_path(GET input FILENAME file)
    endif()
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${file}.inc")
    set(script "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake")
    add_custom_command(OUTPUT "${output}" DEPENDS "${input}" "${script}"
      COMMAND "${CMAKE_COMMAND}" "-DINPUT=${input}" "-DOUTPUT=${output}"
              -P "${script}"
      VERBATIM)
    target_sources(${target} PRIVATE "${output}")
  endforeach()
endfunction()
