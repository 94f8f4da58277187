// Formats numbers and strings, so many thousand times.
#include "fmt/format.h"
#include <cstdlib>

int main(int, char **Arguments) {
  size_t Total = 0;
  for (int Number = 20000 * std::atoi(Arguments[1]); Number > 0; --Number)
    Total += fmt::format("{:>8} {:#x} {:.3f} {} {:<6}|", Number, Number * 31,
                         Number / 7.0, Number * 1e-3, "text")
                 .size();
  fmt::print("{}\n", Total);
}
