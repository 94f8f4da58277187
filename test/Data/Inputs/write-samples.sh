#!/bin/bash
# write-samples.sh BUILD FOLDER
# Writes a sample of each stored format beside FOLDER/sample.c. The samples of a
# released version are never written again.
set -euo pipefail
build=$(realpath "$1")
cd "$2"
PATH=$build/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

cat >"$scratch/main.c" <<'END'
#include <gbt/runtime.h>
#include <stdio.h>
int sample(int);
static void put(char byte) { putchar(byte); }
int main(void) { sample(0), sample(4), gbt_dump(put); }
END

rm -rf data
for runtime in hosted bare; do
  gbt-instrument --runtime=$runtime gcc "-ffile-prefix-map=$PWD/=" -Os -fno-ident \
    -c sample.c -o $runtime.elf
  gcc "-I$build/include" "$scratch/main.c" $runtime.elf -o "$scratch/$runtime"
done
GBT_DIR=data GBT_TEST=sample "$scratch/hosted"
rm data/.gbt-lock
gbt merge data -o session.gbt
"$scratch/bare" >serial.log
