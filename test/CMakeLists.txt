find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
find_file(GBT_LIT NAMES lit.py lit REQUIRED NO_DEFAULT_PATH
          PATHS "${LLVM_INSTALL_PREFIX}/build/utils/lit" "${LLVM_TOOLS_BINARY_DIR}")

# Tells lit and the scripts in utils/ which Clang the plugin belongs to.
file(CONFIGURE OUTPUT llvm-bin.txt CONTENT "${LLVM_TOOLS_BINARY_DIR}")

add_test(NAME lit
  COMMAND Python3::Interpreter "${GBT_LIT}" --verbose --show-unsupported
          --param "build=${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(lit PROPERTIES RUN_SERIAL ON TIMEOUT 3600)
