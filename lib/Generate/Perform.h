// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Turns a test into stores and calls, for real memory or for symbolic.

#ifndef GBT_LIB_GENERATE_PERFORM_H
#define GBT_LIB_GENERATE_PERFORM_H

#include "gbt/Generate/Test.h"

namespace gbt {

/// Where a test is performed.
class Stage {
public:
  /// Null is 0. Adding an offset within an object gives an address in it.
  using Address = uint64_t;

  virtual ~Stage() = default;

  /// Zeroed memory. \p Block is 0 unless it is a block of the test's, which the
  /// code may release in any way.
  virtual Address allocate(uint64_t Size, uint64_t Alignment,
                           BlockId Block) = 0;
  /// Memory for a result, whose bytes have never been written.
  virtual Address reserve(uint64_t Size, uint64_t Alignment) = 0;
  virtual Address stream(const Value &Contents) = 0;
  virtual Address global(GlobalIndex G) = 0;
  virtual Address function(CallableIndex C) = 0;

  /// Stores \p V, a Scalar of the type \p T, in \p Width bits from the bit
  /// \p Shift at \p To. \p Width is 0 unless it is a bit-field.
  virtual void scalar(Address To, const Type &T, const Value &V, unsigned Shift,
                      unsigned Width) = 0;
  /// Stores the packed elements of \p V.
  virtual void packed(Address To, const Type &Element, const Value &V) = 0;
  /// Stores a pointer, or a size, that is no input.
  virtual void pointer(Address To, Address Target) = 0;
  virtual void size(Address To, uint64_t Size) = 0;
  virtual void clear(Address To, uint64_t Size) = 0;
  virtual void copy(Address To, Address From, uint64_t Size) = 0;
  /// The pointer at \p From, moved by \p Offset unless it is null.
  virtual Address follow(Address From, uint64_t Offset) = 0;
  /// The run does not count if \p Pointer is null. Returns whether it goes on.
  virtual bool require(Address Pointer) = 0;

  /// Returns whether the run goes on.
  virtual bool call(ThunkIndex Thunk, Address Arguments, Address Result) = 0;
  /// Whether a run that has stopped still destroys its objects, as it does
  /// after an exception.
  virtual bool resume() { return false; }

  /// Called once the arguments of a step are in place, and after it returns.
  virtual void beforeStep(size_t /*Step*/) {}
  virtual void afterStep(size_t /*Step*/, Address /*Result*/) {}
};

/// Sets the globals of \p T, makes its calls, and destroys its objects. Returns
/// whether the run got to the end.
bool perform(const Interface &Api, const Test &T, Stage &On);

/// In a test that goes on from an earlier one, that test's state.
inline Value earlierState() { return {Value::Kind::Result, NoIndex}; }

/// As perform, but earlierState() is the object of the type \p State at
/// \p Earlier, and no object is destroyed. Returns where \p Sought then points.
std::optional<Stage::Address> performPart(const Interface &Api, const Test &T,
                                          Stage &On, TypeIndex State,
                                          Stage::Address Earlier,
                                          const Value &Sought);

} // namespace gbt

#endif // GBT_LIB_GENERATE_PERFORM_H
