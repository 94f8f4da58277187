// gbt reset forgets the runs, and deletes nothing else.

// RUN: cp %s a.c && %clang -fplugin=%plugin a.c
// RUN: ./a.out && GBT_DIR=one/data ./a.out && GBT_DIR=two ./a.out
// RUN: %gbt merge two -o two/saved.gbt && echo mine > two/notes

// RUN: %gbt reset one && %calls main=1 -- one gbt-data
// RUN: %gbt reset && test "$(echo two/*)" = 'two/notes two/saved.gbt'
// RUN: %exits 2 %gbt report
// RUN: %gbt reset && ./a.out && %calls main=1

// RUN: %exits 2 %gbt reset two/saved.gbt && test -e two/saved.gbt
// RUN: %exits 2 %gbt reset nowhere

int main(void) {}
