# Makes a CMake package of the build folder, installs it, and packs a .deb.
#
# The layout is the same everywhere. The dynamic loader searches /usr/lib, so
# with the .deb the plugin needs no path.

include(CMakePackageConfigHelpers)

set(package_dir "${PROJECT_BINARY_DIR}/lib/cmake/gbt")
configure_file(cmake/gbtConfig.cmake.in "${package_dir}/gbtConfig.cmake" @ONLY)
foreach(file GenerateTests.cmake UseGbt.cmake)
  configure_file(cmake/${file} "${package_dir}/${file}" COPYONLY)
endforeach()
write_basic_package_version_file("${package_dir}/gbtConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

set(installed_targets gbt gbt-instrument gbt-plugin gbt-plugin-proper)
# CMake would pad the build's search path with an empty entry, which makes the
# loader look for libraries in the current folder.
set_target_properties(${installed_targets} PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${installed_targets}
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
list(TRANSFORM GBT_USER_HEADERS PREPEND include/gbt/ OUTPUT_VARIABLE headers)
install(FILES ${headers} DESTINATION include/gbt)
install(DIRECTORY "${package_dir}" DESTINATION lib/cmake)
install(DIRECTORY docs DESTINATION share/doc/gbt)
install(FILES README.md DESTINATION share/doc/gbt)
install(FILES LICENSE DESTINATION share/doc/gbt RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gbt developers")
set(CPACK_PACKAGE_DESCRIPTION
  "Measures coverage from statements to MC/DC, as a Clang plugin or in front of
gcc, writes reports, applies gates, and generates tests.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The launcher parses with Clang's built-in headers, even in front of gcc.
# `gbt generate` confirms its tests with Clang and its sanitizers.
# dpkg-shlibdeps misses libLLVM, which it finds through a link.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
  clang-${LLVM_VERSION_MAJOR} libclang-common-${LLVM_VERSION_MAJOR}-dev
  libclang-rt-${LLVM_VERSION_MAJOR}-dev libllvm${LLVM_VERSION_MAJOR})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-kconfiglib")
include(CPack)
