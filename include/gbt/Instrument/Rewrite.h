// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The source back end: applies a plan to text, for any compiler to build.
//
// The result is one file, and as much like the original as probes allow. System
// headers stay #included and #if lines stay, because no compiler can read what
// another one has preprocessed. User headers are inlined, since they take
// probes, and a macro call is expanded only if a probe goes inside it.

#ifndef GBT_INSTRUMENT_REWRITE_H
#define GBT_INSTRUMENT_REWRITE_H

#include "gbt/Frontend/RealCompiler.h"
#include "gbt/Instrument/Options.h"

namespace gbt {

/// Probes fit only the #if arms that gbt saw taken. A *guard* makes it an error
/// for a compiler to take another.
enum class Guarding : uint8_t {
  /// Guard the groups that bear on a probe, and let the others adapt.
  NearProbes,
  /// Guard them all, for any may decide what a function means.
  Everywhere,
};

/// The file that debuggers and assemblers take the prelude to be in.
inline constexpr llvm::StringLiteral PreludeName = "<gbt>";

struct RewriteOptions {
  InstrumentOptions Instrument;
  Guarding Guards = Guarding::Everywhere;
  /// As in ParseOptions.
  const RealCompiler *Real = nullptr;
  raw_ostream *Diagnostics = nullptr;
};

struct RewrittenSource {
  /// It takes the flags of the original, apart from -include.
  std::string Text;
  /// The absolute paths of the user's files that went into it.
  std::vector<std::string> Inputs;
  /// It is a unit of a C++20 module.
  bool IsModule = false;
};

Expected<RewrittenSource> rewriteSource(const CompileCommand &Compile,
                                        const RewriteOptions &Options);

/// \p Text as a string literal of C.
std::string quote(StringRef Text);

} // namespace gbt

#endif // GBT_INSTRUMENT_REWRITE_H
