#!/bin/sh
# Build tools and JDKs that no package has. Each download is checked before anything opens it.
MAVEN_VERSION=3.9.11 MAVEN_SHA256=4b7195b6a4f5c81af4c0212677a32ee8143643401bc6e1e8412e6b06ea82beac
GRADLE_VERSION=8.14.3 GRADLE_SHA256=bd71102213493060956ec229d946beee57158dbd89d0e62b91bca0fa2c5f3531

retry() {
    for pause in 1 5 20; do
        "$@" && return 0
        sleep $pause
    done
    "$@"
}

# FILE SHA256: removes a file that has another checksum.
verify() {
    [ "$(sha256sum <"$1" | cut -c 1-64)" != "$2" ] || return 0
    echo "${1##*/} does not have the SHA-256 $2" >&2
    rm -f "$1"
    return 1
}

# URL SHA256 FILE
download() {
    curl -fsSL --connect-timeout 20 --speed-limit 1000 --speed-time 60 -o "$3" "$1" && verify "$3" "$2"
}

# ARCHIVE FOLDER: the archive's one folder becomes that one, whole or not at all.
unpack_tool() {
    rm -rf "$2.new" && mkdir -p "$2.new" || return
    case $1 in *.zip) unzip -q "$1" -d "$2.new" ;; *) tar -xzf "$1" -C "$2.new" ;; esac &&
        mv -T "$2.new"/* "$2" && rmdir "$2.new"
}

install_gradle() {
    archive=$RUN/scratch/gradle-$GRADLE_VERSION-bin.zip
    retry download "https://services.gradle.org/distributions/${archive##*/}" $GRADLE_SHA256 "$archive" ||
        die "Gradle $GRADLE_VERSION cannot be downloaded; commit a Gradle wrapper"
    unpack_tool "$archive" "$CACHE/tools/gradle"
}

# ADDRESS FILE: the address redirects to an archive, which has its checksum beside it.
download_release() {
    url=$(curl -fsS -m 60 -o /dev/null -w '%{redirect_url}' "$1") && sum=$(curl -fsSL -m 60 "$url.sha256.txt") &&
        download "$url" "${sum%% *}" "$2"
}

# RELEASE
install_temurin() {
    platform=linux/$(uname -m | sed s/x86_64/x64/) archive=$RUN/scratch/temurin.tar.gz
    retry download_release "https://api.adoptium.net/v3/binary/latest/$1/ga/$platform/jdk/hotspot/normal/eclipse" \
        "$archive" || die "JDK $1 is in no package of this image, and Temurin $1 cannot be downloaded"
    as_root sh "$0" unpack_tool "$archive" "/usr/lib/jvm/temurin-$1"
}

# FOLDER: through the host's own Maven, so that its mirrors apply.
install_maven() {
    [ -d "$1" ] || {
        archive=$(sh "$RUN/tools/artifact.sh" org.apache.maven apache-maven $MAVEN_VERSION '' bin tar.gz) &&
            verify "$archive" $MAVEN_SHA256 && unpack_tool "$archive" "$1"
    }
}

# Before 3.9, Maven's default compiler plugin knows no `release`, and many projects refuse it outright.
use_current_maven() {
    has mvn || return 0
    old=$(readlink -f "$(command -v mvn)") current=$CACHE/tools/maven-$MAVEN_VERSION
    old=${old%/bin/*}
    # The name of its jar tells the version, but for Debian's, which has to be asked.
    set -- "$old"/lib/maven-core-3.[0-8].*.jar
    if [ ! -e "$1" ]; then
        [ -e "$old/lib/maven-core-3.x.jar" ] || return 0
        case $(mvn -v) in *"Maven 3."[0-8].*) ;; *) return 0 ;; esac
    fi
    set -- flock "$CACHE/tools.lock" sh "$0" install_maven "$current"
    if "$@" || "$@"; then
        export PATH="$current/bin:$PATH"
        [ ! -f "$old/conf/settings.xml" ] || export MAVEN_ARGS="-gs $old/conf/settings.xml ${MAVEN_ARGS-}"
    else
        echo "Maven $MAVEN_VERSION cannot be fetched, so the host's own is used"
    fi
}

# WRAPPER COMMAND: two builds that start a wrapper at once race on its download, so each first starts it alone.
# A failure is left for the build to report.
start_wrapper() {
    case $2 in *"${1##*/}"*) ;; *) return 0 ;; esac
    [ ! -f "$1" ] || (cd "${1%/*}" && flock "$CACHE/tools.lock" sh "$0" retry sh "./${1##*/}" --version) </dev/null || :
}
