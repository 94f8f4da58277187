find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(Support)
add_subdirectory(Model)
add_subdirectory(Frontend)
add_subdirectory(Instrument)
add_subdirectory(Coverage)
add_subdirectory(Report)
