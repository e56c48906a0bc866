#!/bin/sh
# Finding the host's tools, and installing them on a rented server.

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi
}

list_javas() {
    printf '%s\n' "${JAVA_HOME:-/nonexistent}/bin/java" "$(command -v java)" /usr/lib/jvm/*/bin/java \
        /opt/java/*/bin/java "$HOME"/.sdkman/candidates/java/*/bin/java "$HOME"/.jdks/*/bin/java \
        "${GRADLE_USER_HOME:-$HOME/.gradle}"/jdks/*/bin/java
    env | sed -n 's|^JAVA_HOME_[0-9]*_[A-Z0-9]*=\(.*\)|\1/bin/java|p' # as on GitHub's runners
    sed -n 's|.*<jdkHome> *\(/[^<]*\)<.*|\1/bin/java|p' "$HOME/.m2/toolchains.xml" 2>/dev/null || :
}

# LEAST MOST: prints the home and the description of the first JDK whose release lies in that range.
find_jdk() {
    while IFS= read -r java; do
        [ -x "$java" ] || continue
        about=$("$java" -XshowSettings:properties -version 2>&1 </dev/null) || continue
        release=$(printf '%s\n' "$about" | sed -n 's/.* version "\(1\.\)\?\([0-9]*\).*/\2/p; T; q')
        [ "${release:-0}" -ge "$1" ] || continue
        [ "${release:-0}" -le "$2" ] || continue
        home=$(printf '%s\n' "$about" | sed -n 's/^ *java\.home = //p')
        [ -n "$home" ] || home=$(readlink -f "$java")
        home=${home%/bin/java}
        [ ! -x "${home%/jre}/bin/java" ] || home=${home%/jre}
        printf 'java_home=%s\n' "$home"
        printf '%s\n' "$about" | sed -n 's/^\(.* VM.*(build .*\)/vm=\1/p; s/^Picked up [A-Z_]*: /picked_up=/p'
        return 0
    done <<END
$(list_javas)
END
    return 1
}

missing_packages() {
    for tool in git zstd curl unzip; do
        has $tool || echo $tool
    done
    has sysctl || echo procps
    [ -d /etc/ssl/certs ] || echo ca-certificates
}

# LEAST MOST
install_jdk() {
    ! { has javac && find_jdk "$1" "$2" >/dev/null; } || return 0
    update_packages
    for release in 21 17 25 11 8 "$1"; do
        if [ "$release" -ge "$1" ] && [ "$release" -le "$2" ] &&
            apt-get install -qq -s "openjdk-$release-jdk-headless" >/dev/null 2>&1; then
            install_packages "openjdk-$release-jdk-headless"
            return 0
        fi
    done
    if [ "$2" -lt 99 ]; then install_temurin "$2"; else install_temurin "$1"; fi
}

# The first boot's upgrades hold apt's locks, and `update` does not wait for them. By itself it also calls a failed
# download a success.
update_packages() {
    has apt-get || die "there is no apt-get to install packages with; choose a Debian or Ubuntu image"
    for pause in 1 2 5 10 20 30 60 60 60 60 0; do
        ! as_root apt-get update -q --error-on=any || return 0
        sleep $pause
    done
    die "apt-get keeps failing to update its lists"
}

install_packages() {
    for pause in 1 5 20 60 0; do
        update_packages
        as_root env DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1 apt-get install -q -y \
            --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" && return 0
        as_root apt-get install -qq -s "$@" >/dev/null 2>&1 || die "this image cannot install $*"
        sleep $pause
    done
    die "apt-get keeps failing to install $*"
}

# LEAST MOST TOOLCHAIN TOOL: only ever called on a server that we rented. The build runs on a JDK of that range, and
# TOOLCHAIN, unless it is 0, is a further one. TOOL is a build tool that no wrapper brings.
set_up_server() {
    PATH=$PATH:/usr/sbin:/sbin
    ! has cloud-init || timeout 300 cloud-init status --wait || echo "cloud-init ended with status $?"
    ! has systemctl || as_root systemctl stop apt-daily.timer apt-daily-upgrade.timer man-db.timer fstrim.timer || :
    packages=$(missing_packages)
    # shellcheck disable=SC2086 # one word a package
    [ -z "$packages" ] || install_packages $packages
    install_jdk "$1" "$2"
    [ "$3" = 0 ] || install_jdk "$3" "$3"
    has mvn || install_packages maven # last, or it would bring a Java with no compiler
    [ "$4" != gradle ] || has gradle || [ -d "$CACHE/tools/gradle" ] || install_gradle
    as_root sysctl -q -w kernel.perf_event_paranoid=1 kernel.kptr_restrict=0 || echo perf_events=refused
}

# LEAST MOST NEED [HOME]: NEED is `configured` if no JDK outside that range will do. HOME is the one to try first.
inspect() {
    has git || die 'git is missing'
    [ -z "${4-}" ] || JAVA_HOME=$4
    if ! find_jdk "$1" "$2"; then
        [ "$3" != configured ] ||
            die "JDK $1, which java.version asks for, is not at JAVA_HOME, on the PATH or in /usr/lib/jvm"
        find_jdk 0 99 || die 'a JDK is missing'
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
