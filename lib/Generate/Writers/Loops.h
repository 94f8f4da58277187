// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Writes the steps of a long sequence as loops, and as tables:
//
//   for (i = 0; i < 14; i++) {           for (row = 0; row < 35; row++) {
//     CHECK_INT(step(&c, ASK), 0);         for (i = 0; i < rows[row].times;
//     i++) CHECK_INT(step(&c, TELL), -3);         CHECK_INT(step(&s,
//     rows[row].on), ...
//   }                                    }

#ifndef GBT_LIB_GENERATE_WRITERS_LOOPS_H
#define GBT_LIB_GENERATE_WRITERS_LOOPS_H

#include "Variables.h"

namespace gbt::writers {

/// What one step has come to.
struct Paragraph {
  struct Cell {
    /// What to call its column, and the type of that.
    std::string Name;
    const Type *Of = nullptr;
    std::string Literal;
  };

  std::vector<Line> Lines;
  /// The same with placeholder(I) for each cell; empty if it is no row of a
  /// table.
  std::vector<Line> Pattern;
  std::vector<Cell> Cells;
};

std::string placeholder(size_t Cell);

/// Adds \p Steps to \p Out.
void fold(ArrayRef<Paragraph> Steps, Variables &Named, Script &Out);

} // namespace gbt::writers

#endif // GBT_LIB_GENERATE_WRITERS_LOOPS_H
