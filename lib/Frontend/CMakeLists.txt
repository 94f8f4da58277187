gbt_add_library(Frontend
  SOURCES
    Compilation.cpp
    CompileCommand.cpp
    Imitation.cpp
    ImitationMacros.cpp
    Lexer.cpp
    RealCompiler.cpp
  USES gbtModel gbt::Clang)

set_property(SOURCE Compilation.cpp PROPERTY COMPILE_DEFINITIONS
  "GBT_CLANG_PROGRAM=\"${LLVM_TOOLS_BINARY_DIR}/clang\""
  "GBT_CLANG_RESOURCE_DIR=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}\"")
