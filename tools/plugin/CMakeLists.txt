add_library(gbt-plugin MODULE Plugin.cpp)
target_link_libraries(gbt-plugin PRIVATE gbtInstrument)
gbt_set_compile_options(gbt-plugin)
set_target_properties(gbt-plugin PROPERTIES OUTPUT_NAME gbt)
