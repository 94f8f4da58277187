// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes results for people and for other tools. docs/reports.md shows each
// format. A writer uses colour if its stream has that enabled.

#ifndef GBT_REPORT_REPORT_H
#define GBT_REPORT_REPORT_H

#include "gbt/Coverage/FamilySuites.h"
#include "gbt/Coverage/Gate.h"
#include "gbt/Report/Provenance.h"
#include "gbt/Support/Outputs.h"

namespace gbt {

struct ReportOptions {
  /// The metrics that the user asked for; if none, each format has its own.
  std::vector<Metric> Metrics;
  /// In text, a row for each function.
  bool ListsFunctions = false;
  /// In JSON, every item, obligation and vector. In annotated source, also what
  /// follows from something else that is shown.
  bool IsDetailed = false;
  /// For the audit: the command that asks for it, and those of the build.
  std::string Invocation;
  CompileCommands Commands;
  /// In lcov, records for each test. In detailed JSON, the tests of each thing.
  bool IsByTest = false;
  /// In HTML, the verdicts on all products, beside the figures.
  FamilySuites Families;

  /// The metrics that are not opt-in, and those asked for.
  std::vector<Metric> defaultAndChosen() const;
};

struct ReportFormat {
  StringRef Name;
  /// A format is one file or a folder, and so has one of these two.
  void (*Write)(raw_ostream &OS, const Results &R,
                const ReportOptions &Options) = nullptr;
  void (*WriteFolder)(FileSink AddFile, const Results &R,
                      const ReportOptions &Options) = nullptr;
  /// If not, its caller must tell the user of Results::Caveats.
  bool StatesCaveats = false;
  /// If not empty, it reads no other metrics of the files.
  ArrayRef<Metric> OnlyMetrics;
};

/// The first is the default.
ArrayRef<ReportFormat> reportFormats();

void writeText(raw_ostream &OS, const Results &R, const ReportOptions &Options);
void writeJSON(raw_ostream &OS, const Results &R, const ReportOptions &Options);
/// A tracefile in the form of lcov 1.x.
void writeLcov(raw_ostream &OS, const Results &R, const ReportOptions &Options);
/// A tracefile for lcov 2.2 and later, with MC/DC.
void writeLcov2(raw_ostream &OS, const Results &R,
                const ReportOptions &Options);
void writeCobertura(raw_ostream &OS, const Results &R,
                    const ReportOptions &Options);
void writeSonarQube(raw_ostream &OS, const Results &R,
                    const ReportOptions &Options);
void writeMarkdown(raw_ostream &OS, const Results &R,
                   const ReportOptions &Options);

/// These two have docs/html.md to themselves.
void writeHTML(FileSink AddFile, const Results &R,
               const ReportOptions &Options);
void writeAudit(raw_ostream &OS, const Results &R,
                const ReportOptions &Options);

/// The source of \p File, with counts, gaps and the vectors of its decisions.
void writeAnnotated(raw_ostream &OS, const Results &R, const FileResult &File,
                    const ReportOptions &Options);

/// What keeps \p R from passing, as messages, and then a line for each check.
void writeVerdict(raw_ostream &OS, const Results &R, const GateVerdict &V);

} // namespace gbt

#endif // GBT_REPORT_REPORT_H
