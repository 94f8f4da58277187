add_library(gbt-plugin-proper MODULE Plugin.cpp)
target_link_libraries(gbt-plugin-proper PRIVATE gbtInstrument)
gbt_set_compile_options(gbt-plugin-proper)
set_target_properties(gbt-plugin-proper PROPERTIES
  OUTPUT_NAME gbt-clang${LLVM_VERSION_MAJOR})

add_custom_command(OUTPUT PluginHash.inc DEPENDS gbt-plugin-proper
  COMMAND "${CMAKE_COMMAND}" "-DINPUT=$<TARGET_FILE:gbt-plugin-proper>"
          -DOUTPUT=PluginHash.inc -P "${PROJECT_SOURCE_DIR}/cmake/Hash.cmake"
  VERBATIM)

add_library(gbt-plugin MODULE Loader.cpp PluginHash.inc)
target_link_libraries(gbt-plugin PRIVATE ${CMAKE_DL_LIBS})
gbt_set_compile_options(gbt-plugin)
set_target_properties(gbt-plugin PROPERTIES OUTPUT_NAME gbt)
target_compile_definitions(gbt-plugin PRIVATE
  GBT_CLANG_VERSION="${LLVM_VERSION_MAJOR}"
  GBT_CLANG_SONAME="libclang-cpp.so.${LLVM_VERSION_MAJOR}.${LLVM_VERSION_MINOR}"
  GBT_PLUGIN_FILE="$<TARGET_FILE_NAME:gbt-plugin-proper>")
