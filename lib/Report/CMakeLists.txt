gbt_add_library(Report
  SOURCES
    Annotated.cpp
    AutomatonDOT.cpp
    Cobertura.cpp
    DecisionTable.cpp
    Export.cpp
    FeatureListing.cpp
    HTML/Audit.cpp
    HTML/Data.cpp
    HTML/FamilyData.cpp
    HTML/HTML.cpp
    Hints.cpp
    JSON.cpp
    Lcov.cpp
    Markdown.cpp
    ModelDOT.cpp
    ModelJSON.cpp
    ModelListing.cpp
    ModelPNML.cpp
    ModelRPR.cpp
    Proofs.cpp
    Provenance.cpp
    Report.cpp
    SonarQube.cpp
    StagedJSON.cpp
    StagedText.cpp
    Terminal.cpp
    TestLists.cpp
    TestWording.cpp
    Text.cpp
    Variants.cpp
    Verdict.cpp
    Waivers.cpp
    Wording.cpp
    XML.cpp
  USES gbtCoverage pugixml::pugixml)

gbt_embed(gbtReport
  HTML/audit.html HTML/hints.html HTML/index.html HTML/report.css
  HTML/Common.js HTML/Family.js HTML/File.js HTML/FileView.js HTML/Inspector.js
  HTML/Listing.js HTML/Main.js HTML/Tests.js HTML/Tree.js)
