#!/bin/sh
# Gradescope runs this once, to make its image. Grading the stubs shows that everything works.
set -eu
cd "$(dirname "$0")"
export XDG_CACHE_HOME="$PWD/cache"
# Ubuntu 22.04's usual g++ 11 moves some estimates by a quarter. The targets were set with g++ 12.
export CXX=g++-12
export CMAKE_BUILD_PARALLEL_LEVEL=2 # the container sees more cores than it has memory for
xargs -a options.txt sh course/lab autograde course/labs --set-up -o stubs.json
