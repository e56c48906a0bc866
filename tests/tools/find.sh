#!/bin/sh
# find.sh PROGRAM PACKAGE: prints the program's path, after installing the conda-forge package if need be.
set -eu
prefix=$PWD/build/tools/$1

command -v "$1" && exit
if [ ! -x "$prefix/bin/$1" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "$1 is missing: put it on PATH, or install micromamba so that $2 can be fetched from conda-forge" >&2
        exit 1
    fi
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$2" >&2
fi
echo "$prefix/bin/$1"
