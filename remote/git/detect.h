// How a commit's benchmarks are built, from its files: which tool to ask, about which modules, and on which JDK.
#pragma once

#include "analysis/jmh/declared.h"
#include "remote/git/repo.h"

enum { NEWEST_JAVA = 99 };

typedef struct {
    int least, most; // the releases on which the build can run
    int toolchain;   // one more that it compiles and measures with, or 0
} JavaNeed;

#define ANY_JAVA ((JavaNeed){0, NEWEST_JAVA, 0})

// What suits both; where nothing does, the second.
JavaNeed java_need_join(JavaNeed first, JavaNeed second);

// Paths are from the root. Lists may be NULL, and all is borrowed.
typedef struct {
    const char *head;
    const GPtrArray *sources; // head's files that declare the wanted benchmarks, the most wanted first
    const GPtrArray *lent;    // head's files that another commit is built with, so that it has the same benchmarks
    bool packaged;            // the build is to leave jars, and is not asked for its class path
} BuildWish;

typedef struct {
    char *command; // for a shell, at the root
    char *tool;    // "maven", "gradle", or "" if that is not known
    char *folder;  // where it runs
    bool has_wrapper;
    // What the tool is asked about: for Maven "main:MODULE" or "test:MODULE", for Gradle folders of source. Empty if
    // the command leaves jars.
    GStrv parts;
    GStrv modules;  // their folders
    GStrv left_out; // the modules of wanted sources that belong to another build
    JavaNeed java;
} Recipe;

void recipe_free(Recipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_free)

// For a command that the user gave.
Recipe *recipe_of_command(const char *command);

// These fail as repo_check_complete does.

// The benchmarks of a commit. The caller frees them.
Declared *repo_declared(Repo *repo, const char *commit, GError **err);

// Fails with REMOTE_ERROR_JAR too, if the benchmarks lie in no Maven or Gradle project.
Recipe *repo_detect_build(Repo *repo, const char *commit, const BuildWish *wish, GError **err);

// The same for all of its benchmarks.
Recipe *repo_detect_whole_build(Repo *repo, const char *commit, bool packaged, GError **err);

// The paths that `wish->lent` should have for base: the files of the wanted benchmarks that head added or changed, and
// what those need in order to be built. Never the code that they measure. `declared` is head's.
GPtrArray *repo_files_to_lend(Repo *repo, const char *base, const BuildWish *wish, const Declared *declared,
                              GError **err);

// Sorts paths so that those nearest to a file that differs come first. Of two modules that cannot be measured together,
// the run then takes the one that the change is about. Both commits must be complete.
void repo_sort_nearest_first(Repo *repo, const char *base, const char *head, GPtrArray *paths);

// Those files as a checkout of the commit has them: a table from each path to GBytes, or to NULL if it lacks that.
GHashTable *repo_read_files(Repo *repo, const char *commit, const GPtrArray *paths, GError **err);
