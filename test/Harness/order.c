// No proof relies on the order in which Clang evaluates operands.
//
// RUN: %gbt generate -j 1 --time 4 %s -o calls --function is_falling | grep ' 0 infeasible'
// RUN: %suite calls --checks gcc-O0,clang-O0
//
// Where the order could show only through undefined behaviour, it is no matter.
//
// RUN: %generate %s -o steps --function copy | grep ' 0 unknown'

static int last;
static int next(void) { return last = (last + 1) & 1; }

int is_falling(void) {
  last = 0;
  return next() - next() < 0 ? 1 : 0;
}

static void skip(unsigned char **at) { ++*at; }

int copy(const unsigned char from[static 1]) {
  unsigned char room[2], *to = room;
  skip(&to);
  *to++ = *from++;
  return room[1] + 1 > 256 ? 1 : 0;
}
