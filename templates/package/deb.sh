#!/bin/sh
# deb.sh VERSION ROOT: turns the files installed under ROOT into a Debian package beside it.
set -eu
version=$1 root=$2
architecture=$(dpkg --print-architecture)

strip --strip-unneeded "$root/usr/bin/jmhwhy"
gzip -9n "$root/usr/share/man/man1/jmhwhy.1"
mv "$root/usr/share/doc/jmhwhy/LICENSE" "$root/usr/share/doc/jmhwhy/copyright"

# dpkg-shlibdeps only works inside a source package, so it is given an empty one.
source=$(mktemp -d)
trap 'rm -rf "$source"' EXIT
mkdir "$source/debian"
echo 'Source: jmhwhy' >"$source/debian/control"
binary=$(realpath "$root/usr/bin/jmhwhy")
libraries=$(cd "$source" && dpkg-shlibdeps -O "$binary")

size=$(du -sk --apparent-size "$root" | cut -f1)
install -d "$root/DEBIAN"
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum) >"$root/DEBIAN/md5sums"
# What is recommended is needed only to measure on this machine.
cat >"$root/DEBIAN/control" <<END
Package: jmhwhy
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The jmhwhy authors} <${DEBEMAIL:-root@localhost}>
Installed-Size: $size
Depends: ${libraries#shlibs:Depends=}, ca-certificates
Recommends: git, curl, zstd, default-jdk-headless | java-sdk-headless, maven
Suggests: bash-completion, gh
Section: devel
Priority: optional
Description: explain the JMH regressions of a pull request
 jmhwhy measures flagged JMH benchmarks again on this machine, over SSH or on
 a rented server, profiles those that are really slower, finds the edit that
 caused it, proves that by experiment, and posts one report.
END
dpkg-deb --root-owner-group --build "$root" "$(dirname "$root")/jmhwhy_${version}_$architecture.deb"
