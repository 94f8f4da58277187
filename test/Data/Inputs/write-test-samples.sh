#!/bin/bash
# write-test-samples.sh BUILD FOLDER
# Writes a sample of each stored format that has inner tests, from the objects of
# version-1. The samples of a released version are never written again.
set -euo pipefail
build=$(realpath "$1")
first=$(realpath "$(dirname "$0")/version-1")
cd "$2"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

cat >"$scratch/main.c" <<'END'
#include <gbt/runtime.h>
#include <stdio.h>
int sample(int);
static void put(char byte) { putchar(byte); }
int main(void) {
  gbt_set_output(put);
  gbt_test_begin("zero"), sample(0), gbt_test_end(GBT_PASSED);
  gbt_test_begin("four"), sample(4), gbt_dump(put);
}
END

rm -rf data
for runtime in hosted bare; do
  gcc "-I$build/include" "$scratch/main.c" "$first/$runtime.elf" -o "$scratch/$runtime"
done
GBT_DIR=data "$build/bin/gbt" run --test sample "$scratch/hosted"
rm data/.gbt-lock
cp "$first/sample.c" "$scratch"
"$build/bin/gbt" merge data --root "$scratch" -o session.gbt
"$scratch/bare" >serial.log
