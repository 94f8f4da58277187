# Finds the libraries, and offers gbt::LLVM, gbt::Clang, gbt::BuDDy,
# gbt::CaDiCaL and gbt::Z3.
#
# Clang's own CMake package insists on every Clang tool being installed, so its
# one shared library is looked up beside LLVM's instead.

find_package(LLVM REQUIRED CONFIG HINTS "/usr/lib/llvm-${GBT_LLVM_VERSION}")
if(NOT LLVM_VERSION_MAJOR EQUAL GBT_LLVM_VERSION)
  message(FATAL_ERROR
    "gbt needs LLVM ${GBT_LLVM_VERSION}, but ${LLVM_DIR} holds "
    "${LLVM_PACKAGE_VERSION}; run utils/setup, or set LLVM_DIR")
endif()
find_library(GBT_CLANG_LIBRARY clang-cpp REQUIRED
             PATHS ${LLVM_LIBRARY_DIRS} NO_DEFAULT_PATH)
find_package(pugixml REQUIRED CONFIG)
find_path(GBT_BUDDY_INCLUDE_DIR bdd.h REQUIRED)
find_library(GBT_BUDDY_LIBRARY NAMES libbdd.a bdd REQUIRED)
find_path(GBT_CADICAL_INCLUDE_DIR cadical.hpp REQUIRED)
find_library(GBT_CADICAL_LIBRARY cadical REQUIRED)
find_path(GBT_Z3_INCLUDE_DIR z3.h REQUIRED)
find_library(GBT_Z3_LIBRARY z3 REQUIRED)

add_library(gbt::LLVM INTERFACE IMPORTED)
target_include_directories(gbt::LLVM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(gbt::LLVM INTERFACE LLVM)

add_library(gbt::Clang INTERFACE IMPORTED)
target_link_libraries(gbt::Clang INTERFACE "${GBT_CLANG_LIBRARY}" gbt::LLVM)
# Definitions for the sources that run Clang.
set(GBT_CLANG_PATHS
  "GBT_CLANG_PROGRAM=\"${LLVM_TOOLS_BINARY_DIR}/clang\""
  "GBT_CLANG_RESOURCE_DIR=\"${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}\"")

add_library(gbt::BuDDy INTERFACE IMPORTED)
target_include_directories(gbt::BuDDy INTERFACE "${GBT_BUDDY_INCLUDE_DIR}")
target_link_libraries(gbt::BuDDy INTERFACE "${GBT_BUDDY_LIBRARY}")

add_library(gbt::CaDiCaL INTERFACE IMPORTED)
target_include_directories(gbt::CaDiCaL INTERFACE "${GBT_CADICAL_INCLUDE_DIR}")
target_link_libraries(gbt::CaDiCaL INTERFACE "${GBT_CADICAL_LIBRARY}")

add_library(gbt::Z3 INTERFACE IMPORTED)
target_include_directories(gbt::Z3 INTERFACE "${GBT_Z3_INCLUDE_DIR}")
target_link_libraries(gbt::Z3 INTERFACE "${GBT_Z3_LIBRARY}")
