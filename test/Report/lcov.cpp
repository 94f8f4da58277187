// The lcov tracefile has the branches of the source and no others, and names
// that tell overloads apart.
//
// REQUIRES: genhtml
// RUN: %clangxx -fplugin=%plugin %s -o program && ./program
// RUN: %gbt report --root %S --format lcov -o coverage.info
// RUN: FileCheck %s --match-full-lines < coverage.info
// RUN: genhtml --branch-coverage coverage.info -o html > summary 2> messages
// RUN: count 0 < messages
// RUN: FileCheck %s --check-prefix=GENHTML < summary

// CHECK:      TN:
// CHECK-NEXT: SF:/{{.*}}/lcov.cpp
// CHECK-NEXT: FN:[[#FIRST:@LINE+1]],pick@[[#@LINE+1]]
int pick(int n) {
  switch (n) {
  case 1:
    return 10;
  }
  do {
  } while (0);
  return 0;
}

// CHECK-NEXT: FN:[[#SECOND:@LINE+1]],pick@[[#@LINE+1]]
int pick(bool b) {
  if (b)
    return 1;
  return 0;
}

// CHECK-NEXT: FN:[[#MAIN:@LINE+1]],main
int main() { return pick(1) - pick(1); }

// CHECK-NEXT: FNDA:2,pick@[[#FIRST]]
// CHECK-NEXT: FNDA:0,pick@[[#SECOND]]
// CHECK-NEXT: FNDA:1,main
// CHECK-NEXT: FNF:3
// CHECK-NEXT: FNH:2
// CHECK-NEXT: BRDA:[[#FIRST+1]],0,0,2
// CHECK-NEXT: BRDA:[[#FIRST+1]],0,1,0
// CHECK-NEXT: BRDA:[[#FIRST+5]],0,0,-
// CHECK-NEXT: BRDA:[[#SECOND+1]],0,0,-
// CHECK-NEXT: BRDA:[[#SECOND+1]],0,1,-
// CHECK-NEXT: BRF:5
// CHECK-NEXT: BRH:1
// CHECK-NEXT: DA:[[#FIRST+1]],2
// CHECK-NEXT: DA:[[#FIRST+3]],2
// CHECK-NEXT: DA:[[#FIRST+5]],0
// CHECK-NEXT: DA:[[#FIRST+7]],0
// CHECK-NEXT: DA:[[#SECOND+1]],0
// CHECK-NEXT: DA:[[#SECOND+2]],0
// CHECK-NEXT: DA:[[#SECOND+3]],0
// CHECK-NEXT: DA:[[#MAIN]],1
// CHECK-NEXT: LF:8
// CHECK-NEXT: LH:3
// CHECK-NEXT: end_of_record

// GENHTML: (3 of 8 lines)
// GENHTML: (2 of 3 functions)
// GENHTML: (1 of 5 branches)
