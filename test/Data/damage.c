// A damaged file is named with its cause, the others are kept, and the gate
// does not pass.

// RUN: cp %s a.c && %clang -fplugin=%plugin a.c
// RUN: GBT_DIR=good ./a.out && GBT_DIR=whole GBT_TEST=name ./a.out && rm a.out
// RUN: mv whole .whole && tar cf whole.tar -C .whole . && rm -r .whole
// RUN: restore() { rm -rf bad && mkdir bad && tar xf whole.tar -C bad; }
// RUN: put() { printf "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }
// RUN: expect() { %gbt report --format lcov > out 2>&1; grep "$1" out && grep -x FNDA:$2,main out && not %gbt check --min function=1 && restore; }
// RUN: restore && counts=$(echo bad/*.gbtcounts) models=$(echo bad/*.gbtmodels)
// RUN: %calls main=2 && %gbt check --min function=1

// RUN: truncate -s -1 $counts && expect "$counts.*counts file is truncated" 1
// RUN: truncate -s 0 $counts && expect "$counts.*counts file is truncated" 1
// RUN: echo text > $counts && expect "$counts.*not a gbt counts file" 1
// RUN: echo more >> $counts && expect "$counts.*other data follows" 1
// RUN: put $counts 8 '\3' && expect "$counts.*version 3, from a newer gbt" 1
// RUN: put $counts 16 other && expect "$counts.*models file.*is missing" 1
// RUN: put $counts 8000 stray && expect "$counts.*impossible counts" 1
// RUN: put $counts 4111 '\377' && expect "$counts.*impossible counts" 1
// RUN: put $counts 8192 N && expect "$counts.*wrong checksum" 1

// Here the same module's other folder makes up for the loss.
// RUN: truncate -s 80 $models && expect "$models.*models file is truncated" 2
// RUN: put $models 56 other && expect "$models.*wrong checksum" 2
// RUN: put $models 8 '\2' && expect "$models.*version 2, from a newer gbt" 2

// RUN: echo text > bad/notes && expect "bad/notes.*not a gbt data file" 2

// A later run neither uses nor hides a damaged file.
// RUN: truncate -s 5000 $counts && %clang -fplugin=%plugin a.c
// RUN: GBT_DIR=bad GBT_TEST=name ./a.out && expect "$counts.*truncated" 2

// RUN: put a.out $(grep -abo gbt-unit a.out | cut -d: -f1) gbt-none
// RUN: expect "a.out.*not a gbt model" 2

int main(void) {}
