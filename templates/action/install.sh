#!/bin/bash
# Outputs `binary`: the jmhwhy that the workflow names, or one built from the action's own source.
set -euo pipefail

if [ -n "$INPUT_BINARY" ]; then
    if ! binary=$(command -v "$INPUT_BINARY"); then
        echo "::error::The input 'binary' names no program on this runner. Leave it out to have jmhwhy built."
        exit 2
    fi
else
    cd "$GITHUB_ACTION_PATH"
    tests/setup.sh build make
    make -s -j"$(nproc)" CFLAGS=-O1
    binary=$PWD/build/jmhwhy
fi

"$binary" --version
echo "binary=$binary" >>"$GITHUB_OUTPUT"
