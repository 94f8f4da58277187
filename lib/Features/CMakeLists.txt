gbt_add_library(Features
  SOURCES
    Analysis.cpp
    Check.cpp
    CodeBase.cpp
    ConfigHeader.cpp
    DIMACS.cpp
    Diagram.cpp
    Encoder.cpp
    FeatureIDE.cpp
    FeatureModel.cpp
    Formula.cpp
    Interactions.cpp
    Kconfig.cpp
    MacroSettings.cpp
    Mapping.cpp
    Mentions.cpp
    Options.cpp
    ProductLine.cpp
    ProductSettings.cpp
    ProductSpace.cpp
    ProductWording.cpp
    Projection.cpp
    Propagator.cpp
    Readers.cpp
    Sample.cpp
    SampleFormats.cpp
    Solver.cpp
    UVL.cpp
    UVLLexer.cpp
    UVLParser.cpp
  USES gbtConditions gbt::BuDDy gbt::CaDiCaL pugixml::pugixml)

gbt_embed(gbtFeatures kconfig.py)
