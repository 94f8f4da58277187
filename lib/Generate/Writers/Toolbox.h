// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What one test file has to hand besides the code under test: its dialect, the
// standard library, and the helpers of helpers.c and helpers.cpp. A name is got
// by asking for it, so the file holds only what it uses, under names that the
// source leaves free.

#ifndef GBT_LIB_GENERATE_WRITERS_TOOLBOX_H
#define GBT_LIB_GENERATE_WRITERS_TOOLBOX_H

#include "gbt/Generate/Harness.h"
#include "llvm/ADT/StringSet.h"
#include <set>

namespace gbt::writers {

struct StandardHeader;

class Toolbox {
public:
  /// \p Traits choose among helpers of the same name.
  Toolbox(const Harness &Includes, const Interface &Api,
          std::vector<StringRef> Traits);

  const bool IsCXX;
  /// C99, C++11, or later.
  const bool IsModern;

  /// How the file spells this helper or name of the library.
  std::string use(StringRef Name);
  /// \p Code with use() applied to all such names in it.
  std::string useAll(StringRef Code);
  bool isUsed(StringRef Helper) const;
  /// Whether this name of the library means in the file what the standard says.
  bool offers(StringRef Name) const;
  void include(StringRef Header) { Headers.insert(Header.str()); }

  /// Whether the source has this macro or name at file scope.
  bool isTaken(StringRef Name) const { return Taken.contains(Name); }
  /// \p Name, with a number if the source has it.
  std::string untaken(StringRef Name) const;
  /// Whether a test may declare it.
  bool isFree(StringRef Name) const;
  /// A name like \p Wish for the file scope, which is then no longer free.
  std::string reserve(StringRef Wish);

  std::string null();
  /// \p How is the keyword that C++ wants.
  std::string cast(StringRef Type, StringRef Expression,
                   StringRef How = "static_cast") const;

  /// The directives for the headers that are used so far, and that the source
  /// lacks.
  std::string includes() const;
  /// \p Directive, which includes the standard headers \p Brought, with those
  /// of their names hidden that the source has its own use for.
  std::string shielded(StringRef Directive, ArrayRef<StringRef> Brought) const;
  /// The helpers that are used so far: what must stand ahead of \p Tests, and
  /// the rest.
  std::pair<std::string, std::string> definitions(StringRef Tests) const;
  /// The prototype of a helper that is a function, for the caller to place.
  std::string prototype(StringRef Helper);

private:
  struct Helper {
    StringRef Code;
    /// As the file has it; empty if it is not used.
    std::string Text;
    bool IsUsed = false, IsDeclared = false;

    /// Empty unless it is a function.
    std::string prototype() const;
  };

  void readHelpers(StringRef Code, ArrayRef<StringRef> Traits);
  std::string adapt(StringRef Code);
  bool isIncluded(const StandardHeader &Header) const;

  const Harness &Includes;
  llvm::StringSet<> Taken, Reserved;
  llvm::StringMap<const StandardHeader *> Library;
  std::vector<Helper> Helpers;
  llvm::StringMap<size_t> HelperByName;
  std::set<std::string> Headers;
};

} // namespace gbt::writers

#endif // GBT_LIB_GENERATE_WRITERS_TOOLBOX_H
