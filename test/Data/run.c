// gbt run gathers the data in one folder, and otherwise stays out of the way.

// RUN: cp %s a.c && %clang -fplugin=%plugin a.c && mkdir sub
// RUN: %gbt run --test 'a/b, "c"' -- sh -c 'cd sub && ../a.out'
// RUN: %calls main=1 -- gbt-data --test 'a/b, "c"'
// RUN: GBT_DIR=other GBT_TEST=outer %gbt run -- sh -c 'cd sub && ../a.out'
// RUN: %calls main=1 -- other --test outer

// RUN: %exits 42 %gbt run -- sh -c 'exit 42'
// RUN: %exits 143 %gbt run -- sh -c 'kill $$'
// RUN: (trap '' HUP; %gbt run -- sh -c 'kill -HUP $$')
// RUN: test "$(echo in | %gbt run -- cat)" = in
// RUN: test "$(%gbt run -- echo @a.c --help -- '')" = '@a.c --help -- '

// RUN: %exits 127 %gbt run -- ./missing 2>&1 | grep "cannot run './missing'"
// RUN: %exits 126 %gbt run -- ./a.c
// RUN: %exits 2 %gbt run 2>&1 | grep 'no command'

// The dashes are optional, and the commands that read data follow GBT_DIR.
// RUN: test "$(%gbt run --test a echo --test -- b)" = '--test -- b'
// RUN: export GBT_DIR=$PWD/other && cd sub
// RUN: %calls main=1 -- --root ..
// RUN: %gbt reset && %gbt run ../a.out && %calls main=1 -- --root ..

int main(void) {}
