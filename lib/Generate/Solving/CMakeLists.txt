target_sources(gbtGenerate PRIVATE Defaults.cpp Inputs.cpp Refute.cpp Solve.cpp)
