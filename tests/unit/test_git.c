// remote/git on repositories that the git program makes.
#include "remote/error.h"
#include "remote/git/detect.h"
#include "remote/git/pack.h"

#include <string.h>

static const char PRELUDE[] = "set -e; export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_NAME=test "
                              "GIT_COMMITTER_NAME=test EMAIL=test@example.invalid; "
                              "put() { mkdir -p \"$(dirname \"$1\")\"; echo \"$2\" >\"$1\"; }; "
                              "save() { git add -A; git commit -q --allow-empty -m \"$1\"; }; ";

// Runs the script in the test's own folder, and returns what it prints.
static char *shell(const char *script) {
    g_autofree char *whole = g_strconcat(PRELUDE, script, NULL);
    char *output = NULL;
    int status = -1;
    g_mkdir_with_parents(g_get_user_data_dir(), 0700);
    g_assert_true(g_spawn_sync(g_get_user_data_dir(), (char *[]){"sh", "-c", whole, NULL}, NULL, G_SPAWN_SEARCH_PATH,
                               NULL, NULL, &output, NULL, &status, NULL));
    g_assert_cmpint(status, ==, 0);
    return g_strchomp(output);
}

static Repo *make_repo(const char *script) {
    g_autofree char *whole = g_strconcat("git init -q -b main --template=; ", script, NULL);
    g_free(shell(whole));
    return repo_open(g_get_user_data_dir(), NULL);
}

#define BENCH "'package p; import org.openjdk.jmh.annotations.*; class B { @Benchmark void run() {} }'"
#define IN(module, set) "; put " module "src/" set "/java/p/B.java " BENCH
#define MAVEN "-B -q -DskipTests *skip"
#define ASKS(phase, scope) phase " *:build-classpath -DincludeScope=" scope " *"
#define GRADLE "--no-daemon -q * :jmhwhyDescribe"
#define MAVEN_WRAPPER "; put mvnw x; put .mvn/wrapper/maven-wrapper.properties x"

static const struct DetectCase {
    const char *name, *files;
    const char *command; // a glob; NULL if there is no JMH project
    JavaNeed java;       // checked unless it is all zero
    bool packaged;
} DETECT_CASES[] = {
    {"plain", "put pom.xml x" IN("", "main"), .command = "mvn " MAVEN ASKS(" process-classes", "runtime")},
    {"wrapper", "put pom.xml x" MAVEN_WRAPPER "; chmod +x mvnw" IN("", "main"), .command = "./mvnw *"},
    {"wrapper-not-executable", "put pom.xml x" MAVEN_WRAPPER IN("", "main"), .command = "sh mvnw *"},
    {"wrapper-incomplete", "put pom.xml x; put mvnw x" IN("", "main"), .command = "mvn *"},
    {"among-tests", "put pom.xml x" IN("", "test"), .command = "mvn " MAVEN ASKS(" process-test-classes", "test")},
    {"packaged", "put pom.xml x" IN("", "test"), "mvn " MAVEN " package jar:test-jar dependency:copy-dependencies",
     .packaged = true},
    {"module",
     "put pom.xml '<module>a</module><module>b</module>'; put a/pom.xml jmh-core; put b/pom.xml x" IN("b/", "main"),
     .command = "mvn " MAVEN " -am -pl b" ASKS(" package", "runtime")},
    {"module-in-profile",
     "put pom.xml '<profiles><profile><id>perf</id><module>a b</module></profile></profiles>'; put 'a b/pom.xml' x" IN(
         "'a b'/", "main"),
     .command = "mvn " MAVEN " -Pperf -am -pl 'a b' *"},
    {"profile-adds-the-folder",
     "put pom.xml 'jmh-core<profiles><profile><id>no</id></profile><profile><id>go</id>src/jmh/java exec-maven-plugin"
     "</profile></profiles>'" IN("", "jmh"),
     .command = "mvn " MAVEN " -Pgo -Dexec.skip process-test-classes *"},
    {"outside-the-reactor", "put pom.xml x; put bench/pom.xml x" IN("", "test") IN("bench/", "main"),
     .command = "mvn " MAVEN " install && mvn " MAVEN " -f bench process-classes *"},
    {"in-a-folder", "put java/pom.xml x" IN("java/", "main"), .command = "cd java && mvn *"},
    {"generated", "put pom.xml jmh-core", .command = "mvn *"},
    {"only-managed", "put pom.xml '<dependencyManagement>jmh-core</dependencyManagement>'", .command = NULL},
    {"release",
     "put pom.xml '<v>21</v><release>${v}</release><profiles><release>25</release></profiles>'" IN("", "main"), "mvn *",
     .java = {21, NEWEST_JAVA, 0}},
    {"release-for-a-parent",
     "put pom.xml '<rxjava.version>3</rxjava.version><java.version>21</java.version>'" IN("", "main"), "mvn *",
     .java = {21, NEWEST_JAVA, 0}},
    {"old-target", "put pom.xml '<maven.compiler.target>1.6</maven.compiler.target>'" IN("", "main"), "mvn *",
     .java = {6, 11, 0}},
    {"maven-toolchain", "put pom.xml '<toolchains><jdk><version>11</version></jdk></toolchains>'" IN("", "main"),
     "mvn * -gt *", .java = {11, 11, 0}},
    {"gradle", "put build.gradle x" IN("", "jmh"), .command = "gradle " GRADLE},
    {"gradle-packaged", "put build.gradle me.champeau.jmh" IN("", "jmh"), "gradle --no-daemon -q jmhJar",
     .packaged = true},
    {"gradle-wrapper-and-toolchain",
     "put build.gradle 'JavaLanguageVersion.of(21)'; put gradlew x; chmod +x gradlew; put "
     "gradle/wrapper/gradle-wrapper.jar x; "
     "put gradle/wrapper/gradle-wrapper.properties distributionUrl=gradle-7.6-bin.zip" IN("", "jmh"),
     "./gradlew " GRADLE, .java = {0, 17, 21}},
    {"gradle-in-a-folder", "put jvm/settings.gradle.kts x" IN("jvm/bench/", "main"),
     .command = "cd jvm && gradle " GRADLE},
    {"both-tools", "put pom.xml x; put build.gradle x" IN("", "jmh"), .command = "gradle *"},
    {"another-tool", "put build.sbt x" IN("", "main"), .command = NULL},
    {"nothing", "put README x", .command = NULL},
};

