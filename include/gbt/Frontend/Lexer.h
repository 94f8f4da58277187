// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef GBT_FRONTEND_LEXER_H
#define GBT_FRONTEND_LEXER_H

#include "gbt/Model/Source.h"

namespace gbt {

/// Splits \p Text into tokens and directives. Any bytes will do, and the result
/// does not depend on the language or flags that the file is compiled with.
LexedFile lexFile(std::string Text);

} // namespace gbt

#endif // GBT_FRONTEND_LEXER_H
