gbt_add_library(Support
  SOURCES
    Alignment.cpp
    Bytes.cpp
    Git.cpp
    Heap.cpp
    Lines.cpp
    Outputs.cpp
    Paths.cpp
    Process.cpp
    Progress.cpp
    SourceKind.cpp
    Spelling.cpp
    Version.cpp
    YAML.cpp
  USES gbt::LLVM)

set_source_files_properties(Version.cpp PROPERTIES
  COMPILE_DEFINITIONS "GBT_VERSION=\"${PROJECT_VERSION}\"")
