// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The options that the plugin and gbt-instrument share.

#ifndef GBT_INSTRUMENT_OPTIONS_H
#define GBT_INSTRUMENT_OPTIONS_H

#include "gbt/Frontend/Parse.h"
#include "gbt/Runtime/Prelude.h"

namespace gbt {

struct InstrumentOptions {
  CountMode Mode = CountMode::Count;
  RuntimeKind Runtime = RuntimeKind::Hosted;
  /// Regular expressions, searched for in absolute paths.
  std::vector<std::string> Filters, Excludes;
  std::string Config;
  /// Paths, or ends of paths, of the headers whose macros are the features.
  std::vector<std::string> ConfigHeaders;
  /// The most vectors that one decision's table may hold. The default depends
  /// on the runtime.
  std::optional<uint32_t> MaxVectors;
  /// Probes that are sums of others are placed too.
  bool PlacesAll = false;
  /// The compiler will optimise, and can count paths in place of probes. Users
  /// have no such option.
  bool CanCountPaths = false;
};

/// Applies \p Argument, of the form NAME=VALUE.
Error parseOption(StringRef Argument, InstrumentOptions &Options);

/// Whether \p Name is that of an option.
bool isOptionName(StringRef Name);

/// Lists the options for --help, each name after \p Prefix.
void printOptionHelp(raw_ostream &OS, StringRef Prefix);

FileFilter makeFileFilter(const InstrumentOptions &Options);

} // namespace gbt

#endif // GBT_INSTRUMENT_OPTIONS_H
