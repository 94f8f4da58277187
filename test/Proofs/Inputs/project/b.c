#include "limits_of.h"

int clamp(int value) { return value % 10; }
