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
      {"text", writeText, /*StatesCaveats=*/true},
      {"json", writeJSON, /*StatesCaveats=*/true},
      {"lcov", writeLcov, /*StatesCaveats=*/false},
  };
  return Formats;
}

} // namespace gbt
