// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Joins pugixml to our streams and to users' text.

#ifndef GBT_LIB_REPORT_XML_H
#define GBT_LIB_REPORT_XML_H

#include "gbt/Support/LLVM.h"
#include <pugixml.hpp>

namespace gbt {

/// Adds an attribute, without the characters of \p Text that XML forbids.
void addText(pugi::xml_node Element, const char *Attribute, StringRef Text);

/// \p Text without the characters that XML forbids.
std::string xmlText(StringRef Text);

void writeXML(raw_ostream &OS, const pugi::xml_document &Document);

} // namespace gbt

#endif // GBT_LIB_REPORT_XML_H
