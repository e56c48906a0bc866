#!/bin/sh
# Building a tree, and finding its jars.

users_maven_repository() {
    named=$(sed -n '/<!--/,/-->/!s|.*<localRepository> *\(/[^<$]*\)<.*|\1|p' "$HOME/.m2/settings.xml" 2>/dev/null) || :
    echo "${named:-$HOME/.m2/repository}"
}

# Builds that run together must not see what the other installs, so each has a repository of its own. It stays in the
# cache, without what earlier builds installed. Maven 3.9 reads the user's repository behind it; for older ones that is
# copied in, if it is small. Links would not do: Maven writes through them.
use_maven_repository() {
    own=$1 users=$(users_maven_repository)
    mkdir -p "$own"
    grep -rlZ --include=_remote.repositories '>=$' "$own" | xargs -0 -r dirname -z | xargs -0 -r rm -rf
    # Maven looks for a newer snapshot or version once a day, and the two repositories need not agree on the hour.
    find "$own" \( -type d -name '*-SNAPSHOT' -o -name resolver-status.properties \) -prune -exec rm -rf {} +
    megabytes=$(timeout 5 du -sm "$users/" 2>/dev/null | cut -f 1)
    [ "${megabytes:-9999}" -gt 1000 ] || cp -au --reflink=auto "$users/." "$own" || :
    # MAVEN_OPTS is split at spaces.
    case $own in *[[:space:]]*) exec 5<"$own" && own=/proc/$$/fd/5 ;; esac
    case $users in *[[:space:]]*) users=$own ;; esac
    export MAVEN_OPTS="${MAVEN_OPTS-} -Dmaven.repo.local=$own -Dmaven.repo.local.tail=$users"
}

# SLOT SIDE JAVA_HOME MAVEN_REPOSITORY COMMAND TOOL FOLDER PART...: TOOL is maven, gradle or empty, and runs in FOLDER.
# With parts (remote/git/detect.h), the command asks the tool for their class path, which is then assembled.
build() {
    cd "$1/src" || exit
    export JMHWHY_SIDE="$2" JAVA_HOME="$3" PATH="$3/bin:$PATH:$CACHE/tools/gradle/bin"
    work=$1/work repository=$4 command=$5 tool=$6 folder=$7
    shift 7
    rm -rf "$work" && mkdir "$work" && : >"$work/began"
    export JMHWHY_INIT_SCRIPT="$RUN/tools/describe.gradle" JMHWHY_DESCRIPTION="$work/description"
    export JMHWHY_TOOLCHAINS="$work/toolchains.xml"
    case $command in *JMHWHY_TOOLCHAINS*) write_maven_toolchain ;; esac
    [ "$tool" != maven ] || case $command in *mvnw*) ;; *) use_current_maven ;; esac
    case $command in *mvn*) use_maven_repository "$repository" ;; *) [ ! -e pom.xml ] || use_maven_repository "$repository" ;; esac
    start_wrapper "$folder/mvnw" "$command"
    start_wrapper "$folder/gradlew" "$command"
    [ $# -gt 0 ] || exec sh -c "$command" </dev/null
    rm -rf .jmhwhy
    JMHWHY_PARTS=$(for part; do printf '%s\n' "$PWD/$part"; done) sh -c "$command" </dev/null
    [ "$tool" != maven ] || describe_maven "$@" >"$JMHWHY_DESCRIPTION"
    assemble "$work" "$folder"
}

# SLOT: removes all that a build left, and all files that git does not track.
clean_tree() {
    plain_git -C "$1/src" clean -qfdx
}

# Prints "RANK=PATH": 2 for a jar with benchmarks and JMH itself, 1 with benchmarks only, else 0.
rank_jar() {
    case ${1##*/} in original-* | *-sources.jar | *-javadoc.jar | .*) return 0 ;; esac
    [ -f "$1" ] || return 0
    rank=0
    if grep -qaF META-INF/BenchmarkList "$1"; then
        rank=1
        ! grep -qaF org/openjdk/jmh/Main.class "$1" || rank=2
    fi
    echo "$rank=$PWD/${1#./}"
}

# SLOT GLOB...: with no glob, every jar in the tree, and as "nested=NAME" those that Spring Boot packed into one.
find_jars() {
    cd "$1/src" || exit
    shift
    if [ $# -eq 0 ]; then
        find . -name '.?*' -prune -o -name '*.jar' -type f -print | sort |
            while IFS= read -r jar; do
                rank_jar "$jar"
                grep -oaE 'BOOT-INF/lib/[A-Za-z0-9._+-]+\.jar' "$jar" | sed 's|.*/|nested=|'
            done
    fi
    IFS=
    for glob; do
        for jar in $glob; do rank_jar "$jar"; done
    done
}

# SLOT STAMP: our input is what is known of the build, in lines of KEY=VALUE.
mark_built() {
    list_tree "$1" >"$1/as-built"
    { echo "stamp=$2" && cat; } >"$1/built.new"
    mv "$1/built.new" "$1/built"
}

# SLOT
describe_built() {
    cat "$1/built"
    for mark in placed loaded; do
        [ ! -e "$1/$mark" ] || echo "$mark=yes"
    done
}

# SLOT FOLDER COMMAND...: a tree that is half loaded does not count as built. `written` lists the
# files that the pre-load made or changed.
preload() {
    slot=$1
    shift
    list_tree "$slot" >"$slot/unloaded"
    mv "$slot/built" "$slot/loading"
    (run_in "$@")
    list_tree "$slot" | LC_ALL=C comm -z -13 "$slot/unloaded" - | cut -z -f 2- >"$slot/written"
    : >"$slot/loaded"
    mv "$slot/loading" "$slot/built"
}

# SLOT: makes a tree whose pre-load failed count as built again, by removing what that wrote. The data is then placed
# anew. If it changed or removed a file that is no data, the tree stays unbuilt.
undo_preload() {
    [ -e "$1/loading" ] || return 0
    list_tree "$1" >"$1/now"
    LC_ALL=C comm -z -23 "$1/unloaded" "$1/now" >"$1/lost"
    [ -z "$(LC_ALL=C comm -z -12 "$1/as-built" "$1/lost" | head -c 1)" ] || return 0
    LC_ALL=C comm -z -13 "$1/unloaded" "$1/now" | cut -z -f 2- | (cd "$1/src" && xargs -0 -r rm -rf)
    rm -f "$1/placed"
    mv "$1/loading" "$1/built"
}
