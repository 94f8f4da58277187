# The functions that other projects call, as docs/build-systems.md describes
# them. Whoever includes this file sets these global properties:
#
#   GBT_PREFIX     the folder that holds bin/, include/ and lib/
#   GBT_CLANG_DIR  the folder of the Clang that can load the plugin
#   GBT_IDENTITY   text that changes when gbt does
#   GBT_TARGET     the target that builds gbt, if it is part of this build

cmake_policy(VERSION 3.20...3.25)

# Sets `result` to whether the compiler of `language` can load the plugin.
function(_gbt_takes_plugin result language launcher)
  get_property(clang_dir GLOBAL PROPERTY GBT_CLANG_DIR)
  get_filename_component(clang "${clang_dir}/clang" REALPATH)
  get_filename_component(compiler "${CMAKE_${language}_COMPILER}" REALPATH)
  # Remote compile servers have no plugin.
  if(compiler STREQUAL clang AND NOT launcher MATCHES "distcc|icecc")
    set(${result} TRUE PARENT_SCOPE)
  else()
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

function(_gbt_instrument_language target language options wants_launcher)
  get_property(prefix GLOBAL PROPERTY GBT_PREFIX)
  get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
  _gbt_takes_plugin(takes_plugin ${language} "${launcher}")
  if(takes_plugin AND NOT wants_launcher)
    list(TRANSFORM options PREPEND "-fplugin-arg-gbt-")
    foreach(flag "-fplugin=${prefix}/lib/libgbt.so" ${options})
      string(REPLACE ">" "$<ANGLE-R>" flag "${flag}")
      target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:${language}>:${flag}>")
    endforeach()
  else()
    list(TRANSFORM options PREPEND "--")
    set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
                 "${prefix}/bin/gbt-instrument" ${options} ${launcher})
  endif()
endfunction()

function(_gbt_instrument_target target options wants_launcher)
  get_property(prefix GLOBAL PROPERTY GBT_PREFIX)
  get_property(identity GLOBAL PROPERTY GBT_IDENTITY)
  get_property(tools GLOBAL PROPERTY GBT_TARGET)
  string(SHA1 stamp "${identity};${options};${wants_launcher}")
  string(SUBSTRING "${stamp}" 0 8 stamp)

  get_property(earlier TARGET ${target} PROPERTY GBT_STAMP)
  if("${earlier}" STREQUAL "${stamp}")
    return()
  elseif(NOT "${earlier}" STREQUAL "")
    message(FATAL_ERROR
      "gbt_instrument: '${target}' is already instrumented, with other options")
  endif()
  set_property(TARGET ${target} PROPERTY GBT_STAMP "${stamp}")
  set_property(GLOBAL APPEND PROPERTY GBT_INSTRUMENTED ${target})

  foreach(language C CXX)
    _gbt_instrument_language(${target} ${language} "${options}"
                             ${wants_launcher})
  endforeach()
  # Make rebuilds an object when its flags change, but not its launcher.
  target_compile_definitions(${target} PRIVATE "GBT_BUILD_STAMP=0x${stamp}")
  target_include_directories(${target} SYSTEM PRIVATE "${prefix}/include")
  if(tools)
    add_dependencies(${target} ${tools})
  endif()
endfunction()

function(gbt_instrument)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "LAUNCHER"
                        "CONFIG;MAX_VECTORS;MODE;PROBES;RUNTIME"
                        "CONFIG_HEADER;EXCLUDE;FILTER")
  if(NOT DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gbt_instrument: name the targets, ahead of any option")
  endif()

  set(options "")
  foreach(keyword CONFIG CONFIG_HEADER EXCLUDE FILTER MAX_VECTORS MODE PROBES
                  RUNTIME)
    string(TOLOWER ${keyword} name)
    string(REPLACE "_" "-" name ${name})
    foreach(value IN LISTS ARG_${keyword})
      list(APPEND options "${name}=${value}")
    endforeach()
  endforeach()

  foreach(target IN LISTS ARG_UNPARSED_ARGUMENTS)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "gbt_instrument: '${target}' is neither an option "
                          "nor a target that has been added so far")
    endif()
    get_property(original TARGET ${target} PROPERTY ALIASED_TARGET)
    if(original)
      set(target ${original})
    endif()
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(is_imported TARGET ${target} PROPERTY IMPORTED)
    if(is_imported OR type MATCHES "INTERFACE_LIBRARY|UTILITY")
      message(FATAL_ERROR "gbt_instrument: '${target}' compiles nothing; name "
                          "the targets that use it")
    endif()
    _gbt_instrument_target(${target} "${options}" ${ARG_LAUNCHER})
  endforeach()
endfunction()

# No target can depend on `all`, so this makes `name` depend on its programs and
# libraries, in `folder` and below.
function(_gbt_depend_on_all name folder)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(is_excluded TARGET ${target} PROPERTY EXCLUDE_FROM_ALL)
    if(NOT is_excluded AND NOT type STREQUAL "UTILITY")
      add_dependencies(${name} ${target})
    endif()
  endforeach()
  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    get_property(is_excluded DIRECTORY "${child}" PROPERTY EXCLUDE_FROM_ALL)
    if(NOT is_excluded)
      _gbt_depend_on_all(${name} "${child}")
    endif()
  endforeach()
