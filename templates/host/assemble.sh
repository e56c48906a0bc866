#!/bin/sh
# From what Maven or Gradle says of the benchmarks' modules to jars in the tree's folder .jmhwhy. Assemble.java reads
# the description, in which each module begins with `module=`.

# JAR: a module outside the reactor may ask for a release of the project, but the code to measure is what this build has
# just installed. `own` and `users` are the Maven repositories.
# shellcheck disable=SC2154 # set by use_maven_repository
describe_library() {
    folder_of_versions=${1%/*/*}
    coordinates=${folder_of_versions#"$own"/}
    coordinates=${coordinates#"$users"/}
    asked=${1%/*}
    asked=${asked##*/}
    for record in "$own/$coordinates"/*/_remote.repositories; do
        built=${record%/*}
        installed=$built/${coordinates##*/}-${built##*/}${1##*"$asked"}
        if [ "${built##*/}" != "$asked" ] && [ -f "$installed" ] && grep -qs '\.jar>=$' "$record" &&
            [ -n "$(find "$record" -newer "$work/began")" ]; then # and not once by the user
            echo "warning=The benchmarks ask for \`${1##*/}\`; each side's own \`${installed##*/}\` is measured in its place."
            set -- "$installed"
            break
        fi
    done
    printf 'entry=%s\n' "$1"
}

# SCOPE:MODULE...: from the class paths that Maven wrote into the modules' build folders.
describe_maven() {
    for part; do
        module=${part#*:}
        listing=$(find "$module" -name jmhwhy.classpath -printf '%d %p\n' | sort -n | sed 's/^[0-9]* //; q')
        [ -n "$listing" ] || die "ERROR: Maven gave no class path for $module"
        output=$(readlink -f "${listing%/*}")
        printf '%s\n' "module=$module" "java=$JAVA_HOME"
        [ "${part%%:*}" = main ] || printf '%s\n' "workdir=$module" "entry=$output/test-classes"
        printf '%s\n' "entry=$output/classes"
        { cat "$listing" && echo; } | tr : '\n' | while IFS= read -r jar; do describe_library "$jar"; done
    done
}

# A toolchain of Maven's is found only through such a file.
write_maven_toolchain() {
    release=$(sed -n 's/^JAVA_VERSION="\(1\.[0-9]*\|[0-9]*\).*/\1/p' "$JAVA_HOME/release")
    echo "<toolchains><toolchain><type>jdk</type><provides><version>$release</version></provides>
<configuration><jdkHome>$JAVA_HOME</jdkHome></configuration></toolchain></toolchains>" >"$JMHWHY_TOOLCHAINS"
}

# WORK FOLDER: runs in the tree. FOLDER is where the build tool ran.
assemble() {
    work=$1 description=$1/description
    home=$(sed -n 's/^java=//p; T; q' "$description")
    core=$(sed -n 's|^entry=\(.*/jmh-core-[0-9][^/]*\.jar\)$|\1|p; T; q' "$description")
    if [ -z "$core" ]; then
        mkdir .jmhwhy
        echo 'warning=JMH is not on the class path that the build tool gives.' >.jmhwhy/result
        return 0
    fi
    version=${core##*/jmh-core-}
    class_path=$core:$(sed -n 's|^entry=\(.*/jopt-simple-[^/]*\.jar\)$|\1|p; T; q' "$description")
    compiled=$CACHE/tools/assemble-$({ echo "$home $version" && cat "$RUN/tools/Assemble.java"; } | cksum | tr ' ' -)
    flock "$CACHE/tools.lock" sh "$0" compile_tool "$home" "$class_path" "$RUN/tools/Assemble.java" "$compiled"
    "$home/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$compiled:$class_path" Assemble "$PWD" \
        "$description" "$work" sh "$RUN/tools/artifact.sh" org.openjdk.jmh jmh-generator-reflection "${version%.jar}" \
        "$PWD/$2"
}

# JAVA_HOME CLASS_PATH SOURCE FOLDER: unless that is there.
compile_tool() {
    [ ! -d "$4" ] || return 0
    rm -rf "$4.new" && mkdir -p "$4.new"
    "$1/bin/javac" -J-XX:TieredStopAtLevel=1 -nowarn -proc:none -cp "$2" -d "$4.new" "$3"
    mv -T "$4.new" "$4"
}

# SLOT
describe_assembled() {
    cat "$1/src/.jmhwhy/result"
}
