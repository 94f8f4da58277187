add_subdirectory(gbt)
add_subdirectory(gbt-instrument)
add_subdirectory(plugin)
