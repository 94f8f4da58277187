// Features change a class's members, and what its methods throw.
//
// RUN: %generate %s -o tests --features STRICT,HISTORY | grep ' 0 unknown'
// RUN: %gbt replay tests --random 2

#include <stdexcept>

class Account {
public:
  explicit Account(unsigned char Balance) : Balance(Balance) {}

  bool withdraw(unsigned char Amount) {
    if (Amount > Balance) {
#ifdef STRICT
      throw std::range_error("overdrawn");
#else
      return false;
#endif
    }
    Balance -= Amount;
#ifdef HISTORY
    Last = Amount;
#endif
    return true;
  }
#ifdef HISTORY
  bool wasLarge() const { return Last > 100 ? true : false; }
#endif

private:
  int Balance;
#ifdef HISTORY
  int Last = 0;
#endif
};