static void check_detection(const void *data) {
    const struct DetectCase *c = data;
    g_autofree char *script = g_strconcat(c->files, "; save one", NULL);
    g_autoptr(Repo) repo = make_repo(script);
    g_autoptr(GError) err = NULL;
    g_autofree char *commit = repo_resolve(repo, "HEAD", NULL);
    g_autoptr(Recipe) recipe = repo_detect_whole_build(repo, commit, c->packaged, &err);
    if (!c->command)
        g_assert_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR);
    else if (!g_pattern_match_simple(c->command, recipe->command))
        g_assert_cmpstr(recipe->command, ==, c->command);
    if (c->java.most)
        g_assert_cmpmem(&recipe->java, sizeof(JavaNeed), &c->java, sizeof(JavaNeed));
}

// Base has a benchmark that uses a state and the measured class; head edits them as the case says.
#define LENDING                                                                                                        \
    "put pom.xml jmh-core; M=src/main/java/p; JMH='import org.openjdk.jmh.annotations.*;'; put $M/Lib.java 'class "    \
    "Lib {}'; "                                                                                                        \
    "put $M/S.java \"$JMH @State class S { Lib lib; }\"; put $M/B.java \"$JMH class B { @Benchmark void run(S s) {} "  \
    "}\"; "                                                                                                            \
    "save base; edit() { echo \"$2\" >>\"$1\"; }; edit $M/Lib.java '// slower'; "

static const struct LendCase {
    const char *name, *edits, *source, *lent;
} LEND_CASES[] = {
    {"nothing", ":", "src/main/java/p/B.java", ""},
    {"a-state", "edit $M/S.java //", "src/main/java/p/B.java", "src/main/java/p/S.java"},
    {"never-new-code", "edit $M/B.java '// New'; put $M/New.java x", "src/main/java/p/B.java",
     "src/main/java/p/B.java"},
    {"its-input", "edit $M/B.java '// in.csv'; put src/main/resources/in.csv 1; put src/main/resources/out.csv 1",
     "src/main/java/p/B.java", "src/main/java/p/B.java src/main/resources/in.csv"},
    {"a-module", "edit pom.xml '<module>b</module>'; put b/pom.xml x" IN("b/", "main"), "b/src/main/java/p/B.java",
     "b/pom.xml b/src/main/java/p/B.java pom.xml"},
    {"never-a-pinned-library", "edit pom.xml '<artifactId>guava</artifactId>'; put b/pom.xml x" IN("b/", "main"),
     "b/src/main/java/p/B.java", "b/pom.xml b/src/main/java/p/B.java"},
    {"never-code-that-moved", "put b/pom.xml x; put b/$M/Lib.java x; put b/$M/Aid.java x" IN("b/", "main"),
     "b/src/main/java/p/B.java", "b/pom.xml b/src/main/java/p/Aid.java b/src/main/java/p/B.java"},
    {"never-a-new-modules-own-code", "put b/pom.xml x; put b/$M/Parser.java x" IN("b/", "test"),
     "b/src/test/java/p/B.java", "b/pom.xml b/src/test/java/p/B.java"},
    {"never-a-new-version", "put pom.xml 'v2 <module>b</module>'; put b/pom.xml x" IN("b/", "main"),
     "b/src/main/java/p/B.java", "b/pom.xml b/src/main/java/p/B.java"},
};

