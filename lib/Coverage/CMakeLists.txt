gbt_add_library(Coverage
  SOURCES
    Binaries.cpp
    DataFiles.cpp
    FileLock.cpp
    Import.cpp
    Reset.cpp
    Search.cpp
    SerialLog.cpp
    Session.cpp
    SessionBuilder.cpp
    SessionFile.cpp
  USES gbtModel)
