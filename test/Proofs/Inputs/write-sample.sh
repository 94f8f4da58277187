#!/bin/bash
# write-sample.sh BUILD FOLDER
# Writes a suite.json and a session file beside FOLDER/sample.c. The samples of
# a released version are never written again.
set -euo pipefail
PATH=$(realpath "$1")/bin:$PATH
folder=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

cp "$folder/sample.c" .
gbt generate sample.c -o tests
gbt-instrument gcc "-ffile-prefix-map=$PWD/=" sample.c
./a.out
gbt merge gbt-data -o "$folder/session.gbt"
cp tests/suite.json "$folder"