static void check_lending(const void *data) {
    const struct LendCase *c = data;
    g_autofree char *script = g_strconcat(LENDING, c->edits, "; save head", NULL);
    g_autoptr(Repo) repo = make_repo(script);
    g_autofree char *base = repo_resolve(repo, "HEAD~", NULL), *head = repo_resolve(repo, "HEAD", NULL);
    g_autoptr(Declared) declared = repo_declared(repo, head, NULL);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_add(sources, (char *)c->source);
    g_autoptr(GPtrArray) lent = repo_files_to_lend(repo, base, &(BuildWish){head, .sources = sources}, declared, NULL);
    g_ptr_array_add(lent, NULL);
    g_autofree char *paths = g_strjoinv(" ", (char **)lent->pdata);
    g_assert_cmpstr(paths, ==, c->lent);
}

// `project` is origin, and has the branch `colleague`, and the commit of `fork` as pull request 1. `mine` is a fork
// too.
#define CLONES                                                                                                         \
    "cd ..; git init -q -b main project; cd project; put a 1; save start; git checkout -qb colleague; put c 1; "       \
    "save colleague; git checkout -q main; cd ..; git clone -q --bare project mine; git clone -q project fork; "       \
    "cd fork; git checkout -qb idea; put b 1; save idea; git push -q origin HEAD:refs/pull/1/head; cd ..; "            \
    "rmdir data; clone() { git clone -q \"$@\" \"file://$PWD/project\" data; cd data; }; "                             \
    "work() { put \"$1\" 1; save \"$1\"; }; "
#define GH_CHECKOUT                                                                                                    \
    "git fetch -q origin refs/pull/1/head:idea; git checkout -q idea; git config branch.idea.remote origin; "          \
    "git config branch.idea.merge refs/pull/1/head; "
#define SECOND_REMOTE "git remote add stranger ../fork; git fetch -q stranger; "
#define FORGET "rm -rf .git/FETCH_HEAD .git/logs; "

