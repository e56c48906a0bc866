#!/bin/bash
# Outputs the `folder` of a built jmhwhy, and the `key` under which GitHub caches it: the same source on the same system.
set -euo pipefail

cd "$GITHUB_ACTION_PATH"
source_sum=$(find Makefile analysis cloud orchestrator remote templates -type f -print0 | LC_ALL=C sort -z |
    xargs -0 sha256sum | sha256sum)
system=$(sed -n 's/^\(ID\|VERSION_ID\)=//p' /etc/os-release | tr -d '"' | paste -s -d -)
{
    echo "folder=$RUNNER_TEMP/jmhwhy-program"
    echo "key=jmhwhy-$system-$(uname -m)-${source_sum:0:32}"
} >>"$GITHUB_OUTPUT"
