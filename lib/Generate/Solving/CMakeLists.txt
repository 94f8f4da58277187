target_sources(gbtGenerate PRIVATE Inputs.cpp Refute.cpp Solve.cpp)
