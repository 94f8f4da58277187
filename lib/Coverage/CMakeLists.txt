gbt_add_library(Coverage
  SOURCES
    Binaries.cpp
    DataFiles.cpp
    FileLock.cpp
    Reset.cpp
    Search.cpp
    Session.cpp
    SessionBuilder.cpp
    SessionFile.cpp
  USES gbtModel)
