#!/bin/sh
# Builds the sample in the current folder into target/benchmarks.jar, as Maven does but in a third of the time.
# Maven runs once for each pom.xml. What it shades in is kept in the folder CACHE, and the project is added to that.
set -eu
cache=${1:?usage: quick-build.sh CACHE}
dependencies=$cache/$(sed -n '/<properties>/,/<\/dependencies>/p' pom.xml | sha256sum | cut -c1-16)

if [ ! -d "$dependencies" ]; then
    mkdir -p "$cache"
    empty=$(mktemp -d "$cache/new.XXXXXX")
    cp pom.xml "$empty"
    (
        cd "$empty"
        mvn -B -q package
        mvn -B -q org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies -DoutputDirectory=lib
    )
    mv -T "$empty" "$dependencies" 2>/dev/null || rm -rf "$empty" # the other side's build was faster
fi

compile() {
    sources=$1
    shift
    find "$sources" -name '*.java' -exec javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -g -source 17 -target 17 \
        -Xlint:-options -implicit:none -cp "target/classes:$dependencies/lib/*" "$@" {} +
}

rm -rf target
mkdir -p target/classes target/generated
compile src/main/java -d target/classes -s target/generated -processor org.openjdk.jmh.generators.BenchmarkProcessor
[ ! -d src/main/java17 ] || compile src/main/java17 -d target/classes/META-INF/versions/17 -proc:none
cp -R src/main/resources/. target/classes
cp "$dependencies/target/benchmarks.jar" target
(cd target/classes && zip -q -r ../benchmarks.jar .)
