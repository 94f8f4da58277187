gbt_add_library(Report
  SOURCES
    Annotated.cpp
    DecisionTable.cpp
    JSON.cpp
    Lcov.cpp
    ModelDOT.cpp
    ModelJSON.cpp
    ModelListing.cpp
    ModelPNML.cpp
    ModelRPR.cpp
    Report.cpp
    Terminal.cpp
    Text.cpp
    Verdict.cpp
    Wording.cpp
  USES gbtCoverage pugixml::pugixml)
