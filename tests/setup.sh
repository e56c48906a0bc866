#!/bin/sh
# Installs whichever Debian packages of the named groups are missing: build, java, test, lint.
set -eu

packages() {
    case $1 in
    build)
        echo gcc libc6-dev pkg-config git libglib2.0-dev libjansson-dev libcurl4-openssl-dev libssh-dev \
            libgit2-dev libzstd-dev libarchive-dev libyaml-dev libmd4c-dev zlib1g-dev libprotobuf-c-dev \
            protobuf-c-compiler scdoc
        ;;
    java)
        command -v javac >/dev/null || echo default-jdk-headless
        command -v mvn >/dev/null || echo maven
        echo python3 zstd curl zip
        ;;
    test)
        echo python3-pytest python3-pytest-xdist python3-yaml python3-jsonschema python3-botocore openssh-server \
            openssh-client hcloud-cli gh dpkg-dev procps libfaketime git-lfs wrk
        ;;
    lint) echo clang-format clang-tidy shellcheck python3-venv ;;
    *) echo "$1" ;; # any other word is a package's own name
    esac
}

missing=
for package in $(for group; do packages "$group"; done); do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done

if [ -n "$missing" ]; then
    echo "installing:$missing" >&2
    [ "$(id -u)" = 0 ] && sudo= || sudo=sudo
    $sudo apt-get update -qq
    # shellcheck disable=SC2086 # one word a package
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
fi

case " $* " in
*" lint "*)
    if [ ! -x build/venv/bin/ruff ]; then
        /usr/bin/python3 -m venv build/venv
        build/venv/bin/pip install -q ruff==0.14.0
    fi
    ;;
esac
