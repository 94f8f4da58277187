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
  static constexpr Metric Exported[] = {Metric::Function, Metric::Line,
                                        Metric::Branch};
  static constexpr ReportFormat Formats[] = {
      {.Name = "text", .Write = writeText, .StatesCaveats = true},
      {.Name = "json", .Write = writeJSON, .StatesCaveats = true},
      {.Name = "html", .WriteFolder = writeHTML, .StatesCaveats = true},
      {.Name = "audit", .Write = writeAudit, .StatesCaveats = true},
      {.Name = "lcov", .Write = writeLcov, .OnlyMetrics = Exported},
      {.Name = "lcov2", .Write = writeLcov2},
      {.Name = "cobertura", .Write = writeCobertura, .OnlyMetrics = Exported},
      {.Name = "sonarqube", .Write = writeSonarQube, .OnlyMetrics = Exported},
      {.Name = "markdown", .Write = writeMarkdown, .StatesCaveats = true},
  };
  return Formats;
}

} // namespace gbt