static const struct SourceCase {
    const char *name, *script;
    const char *source; // a glob; NULL for the user's or the project's own work
} SOURCE_CASES[] = {
    {"gh", "clone; " GH_CHECKOUT FORGET, "refs/pull/1/head"},
    {"gh-and-a-commit-on-top", "clone; " GH_CHECKOUT "work x", "*pull/1/head"},
    {"gh-rebased", "clone; " GH_CHECKOUT "git rebase -q origin/colleague; git checkout -q --detach", "*pull/1/head"},
    {"gh-with-a-url",
     "clone; git fetch -q ../fork idea:idea; git checkout -q idea; git config branch.idea.remote "
     "https://u:hunter2@example.invalid/stranger/shop; " FORGET,
     "https://u:???@*/stranger/shop"},
    {"shallow", "clone --depth 1; " GH_CHECKOUT, "*pull/1/head"},
    {"worktree", "clone; " GH_CHECKOUT "cd ..; mv data first; git -C first worktree add -q -b more ../data",
     "*pull/1/head"},
    {"fetched-into-a-branch", "clone; git fetch -q origin pull/1/head:x; git fetch -q; git checkout -q x",
     "pull/1/head"},
    {"fetch-head", "clone; git fetch -q origin pull/1/head; git checkout -q FETCH_HEAD; git fetch -q", "FETCH_HEAD"},
    {"fetched-by-id", "clone; id=$(git -C ../fork rev-parse idea); git fetch -q origin $id; git checkout -q $id", "*"},
    {"pull-ref", "clone; git fetch -q origin pull/1/head:refs/pull/1/head; git checkout -q pull/1/head; " FORGET,
     "refs/pull/1/head"},
    {"refspec",
     "clone -c 'remote.origin.fetch=+refs/pull/*/head:refs/remotes/origin/change-*'; git checkout -q "
     "origin/change-1; " FORGET,
     "origin/change-1"},
    {"fetched-under-origin",
     "clone; git fetch -q origin pull/1/head:refs/remotes/origin/x; git checkout -q origin/x; rm .git/FETCH_HEAD",
     "origin/x"},
    {"pulled-from-a-url", "clone; git checkout -qb try; git pull -q --ff-only ../fork idea; git fetch -q", "../fork"},
    {"second-remote", "clone; " SECOND_REMOTE "git checkout -q stranger/idea; " FORGET, "stranger/idea"},
    {"second-remote-pruned",
     "clone; " SECOND_REMOTE "git checkout -q idea; git branch -qdr stranger/idea; git fetch -q origin", "stranger"},
    {"merged", "clone; " SECOND_REMOTE "git checkout -qb x; work x; git merge -q --no-edit stranger/idea", "*"},
    {"cherry-picked", "clone; " SECOND_REMOTE "git checkout -qb x; work x; git cherry-pick stranger/idea", "*"},
    {"rebased-and-pushed-back",
     "clone; " SECOND_REMOTE "git -C ../fork checkout -q main; git checkout -q idea; "
     "git rebase -q origin/colleague; git push -qf stranger idea",
     "*"},
    {"own", "clone; git checkout -qb x; work x", NULL},
    {"own-beside-forks", "clone; " GH_CHECKOUT SECOND_REMOTE "git checkout -qb x main; work x; ", NULL},
    {"own-without-reflogs", "clone; " SECOND_REMOTE "git checkout -qb x; work x; " FORGET, NULL},
    {"own-fork-as-second-remote",
     "clone; git remote add me ../mine; git checkout -qb x; work x; git push -qu me x; "
     "git fetch -q me; work y",
     NULL},
    {"own-without-remotes",
     "mkdir data; cd data; git init -q -b main; work a; git checkout -qb x; work x; "
     "git update-ref refs/pull/1/head x; git checkout -qb y main; work y",
     NULL},
    {"colleague", "clone; " SECOND_REMOTE "git checkout -q colleague", NULL},
    {"colleague-in-a-single-branch-clone",
     "clone --single-branch; git fetch -q origin colleague; git checkout -q FETCH_HEAD", NULL},
    {"origin-by-another-name", "clone -o github; " SECOND_REMOTE "git checkout -q colleague", NULL},
    {"project-by-another-name",
     "clone; git remote set-url origin ../mine; git remote add apache ../project; "
     "(cd ../project; work news); git pull -q --ff-only apache main; git checkout -qb x; work x",
     NULL},
    {"taken-into-the-project", "clone; " GH_CHECKOUT "git push -q origin idea", NULL},
};

static void check_source(const void *data) {
    const struct SourceCase *c = data;
    g_autofree char *script = g_strconcat(CLONES, c->script, NULL);
    g_free(shell(script));
    g_autofree char *before = shell("find .. | sort");
    g_autoptr(Repo) repo = repo_open(g_get_user_data_dir(), NULL);
    g_autofree char *head = repo_resolve(repo, "HEAD", NULL), *source = repo_foreign_source(repo, head, NULL);
    if (!c->source || !source || !g_pattern_match_simple(c->source, source))
        g_assert_cmpstr(source, ==, c->source);
    g_assert_null(repo_foreign_source(repo, head, (const char *[]){head, NULL}));
    g_autofree char *after = shell("find .. | sort");
    g_assert_cmpstr(before, ==, after);
}

static void test_remotes(void) {
    g_autoptr(Repo) repo = make_repo("save one; git remote add local /srv/git/x/y; "
                                     "git remote add origin git@example.invalid:me/fork.git; "
                                     "git remote add upstream https://example.invalid/team/project; "
                                     "git update-ref refs/remotes/upstream/develop HEAD; "
                                     "git symbolic-ref refs/remotes/upstream/HEAD refs/remotes/upstream/develop; "
                                     "git checkout -q -b fix --track upstream/develop");
    g_auto(GStrv) slugs = repo_slugs(repo);
    g_assert_cmpstrv(slugs, ((const char *[]){"team/project", "me/fork", NULL}));
    g_autofree char *branch = NULL, *trunk = repo_default_branch(repo), *pushed = repo_push_slug(repo, &branch);
    g_assert_cmpstr(trunk, ==, "develop");
    g_assert_cmpstr(pushed, ==, "me/fork");
    g_assert_cmpstr(branch, ==, "fix");
}

