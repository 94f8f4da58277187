add_subdirectory(fuzzers EXCLUDE_FROM_ALL)
add_subdirectory(gbt)
add_subdirectory(gbt-instrument)
add_subdirectory(plugin)
