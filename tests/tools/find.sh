#!/bin/sh
# find.sh PROGRAM PACKAGE...: prints the program's path, after installing the conda-forge packages if need be.
set -eu
program=$1 prefix=$PWD/build/tools/$1
shift

command -v "$program" && exit
if [ ! -x "$prefix/bin/$program" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "$program is missing: put it on PATH, or install micromamba so that $* can be fetched from conda-forge" >&2
        exit 1
    fi
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
fi
echo "$prefix/bin/$program"
