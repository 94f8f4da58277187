target_sources(gbtGenerate PRIVATE
  Chains.cpp
  Exhaustion.cpp
  Explorer.cpp
  Grammar.cpp
  Moves.cpp
  Requests.cpp
  Shorten.cpp
  Store.cpp)
