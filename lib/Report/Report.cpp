// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gbt/Report/Report.h"

namespace gbt {

std::vector<Metric> ReportOptions::defaultAndChosen() const {
  std::vector<Metric> Result;
  for (const MetricInfo &M : allMetrics())
    if (!M.IsOptIn || llvm::is_contained(Metrics, M.Id))
      Result.push_back(M.Id);
  return Result;
}

ArrayRef<ReportFormat> reportFormats() {
  static constexpr ReportFormat Formats[] = {
      {.Name = "text", .Write = writeText, .StatesCaveats = true},
      {.Name = "json", .Write = writeJSON, .StatesCaveats = true},
      {.Name = "html", .WriteFolder = writeHTML, .StatesCaveats = true},
      {.Name = "audit", .Write = writeAudit, .StatesCaveats = true},
      {.Name = "lcov", .Write = writeLcov},
      {.Name = "lcov2", .Write = writeLcov2},
      {.Name = "cobertura", .Write = writeCobertura},
      {.Name = "sonarqube", .Write = writeSonarQube},
      {.Name = "markdown", .Write = writeMarkdown, .StatesCaveats = true},
  };
  return Formats;
}

} // namespace gbt
