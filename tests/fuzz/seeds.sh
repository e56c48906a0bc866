#!/bin/sh
# seeds.sh FOLDER: makes a first corpus for each target there, and base.jar.
set -eu
out=$1
inputs=tests/inputs
for target in tests/fuzz/*.c; do
    mkdir -p "$out/$(basename "$target" .c)"
done

cp $inputs/comments/*.md "$out/comment"
cp $inputs/cases/*.json $inputs/cases/*.txt $inputs/results/* "$out/results"
cp $inputs/cases/*.collapsed "$out/stacks"
{ cat templates/filters.txt && printf '\f[main tid=1];java/lang/Thread.run_[j];a/B$%s.0x0001.run_[i] 3\n' "\$Lambda\$1"; } \
    >"$out/stacks/filters"
cp templates/examples/*.yml "$out/config"
printf 'base: &b {warmup: 1x30s}\ntiers: {a: {<<: *b, match: x}}\ntriage: {threshold: 5%%}\n' >"$out/config/aliases"
for list in "$inputs"/lists/*; do
    { echo 'pack[64]' && cat "$list"; } >"$out/benchlist/$(basename "$list")"
done
printf '%s\n' 'https://ci:abc@x -Ddb.password="a b" --token c -u d:e' '{"secret": "f"} <password>g</password>' \
    'Authorization: Bearer h' '-----BEGIN PRIVATE KEY-----' >"$out/secrets/log"
for quantity in 1m30s '1,5 hours' '5 %' '1.5 GiB' '1,234.5e3'; do
    printf %s "$quantity" >"$out/quantity/$quantity"
done

cp $inputs/cases/utf16.collapsed $inputs/cases/group.txt $inputs/comments/codspeed.md "$out/input"
gzip <$inputs/cases/utf16.collapsed >"$out/input/gzip"
zstd -q <$inputs/cases/params.json | tee "$out/input/zstd" | gzip >"$out/input/both"

cp $inputs/profiles/*.pprof "$out/pprof"
tar -xJOf $inputs/profiles/format-1.tar.xz --wildcards '*/threads-2.txt.gz' | gzip -d | tail -n 60 >"$out/threads/deadlock"

javac -g --release 17 -d "$out/classfile" tests/fuzz/Seed.java
jar --create --file "$out/base.jar" -C "$out/classfile" .
jar --create --file "$out/jar/stored.jar" --no-compress -C "$out/classfile" "Seed\$Kind.class"
# By hand, since the jar tool of Java 17 cannot check a multi-release jar that holds a record.
mkdir -p "$out/releases/META-INF/versions/17"
printf 'Manifest-Version: 1.0\r\nMulti-Release: true\r\n\r\n' >"$out/releases/META-INF/MANIFEST.MF"
cp "$out"/classfile/*.class "$out/releases/META-INF/versions/17"
(cd "$out/releases" && zip -q -r ../jar/releases.jar .)
cp "$out/base.jar" "$out/jar"
