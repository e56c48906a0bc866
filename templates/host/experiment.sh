#!/bin/sh
# What experiments need: a compiler, a tree to rebuild in, and a tree of their own for the patched arm's forks.

# Jars that the build downloaded. They hold what code needs only to compile, such as annotations.
downloaded_jars() {
    find "$1" "${GRADLE_USER_HOME:-$HOME/.gradle}/caches/modules-2" -name '*.jar' ! -name '*-sources.jar' 2>/dev/null |
        sort -r | head -n 3000 | tr '\n' :
}

# JAVA_HOME CLASS_PATH MAVEN_REPOSITORY OPTION...: compiles the tar archive on our input. Prints an archive of `log`,
# `classes` and, if all went well, the mark `compiled`. With a repository, downloaded jars follow the class path.
compile() {
    home=$1 class_path=$2 work=$RUN/compile
    [ -z "$3" ] || class_path=$class_path:$(downloaded_jars "$3")
    shift 3
    rm -rf "$work"
    mkdir -p "$work/src" "$work/out/classes" "$work/none"
    cd "$work/src" || exit
    tar -x
    # In a file, since the class path may be longer than one argument can be.
    { echo -classpath && echo "$class_path" && find . -name '*.java' -printf '%P\n' | sort; } |
        sed 's/["\\]/\\&/g; s/.*/"&"/' >"$work/arguments"
    "$home/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -J-Duser.language=en -g -nowarn -proc:none \
        -implicit:none -Xmaxerrs 200 -sourcepath "$work/none" -d "$work/out/classes" "$@" "@$work/arguments" \
        >"$work/out/log" 2>&1 && : >"$work/out/compiled"
    tar -C "$work/out" -c .
}

# SLOT COPY: COPY becomes a slot that holds the tree as it was saved, and is restored from the same files.
copy_tree() {
    [ -d "$1/saved" ] || die 'the host had no room for a copy of it'
    rm -rf "$2"
    mkdir -p "$2"
    cp -a --reflink=auto "$1/saved" "$2/src"
    ln -s "$1/saved" "$2/saved"
    note_tree "$2"
}

# SLOT COPY: takes out of the copy what the pre-load of SLOT wrote, and brings back the tracked files among that.
unload_tree() {
    rm -f "$2/saved" "$2/listing"
    cd "$2/src" || exit
    xargs -0 -r rm -rf <"$1/written"
    plain_git ls-files -z --deleted | GIT_LITERAL_PATHSPECS=1 xargs -0 -r sh "$0" plain_git checkout -q --
    : >"$2/built"
}

# SLOT PATH...: removes those files from its tree, and then unpacks our input there.
write_files() {
    cd "$1/src" || exit
    shift
    rm -f -- "$@"
    tar -x -m
}

remove_trees() {
    rm -rf "$@"
}
