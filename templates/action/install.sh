#!/bin/bash
# Outputs `binary`: the jmhwhy that the workflow names, the one in FOLDER from the cache, or one built from the action's
# own source. In that last case it also outputs `built`.
set -euo pipefail

# The packages of the shared libraries that a program names.
packages_of() {
    objdump -p "$1" | awk '$1 == "NEEDED" { print "*/" $2 }' | xargs dpkg-query -S | cut -d : -f 1 | sort -u
}

if [ -n "$INPUT_BINARY" ]; then
    if ! binary=$(command -v "$INPUT_BINARY"); then
        echo "::error::The input 'binary' names no program on this runner. Leave it out to have jmhwhy built."
        exit 2
    fi
else
    cd "$GITHUB_ACTION_PATH"
    binary=$FOLDER/jmhwhy
    if ! { [ -f "$FOLDER/packages" ] && xargs tests/setup.sh <"$FOLDER/packages" && "$binary" --version >/dev/null; }; then
        tests/setup.sh build make
        make -s -j"$(nproc)"
        install -D -s build/jmhwhy "$binary"
        packages_of "$binary" >"$FOLDER/packages"
        echo built=true >>"$GITHUB_OUTPUT"
    fi
fi

"$binary" --version
echo "binary=$binary" >>"$GITHUB_OUTPUT"
