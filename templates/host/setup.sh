#!/bin/sh
# Finding the host's tools, and installing them on a rented server.

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi
}

# Prints the home and the description of the first JDK of release $1; with 0, of the default one.
find_jdk() {
    for java in "${JAVA_HOME:-/nonexistent}/bin/java" "$(command -v java)" /usr/lib/jvm/*/bin/java \
        /opt/java/*/bin/java "$HOME"/.sdkman/candidates/java/*/bin/java "$HOME"/.jdks/*/bin/java; do
        [ -x "$java" ] || continue
        about=$("$java" -XshowSettings:properties -version 2>&1) || continue
        case $1:$about in
        0:* | "$1":*" version \"$1"[.\"+-]* | "$1":*" version \"1.$1."*) ;;
        *) continue ;;
        esac
        home=$(printf '%s\n' "$about" | sed -n 's/^ *java\.home = //p')
        [ -n "$home" ] || home=$(readlink -f "$java")
        home=${home%/bin/java}
        [ ! -x "${home%/jre}/bin/java" ] || home=${home%/jre}
        printf 'java_home=%s\n' "$home"
        printf '%s\n' "$about" | sed -n 's/^\(.* VM.*(build .*\)/vm=\1/p; s/^Picked up [A-Z_]*: /picked_up=/p'
        return 0
    done
    return 1
}

missing_packages() {
    for tool in git zstd curl unzip; do
        has $tool || echo $tool
    done
    has sysctl || echo procps
    has mvn || echo maven
    [ -d /etc/ssl/certs ] || echo ca-certificates
    if [ "$1" = 0 ]; then
        has javac || echo default-jdk-headless
    else
        find_jdk "$1" >/dev/null || echo "openjdk-$1-jdk-headless"
    fi
}

# The first boot's upgrades hold apt's locks, and `update` does not wait for them.
install_packages() {
    has apt-get || die "there is no apt-get to install $* with; choose a Debian or Ubuntu image"
    for pause in 1 2 5 10 20 30 60 60 60 60 0; do
        if as_root apt-get update -q; then
            as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 apt-get install -q -y \
                --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" && return 0
            as_root apt-get install -qq -s "$@" >/dev/null 2>&1 || die "this image cannot install $*"
        fi
        sleep $pause
    done
    die "apt-get keeps failing to install $*"
}

# RELEASE: only ever called on a server that we rented.
set_up_server() {
    PATH=$PATH:/usr/sbin:/sbin
    ! has cloud-init || timeout 300 cloud-init status --wait || echo "cloud-init ended with status $?"
    ! has systemctl || as_root systemctl stop apt-daily.timer apt-daily-upgrade.timer man-db.timer fstrim.timer || :
    packages=$(missing_packages "$1")
    # shellcheck disable=SC2086 # one word a package
    [ -z "$packages" ] || install_packages $packages
    as_root sysctl -q -w kernel.perf_event_paranoid=1 kernel.kptr_restrict=0 || echo perf_events=refused
}

# RELEASE
inspect() {
    has git || die 'git is missing'
    if ! find_jdk "$1"; then
        [ "$1" != 0 ] || die 'a JDK is missing'
        die "JDK $1, which java.version asks for, is not at JAVA_HOME, on the PATH or in /usr/lib/jvm"
    fi
    ! has zstd || echo zstd=yes
    echo "cores=$(nproc)"
    echo "architecture=$(uname -m)"
    sed -n 's/^model name[^:]*: */cpu=/p; T; q' /proc/cpuinfo
    echo "machine=$(uname -n) $(cat /etc/machine-id 2>/dev/null)"
    echo "kernel=$(cat /proc/sys/kernel/random/boot_id /proc/sys/kernel/perf_event_paranoid 2>/dev/null | cksum)"
    # What a build depends on besides its commit, its command and the JDK.
    echo "toolchain=$({
        stat -L -c '%n %Y' "$(command -v mvn)" "$(command -v gradle)" || :
        cat "$HOME"/.m2/settings.xml "$HOME"/.m2/toolchains.xml "$HOME"/.mavenrc "$HOME"/.gradle/gradle.properties \
            "$HOME"/.gradle/init.d/* || :
        echo "${MAVEN_OPTS-} ${MAVEN_ARGS-} ${GRADLE_OPTS-} ${JAVA_TOOL_OPTIONS-}"
    } 2>/dev/null | cksum)"
}

# What a build is given that may hold secrets: each variable, ended by a NUL, and the build tools' settings.
list_settings() {
    env -0
    printf '\n'
    cat "$HOME/.m2/settings.xml" "${GRADLE_USER_HOME:-$HOME/.gradle}/gradle.properties" 2>/dev/null || :
}