static void test_hunks_name_their_commits(void) {
    g_autoptr(Repo) repo = make_repo("mkdir src; seq 100 >src/A.java; save base; "
                                     "sed -i s/^50$/fifty/ src/A.java; save edit; "
                                     "git mv src/A.java src/B.java; sed -i 1,3d src/B.java; save move");
    g_autofree char *base = repo_resolve(repo, "HEAD~2", NULL), *edit = repo_resolve(repo, "HEAD~", NULL);
    g_autofree char *head = repo_resolve(repo, "HEAD", NULL);
    g_autoptr(json_t) changes = repo_changes(repo, base, head, NULL);
    const char *status, *first, *second, *folder;
    g_assert_cmpint(json_unpack(changes, "{s[{ss s[{ss} {ss}]}] s[s]}", "files", "status", &status, "hunks", "commit",
                                &first, "commit", &second, "source_dirs", &folder),
                    ==, 0);
    g_assert_cmpstr(status, ==, "renamed");
    g_assert_cmpstr(first, ==, head);
    g_assert_cmpstr(second, ==, edit);
    g_assert_cmpstr(folder, ==, "src");
}

static void test_dirty_commit_is_the_work_tree(void) {
    g_autoptr(Repo) repo = make_repo("put .gitignore out; put kept 1; put edited 1; put gone 1; put was/folder 1; "
                                     "save one; put edited 2; rm -r gone was; put was file; put new/file 1; put out 1; "
                                     "chmod +x kept; ln -s kept link");
    g_autofree char *commit = repo_commit_dirty(repo, NULL), *again = repo_commit_dirty(repo, NULL);
    g_assert_cmpstr(commit, ==, again);

    g_autoptr(Pack) pack = pack_start(repo, (const char *[]){commit, NULL}, NULL, PACK_DEFLATE);
    GBytes *stream = pack_finish(pack, NULL);
    g_autofree char *path = g_build_filename(g_get_user_data_dir(), "out", NULL);
    g_assert_true(g_file_set_contents(path, g_bytes_get_data(stream, NULL), g_bytes_get_size(stream), NULL));
    g_autofree char *script = g_strdup_printf("git cat-file -e %s && exit 1; git index-pack --stdin <out >/dev/null; "
                                              "git add -A; git diff --cached --summary --stat %s",
                                              commit, commit);
    g_autofree char *difference = shell(script);
    g_assert_cmpstr(difference, ==, "");
}

static void test_pack_leaves_out_what_is_known(void) {
    g_autoptr(Repo) repo = make_repo("head -c 100000 /dev/urandom >big; put small 1; save one; put small 2; save two");
    g_autofree char *one = repo_resolve(repo, "HEAD~", NULL), *two = repo_resolve(repo, "HEAD", NULL);
    g_autoptr(Pack) both = pack_start(repo, (const char *[]){one, two, NULL}, NULL, PACK_ZSTD);
    g_autoptr(Pack) news = pack_start(repo, (const char *[]){two, NULL}, (const char *[]){one, NULL}, PACK_ZSTD);
    g_assert_cmpuint(g_bytes_get_size(pack_finish(both, NULL)), <, 102000);
    g_assert_cmpuint(g_bytes_get_size(pack_finish(news, NULL)), <, 1000);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(DETECT_CASES); i++) {
        g_autofree char *path = g_strconcat("/git/detect/", DETECT_CASES[i].name, NULL);
        g_test_add_data_func(path, &DETECT_CASES[i], check_detection);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(LEND_CASES); i++) {
        g_autofree char *path = g_strconcat("/git/lend/", LEND_CASES[i].name, NULL);
        g_test_add_data_func(path, &LEND_CASES[i], check_lending);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(SOURCE_CASES); i++) {
        g_autofree char *path = g_strconcat("/git/source/", SOURCE_CASES[i].name, NULL);
        g_test_add_data_func(path, &SOURCE_CASES[i], check_source);
    }
    g_test_add_func("/git/remotes", test_remotes);
    g_test_add_func("/git/hunks-name-their-commits", test_hunks_name_their_commits);
    g_test_add_func("/git/dirty-commit-is-the-work-tree", test_dirty_commit_is_the_work_tree);
    g_test_add_func("/git/pack-leaves-out-what-is-known", test_pack_leaves_out_what_is_known);
    return g_test_run();
}
