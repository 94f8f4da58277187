// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_COVERAGE_GENERATEDTESTS_H
#define GBT_COVERAGE_GENERATEDTESTS_H

#include "gbt/Coverage/Sources.h"

namespace gbt {

/// Sets TestInfo::IsGenerated for the tests that ran a function of a file that
/// `gbt generate` wrote. The file's own heading tells, since that reaches a
/// session file, which suite.json does not.
void markGeneratedTests(Session &S, const SourceOptions &Options,
                        const Lexer &Lex);

} // namespace gbt

#endif // GBT_COVERAGE_GENERATEDTESTS_H