endfunction()

# Those that `name` builds may be instrumented through a launcher instead.
function(_gbt_export_compile_commands name)
  get_property(instrumented GLOBAL PROPERTY GBT_INSTRUMENTED)
  get_property(built TARGET ${name} PROPERTY MANUALLY_ADDED_DEPENDENCIES)
  set_property(TARGET ${instrumented} ${built}
               PROPERTY EXPORT_COMPILE_COMMANDS ON)
endfunction()

function(gbt_add_coverage)
  cmake_parse_arguments(PARSE_ARGV 0 ARG "BY_TEST" "OUTPUT_DIRECTORY;ROOT"
    "CHECK;CTEST_OPTIONS;DEPENDS;EXCLUDE;FILTER;FORMATS;MIN")
  set(name coverage)
  list(LENGTH ARG_UNPARSED_ARGUMENTS count)
  if(count EQUAL 1)
    set(name "${ARG_UNPARSED_ARGUMENTS}")
  elseif(count GREATER 1)
    list(GET ARG_UNPARSED_ARGUMENTS 1 word)
    message(FATAL_ERROR "gbt_add_coverage: unknown option '${word}'")
  endif()
  if(NOT DEFINED ARG_ROOT)
    set(ARG_ROOT "${PROJECT_SOURCE_DIR}")
  endif()
  if(NOT DEFINED ARG_OUTPUT_DIRECTORY)
    set(ARG_OUTPUT_DIRECTORY "${name}-report")
  endif()
  if(NOT DEFINED ARG_FORMATS)
    set(ARG_FORMATS html)
  endif()
  get_filename_component(root "${ARG_ROOT}" ABSOLUTE)
  get_filename_component(out "${ARG_OUTPUT_DIRECTORY}" ABSOLUTE
                         BASE_DIR "${PROJECT_BINARY_DIR}")

  set(file_of_audit audit.html)
  set(file_of_cobertura cobertura.xml)
  set(file_of_html html)
  set(file_of_json coverage.json)
  set(file_of_lcov coverage.info)
  set(file_of_lcov2 coverage-mcdc.info)
  set(file_of_markdown coverage.md)
  set(file_of_sonarqube sonarqube.xml)
  set(file_of_text coverage.txt)
  set(outputs --format text)
  foreach(format IN LISTS ARG_FORMATS)
    if(NOT DEFINED file_of_${format})
      message(FATAL_ERROR "gbt_add_coverage: unknown format '${format}'; "
                          "'gbt report --help' lists them")
    endif()
    list(APPEND outputs --format ${format} -o "${out}/${file_of_${format}}")
  endforeach()
  if("audit" IN_LIST ARG_FORMATS)
    list(APPEND outputs -p "${CMAKE_BINARY_DIR}")
  endif()

  get_property(prefix GLOBAL PROPERTY GBT_PREFIX)
  set(gbt "${prefix}/bin/gbt")
  set(data "${PROJECT_BINARY_DIR}/gbt-data")
  list(TRANSFORM ARG_FILTER PREPEND "--filter=")
  list(TRANSFORM ARG_EXCLUDE PREPEND "--exclude=")
  list(TRANSFORM ARG_MIN PREPEND "--min=")
  set(selection "${PROJECT_BINARY_DIR}" --root "${root}"
                ${ARG_FILTER} ${ARG_EXCLUDE})
  set(gate "")
  if(ARG_MIN OR ARG_CHECK OR "CHECK" IN_LIST ARG_KEYWORDS_MISSING_VALUES)
    set(gate COMMAND "${gbt}" check ${selection} ${ARG_MIN} ${ARG_CHECK})
  endif()

  set(ctest "${CMAKE_CTEST_COMMAND}")
  if(ARG_BY_TEST)
    set(ctest "${gbt}" ctest --ctest "${CMAKE_CTEST_COMMAND}" --)
  endif()

  add_custom_target(${name}
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${out}" "${data}"
    COMMAND "${gbt}" reset "${data}"
    COMMAND "${CMAKE_COMMAND}" -E chdir "${PROJECT_BINARY_DIR}"
            "${CMAKE_COMMAND}" -E env "GBT_DIR=${data}"
            ${ctest} -C "$<IF:$<CONFIG:>,None,$<CONFIG>>"
            --output-on-failure ${ARG_CTEST_OPTIONS}
    COMMAND "${gbt}" report ${selection} ${outputs}
    ${gate}
    WORKING_DIRECTORY "${root}"
    COMMENT "Measuring coverage into ${out}"
    USES_TERMINAL VERBATIM)

  get_property(tools GLOBAL PROPERTY GBT_TARGET)
  foreach(dependency IN LISTS tools ARG_DEPENDS)
    add_dependencies(${name} ${dependency})
  endforeach()
  # Deferred, since tests may be added later. EVAL fixes the arguments now.
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [==[${PROJECT_SOURCE_DIR}]==]
       CALL _gbt_depend_on_all ${name} [==[${PROJECT_SOURCE_DIR}]==])")
  if("audit" IN_LIST ARG_FORMATS)
    cmake_language(EVAL CODE
      "cmake_language(DEFER DIRECTORY [==[${CMAKE_SOURCE_DIR}]==]
         CALL _gbt_export_compile_commands ${name})")
  endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/GenerateTests.cmake")
