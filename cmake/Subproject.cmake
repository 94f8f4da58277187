# Keeps another project's settings out of gbt, when FetchContent or
# add_subdirectory makes gbt part of its build, and offers it gbt's functions.

if(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "gbt runs on the host, so it cannot be built as part of "
                      "a cross build; install it, and use find_package(gbt)")
endif()

foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES
                 LINK_LIBRARIES LINK_OPTIONS)
  set_property(DIRECTORY PROPERTY ${property} "")
endforeach()
foreach(setting COMPILE_WARNING_AS_ERROR CXX_CLANG_TIDY CXX_FLAGS DEBUG_POSTFIX
                EXE_LINKER_FLAGS INTERPROCEDURAL_OPTIMIZATION
                MODULE_LINKER_FLAGS UNITY_BUILD)
  set(CMAKE_${setting} "")
endforeach()

# Coverage is mostly measured in debug builds, which should not slow gbt down.
add_compile_options("$<$<NOT:$<CONFIG:Release>>:-O2;-g0>")

# Under Ninja, compiling waits for a custom target, but not for a module to link.
add_custom_target(gbt-tools)
add_dependencies(gbt-tools gbt gbt-instrument gbt-plugin)

set_property(GLOBAL PROPERTY GBT_PREFIX "${PROJECT_BINARY_DIR}")
set_property(GLOBAL PROPERTY GBT_CLANG_DIR "${LLVM_TOOLS_BINARY_DIR}")
set_property(GLOBAL PROPERTY GBT_IDENTITY "${PROJECT_VERSION}")
set_property(GLOBAL PROPERTY GBT_TARGET gbt-tools)
include(UseGbt)
