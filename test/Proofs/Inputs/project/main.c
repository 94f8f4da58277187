#include "limits_of.h"

int main(int argc, char **argv) {
  (void)argv;
  return judge(7) + rate(3) + halve(argc > 1 ? -1 : 0);
}
