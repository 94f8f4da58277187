#include <gbt/runtime.h>

extern "C" int grade(int score);

int main() { return grade(10); }
