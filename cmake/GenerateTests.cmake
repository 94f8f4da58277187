# gbt_generate_tests, as docs/build-systems.md describes it. UseGbt.cmake says
# which global properties it needs.

# Sets `result` to the absolute paths of the C and C++ sources of `target`.
function(_gbt_sources_of result target)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.(c|cc|cpp|cxx|c\\+\\+|C)$")
  set(paths "")
  foreach(source IN LISTS sources)
    get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${folder}")
    # The others are made by the build.
    if(EXISTS "${path}")
      list(APPEND paths "${path}")
    endif()
  endforeach()
  set(${result} "${paths}" PARENT_SCOPE)
endfunction()

# Writes `wrapper`, which includes `file` or else holds `otherwise`. Were `file`
# the output of a rule, a clean build would delete tests that someone reviewed.
function(_gbt_wrap wrapper file otherwise)
  file(CONFIGURE OUTPUT "${wrapper}" @ONLY CONTENT
"#if __has_include(\"@file@\")
#include \"@file@\"
#else
@otherwise@
#endif
")
endfunction()

# Has `program` compile as `target` does its `source`.
function(_gbt_copy_flags program target source)
  foreach(property COMPILE_DEFINITIONS COMPILE_FEATURES COMPILE_OPTIONS
                   INCLUDE_DIRECTORIES)
    get_property(own SOURCE "${source}" TARGET_DIRECTORY ${target}
                 PROPERTY ${property})
    set_property(TARGET ${program} PROPERTY ${property}
                 "$<TARGET_PROPERTY:${target},${property}>" ${own})
  endforeach()
  foreach(property C_COMPILER_LAUNCHER C_EXTENSIONS C_STANDARD COMPILE_FLAGS
                   CXX_COMPILER_LAUNCHER CXX_EXTENSIONS CXX_STANDARD)
    get_property(value TARGET ${target} PROPERTY ${property})
    if(NOT "${value}" STREQUAL "")
      set_property(TARGET ${program} PROPERTY ${property} "${value}")
    endif()
  endforeach()
  get_property(folder TARGET ${target} PROPERTY SOURCE_DIR)
  get_directory_property(shared DIRECTORY "${folder}" COMPILE_DEFINITIONS)
  target_compile_definitions(${program} PRIVATE ${shared})
  target_link_options(${program} PRIVATE
                      "$<TARGET_PROPERTY:${target},LINK_OPTIONS>")
  set_property(TARGET ${program} PROPERTY UNITY_BUILD OFF)
endfunction()

# Adds the program `program` for the tests of `source`, and sets `wrappers`.
function(_gbt_add_test_program wrappers program source folder format)
  get_filename_component(stem "${source}" NAME_WLE)
  set(extension cpp)
  if(source MATCHES "\\.c$")
    set(extension c)
  endif()
  set(start "${CMAKE_CURRENT_BINARY_DIR}/${program}.files/${stem}_test")
  set(files "")
  if(format STREQUAL "gtest" AND extension STREQUAL "c")
    set(files "${start}_cases.c")
    _gbt_wrap("${files}" "${folder}/${stem}_test_cases.c" "typedef int none;")
    set(extension cpp)
  endif()
  _gbt_wrap("${start}.${extension}" "${folder}/${stem}_test.${extension}"
            "int main(void) { return 77; }")
  list(APPEND files "${start}.${extension}")
  add_executable(${program} ${files})
  set(${wrappers} "${files}" PARENT_SCOPE)
endfunction()

function(gbt_generate_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "LINK" "EMIT;NAME;OUTPUT_DIRECTORY;TIME"
    "ALLOW;ASSUME;COVER;FUNCTIONS;LIBRARIES;OPTIONS;SOURCES")
  if(DEFINED ARG_UNPARSED_ARGUMENTS)
    list(GET ARG_UNPARSED_ARGUMENTS 0 word)
    message(FATAL_ERROR "gbt_generate_tests: unknown option '${word}'")
  elseif(NOT TARGET ${target})
    message(FATAL_ERROR "gbt_generate_tests: '${target}' is no target that has "
                        "been added so far")
  endif()
  get_property(original TARGET ${target} PROPERTY ALIASED_TARGET)
  if(original)
    set(target ${original})
  endif()
  if(NOT DEFINED ARG_NAME)
    set(ARG_NAME "${target}-tests")
  endif()
  if(NOT DEFINED ARG_OUTPUT_DIRECTORY)
    set(ARG_OUTPUT_DIRECTORY "${ARG_NAME}.suite")
  endif()
  get_filename_component(folder "${ARG_OUTPUT_DIRECTORY}" ABSOLUTE
                         BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  if(NOT DEFINED ARG_EMIT)
    set(ARG_EMIT c)
  elseif(NOT ARG_EMIT MATCHES "^(c|gtest|unity)$")
    message(FATAL_ERROR
      "gbt_generate_tests: EMIT takes c, gtest or unity, not '${ARG_EMIT}'")
  endif()
  if(ARG_EMIT STREQUAL "gtest" AND NOT DEFINED ARG_LIBRARIES)
    if(NOT TARGET GTest::gtest_main)
      find_package(GTest REQUIRED)
    endif()
    set(ARG_LIBRARIES GTest::gtest_main)
  endif()

  set(sources "")
  foreach(source IN LISTS ARG_SOURCES)
    get_filename_component(source "${source}" ABSOLUTE)
    list(APPEND sources "${source}")
  endforeach()
  if(NOT sources)
    _gbt_sources_of(sources ${target})
  endif()
  if(NOT sources)
    message(FATAL_ERROR "gbt_generate_tests: '${target}' has no C or C++ "
                        "source; name some with SOURCES")
  endif()

  get_property(prefix GLOBAL PROPERTY GBT_PREFIX)
  get_property(tools GLOBAL PROPERTY GBT_TARGET)
  set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  list(TRANSFORM ARG_ALLOW PREPEND "--allow=")
  list(TRANSFORM ARG_ASSUME PREPEND "--assume=")
  list(TRANSFORM ARG_COVER PREPEND "--cover=")
  list(TRANSFORM ARG_FUNCTIONS PREPEND "--function=")
  list(TRANSFORM ARG_TIME PREPEND "--time=")
  if(ARG_LINK)
    list(APPEND ARG_OPTIONS --link)
    list(PREPEND ARG_LIBRARIES ${target})
  endif()
  set(generate "${prefix}/bin/gbt" generate ${sources} -o "${folder}"
      -p "${CMAKE_BINARY_DIR}" --emit ${ARG_EMIT} ${ARG_ALLOW} ${ARG_ASSUME}
      ${ARG_COVER} ${ARG_FUNCTIONS} ${ARG_TIME} ${ARG_OPTIONS})

  # Tests that followed each change of the code could never fail.
  add_custom_target(${ARG_NAME}-suite
    COMMAND sh -c [[test -e "$0" || exec "$@"]] "${folder}/suite.json" ${generate}
    COMMENT "Generating the tests of ${target}, unless they exist"
    USES_TERMINAL VERBATIM)
  add_custom_target(${ARG_NAME})

  set(all_wrappers "")
  foreach(source IN LISTS sources)
    get_filename_component(stem "${source}" NAME_WLE)
    string(MAKE_C_IDENTIFIER "${stem}" stem)
    set(program ${ARG_NAME}.${stem})
    if(TARGET ${program})
      message(FATAL_ERROR "gbt_generate_tests: two sources are named '${stem}'; "
                          "give each a call with its own NAME and SOURCES")
    endif()
    _gbt_add_test_program(wrappers ${program} "${source}" "${folder}" ${ARG_EMIT})
    list(APPEND all_wrappers ${wrappers})
    _gbt_copy_flags(${program} ${target} "${source}")
    target_link_libraries(${program} PRIVATE ${ARG_LIBRARIES} m)
    add_dependencies(${program} ${ARG_NAME}-suite)
    add_dependencies(${ARG_NAME} ${program})
    add_test(NAME ${program} COMMAND ${program})
    set_tests_properties(${program} PROPERTIES LABELS generated
                         SKIP_RETURN_CODE 77)
  endforeach()

  add_custom_target(${ARG_NAME}-renew
    COMMAND ${generate}
    COMMAND "${CMAKE_COMMAND}" -E touch ${all_wrappers}
    COMMENT "Generating the tests of ${target} into ${folder}"
    USES_TERMINAL VERBATIM)
  # The target's build makes any headers that its sources need.
  foreach(step suite renew)
    add_dependencies(${ARG_NAME}-${step} ${target} ${tools})
  endforeach()
endfunction()
