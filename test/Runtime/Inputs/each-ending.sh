#!/bin/bash
# each-ending.sh COMMAND...: ends a build of endings.c in each of its ways.
set -eu
inputs=$(dirname "$0")/../../Inputs
ulimit -c 0 -s 1024

for ending in exit=3 _exit=4 quick_exit=5 exec=1 abort=134 segv=139 \
  overflow=139 term=143 kill=137; do
  rm -rf gbt-data
  "$inputs/exits" "${ending#*=}" "$@" "${ending%=*}"
  "$inputs/calls" before=1 end=1 after=0
done

# The process that was killed has left its file free for the next one.
"$@" return
"$inputs/calls" before=2 end=2 after=1
test "$(find gbt-data -name '*.gbtcounts' | wc -l)" = 1
