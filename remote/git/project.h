// A commit's files, as the detection of its build sees them. Folders are from the root, which is ".".
#pragma once

#include "remote/git/contents.h"
#include "remote/git/detect.h"

typedef struct {
    Repo *repo;
    GHashTable *files; // a path, to its Entry
} Project;

// With the files that the wish lends, unless that is NULL. Fails as repo_check_complete does.
Project *project_open(Repo *repo, const char *commit, const BuildWish *wish, GError **err);
void project_free(Project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

char *project_path(const char *folder, const char *name);
const Entry *project_file(const Project *project, const char *folder, const char *name);
char *project_text(const Project *project, const char *folder, const char *name); // empty if there is no such file

// Whether head adds or changes the file.
bool project_differs(const Project *base, const Project *head, const char *path);

// The nearest folder above `path` that has a file of one of those names, or NULL.
char *project_folder_above(const Project *project, const char *path, const char *const *names);
#define POM_FILES ((const char *const[]){"pom.xml", NULL})
#define GRADLE_FILES ((const char *const[]){"build.gradle", "build.gradle.kts", NULL})
#define GRADLE_SETTINGS ((const char *const[]){"settings.gradle", "settings.gradle.kts", NULL})

// `path` lies in `folder`.
const char *path_within(const char *path, const char *folder);

// Appends a space and the word, quoted for a shell.
void command_append(GString *command, const char *word);

// Sets the recipe's tool, folder and wrapper. Returns the word or words that start the tool in that folder.
char *recipe_set_tool(Recipe *recipe, const Project *project, const char *folder, const char *tool);

// Sets the command: that text, run in the recipe's folder.
void recipe_set_command(Recipe *recipe, const char *text);

// The highest release that the pattern's first group names in the text, as in "17" or "1.8"; 0 if none.
int java_release_in(const GRegex *pattern, const char *text);

// What a build needs that compiles for that release, which may be 0.
JavaNeed java_need_for(int release);

// A wanted file, and the folder of the build file above it.
typedef struct {
    const char *path;
    char *module;
} Source;

// The folder that tells one build from another, and the recipe for sources that all lie in the same.
char *maven_root(const Project *project, const char *module);
void maven_detect(const Project *project, const GArray *sources, bool packaged, Recipe *recipe);
char *gradle_root(const Project *project, const char *module);
void gradle_detect(const Project *project, const GArray *sources, bool packaged, Recipe *recipe);
