target_sources(gbtGenerate PRIVATE)
