gbt_add_tool(gbt-interpret
  SOURCES
    Main.cpp
  USES gbtSymbolic)
target_compile_definitions(gbt-interpret PRIVATE
  GBT_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang")
