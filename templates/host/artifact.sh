#!/bin/sh
# Usage: artifact.sh GROUP NAME VERSION PROJECT [CLASSIFIER [TYPE]]. Puts that file into the cache, and prints its path.
set -eu
group=$1 name=$2 version=$3 project=${4:-/nonexistent} classifier=${5-} type=${6:-jar}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/jmhwhy/host/artifacts${classifier:+/$group}
jar=$name-$version${classifier:+-$classifier}.$type
path=$(echo "$group" | tr . /)/$name/$version/$jar

# As a file to copy. Maven would load an extension or a plugin's dependency before we have checked it.
with_maven() {
    export MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS-}"
    echo '<project><modelVersion>4.0.0</modelVersion><groupId>jmhwhy</groupId><artifactId>fetch</artifactId>
<version>1</version></project>' >"$work/pom.xml"
    "$@" -B -q -f "$work/pom.xml" org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy \
        "-Dartifact=$group:$name:$version${classifier:+:$type:$classifier}" "-DoutputDirectory=$work/out"
}

with_gradle() {
    : >"$work/settings.gradle"
    cat >"$work/build.gradle" <<END
repositories { mavenCentral() }
configurations { wanted }
dependencies { wanted '$group:$name:$version${classifier:+:$classifier}@$type' }
tasks.create('fetch', Copy) { from configurations.wanted; into 'out' }
END
    "$@" --no-daemon -q -p "$work" fetch
}

fetch() {
    downloaded=$HOME/.m2/repository/$path
    if [ -f "$downloaded" ]; then
        cp "$downloaded" "$work/out"
    elif command -v mvn >/dev/null; then
        with_maven mvn
    elif [ -f "$project/mvnw" ]; then
        cd "$project" && with_maven sh mvnw
    elif [ -f "$project/gradlew" ]; then
        cd "$project" && with_gradle sh gradlew
    elif command -v gradle >/dev/null; then
        with_gradle gradle
    else
        echo 'there is neither Maven nor Gradle to fetch it with'
        return 1
    fi
}

# One at a time, since two Mavens would race on the plugin's download.
[ -f "$cache/$jar" ] || { mkdir -p "$cache" && exec 7>>"${cache%/artifacts*}/artifacts.lock" && flock 7; }
if [ ! -f "$cache/$jar" ]; then
    work=$(mktemp -d "$cache/new.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    mkdir "$work/out"
    fetch >&2 </dev/null 7>&-
    mv "$work/out/$jar" "$cache"
fi
printf %s "$cache/$jar"
