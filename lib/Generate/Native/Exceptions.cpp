// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The one file of gbt that is compiled with exceptions.

#include "Monitor.h"
#include "llvm/Demangle/Demangle.h"
#include <cxxabi.h>
#include <typeinfo>

namespace gbt {

/// As a test can spell it, or else empty.
static std::string nameOfThrown() {
  const std::type_info *Thrown = abi::__cxa_current_exception_type();
  if (!Thrown)
    return "";
  std::string Name =
      llvm::demangle("_ZTS" + StringRef(Thrown->name()).ltrim('*').str());
  for (StringRef Noise : {"typeinfo name for ", "(anonymous namespace)::",
                          "__cxx11::", "[abi:cxx11]"})
    for (size_t At = 0; (At = Name.find(Noise)) != std::string::npos;)
      Name.erase(At, Noise.size());
  if (StringRef(Name).contains("__") || Name.find_first_of("($'{") != Name.npos)
    return "";
  return Name;
}

bool callCatching(void (*Thunk)(void *, void *), void *Arguments, void *Result,
                  std::string &Thrown) {
  try {
    Thunk(Arguments, Result);
    return true;
  } catch (...) {
    Thrown = nameOfThrown();
    return false;
  }
}

void forgetExceptions() {
  // The Itanium C++ ABI, 2.2.2: the stack of those caught, and a count.
  struct Globals {
    void *Caught;
    unsigned Uncaught;
  };
  *reinterpret_cast<Globals *>(abi::__cxa_get_globals()) = {};
}

} // namespace gbt
