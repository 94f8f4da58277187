// Where a program records, and what it does when it cannot.

// RUN: cp %s a.c && %clang -fplugin=%plugin a.c && mkdir elsewhere

// By default in its starting folder, wherever it goes later.
// RUN: %exits 5 ./a.out && GBT_DIR= %exits 5 ./a.out
// RUN: %calls main=2 -- gbt-data

// RUN: GBT_DIR='new/päth with/parents/' %exits 5 ./a.out
// RUN: %calls main=1 -- new

// DEFINE: %{warns} = FileCheck %s --match-full-lines --implicit-check-not={{.}}
// RUN: GBT_DIR=a.c/data %exits 5 ./a.out 2>&1 | %{warns} -DCAUSE='not a folder'
// RUN: GBT_DIR=/proc/gbt %exits 5 ./a.out 2>&1 | %{warns} -DCAUSE='no such folder'
// RUN: GBT_DIR=$(printf %%09000d 0) %exits 5 ./a.out 2>&1 | %{warns} -DCAUSE='errno 0x24'
// RUN: GBT_DIR=small %exits 5 prlimit --fsize=1024 ./a.out 2>&1 | %{warns} -DCAUSE='file size limit exceeded'
// CHECK: gbt: warning: cannot record coverage in '{{.*}}': [[CAUSE]]; set GBT_DIR {{.*}}

#include <unistd.h>

int main(void) { return chdir("elsewhere") + 5; }
