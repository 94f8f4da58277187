// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// A sparse array whose copies share what neither has changed, so that a state
// forks in constant time, and two states merge in that of their differences.

#ifndef GBT_LIB_SYMBOLIC_SHAREDARRAY_H
#define GBT_LIB_SYMBOLIC_SHAREDARRAY_H

#include "gbt/Support/LLVM.h"
#include <array>
#include <memory>

namespace gbt::sym {

template <typename T> class SharedArray {
public:
  static constexpr unsigned PageBits = 4, PageSize = 1 << PageBits;

  /// Null if nothing on its page was ever edited.
  const T *find(uint64_t Index) const {
    const void *At = covers(Index) ? Root.get() : nullptr;
    for (unsigned Level = Height; At && Level > 0; --Level)
      At = (*static_cast<const Branch *>(At))[digit(Index, Level)].get();
    return At ? &(*static_cast<const Page *>(At))[digit(Index, 0)] : nullptr;
  }

  T &edit(uint64_t Index) {
    while (!covers(Index))
      grow();
    Link *At = &Root;
    for (unsigned Level = Height; Level > 0; --Level)
      At = &own<Branch>(*At)[digit(Index, Level)];
    return own<Page>(*At)[digit(Index, 0)];
  }

  /// The first index of each page that the two do not share.
  static SmallVector<uint64_t> differences(SharedArray A, SharedArray B) {
    while (A.Height != B.Height)
      (A.Height < B.Height ? A : B).grow();
    SmallVector<uint64_t> Pages;
    compare(A.Root.get(), B.Root.get(), A.Height, 0, Pages);
    return Pages;
  }

  bool operator==(const SharedArray &) const = default;

private:
  using Link = std::shared_ptr<void>;
  using Branch = std::array<Link, PageSize>;
  using Page = std::array<T, PageSize>;

  static unsigned digit(uint64_t Index, unsigned Level) {
    return (Index >> (PageBits * Level)) % PageSize;
  }

  bool covers(uint64_t Index) const {
    return Index >> (PageBits * Height) < PageSize;
  }

  void grow() {
    if (Root)
      Root = std::make_shared<Branch>(Branch{std::move(Root)});
    ++Height;
  }

  template <typename Part> static Part &own(Link &To) {
    if (!To)
      To = std::make_shared<Part>();
    else if (To.use_count() > 1)
      To = std::make_shared<Part>(*static_cast<const Part *>(To.get()));
    return *static_cast<Part *>(To.get());
  }

  static void compare(const void *A, const void *B, unsigned Level,
                      uint64_t Prefix, SmallVector<uint64_t> &Pages) {
    if (A == B)
      return;
    if (Level == 0)
      return Pages.push_back(Prefix * PageSize);
    for (unsigned Digit = 0; Digit < PageSize; ++Digit) {
      auto Child = [&](const void *Of) {
        return Of ? (*static_cast<const Branch *>(Of))[Digit].get() : nullptr;
      };
      compare(Child(A), Child(B), Level - 1, Prefix * PageSize + Digit, Pages);
    }
  }

  Link Root;
  unsigned Height = 0;
};

} // namespace gbt::sym

#endif // GBT_LIB_SYMBOLIC_SHAREDARRAY_H
