// The build command of an ordinary Maven or Gradle project, from a commit's files.
#include "remote/git/contents.h"
#include "remote/git/objects.h"
#include "remote/host/host.h"

#include <string.h>

// Checks and documents cost time, can fail on an older commit, and change no class.
#define MAVEN_OPTIONS                                                                                                  \
    "-B -q -DskipTests -Dmaven.javadoc.skip -Dgpg.skip -Dcheckstyle.skip -Dspotless.check.skip -Drat.skip"
#define COPY_DEPENDENCIES "dependency:copy-dependencies"

typedef struct {
    Repo *repo;
    const GPtrArray *files;
} Project;

static const Entry *find_file(const Project *project, const char *folder, const char *name) {
    g_autofree char *path = g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
    for (guint i = 0; i < project->files->len; i++)
        if (g_str_equal(((const Entry *)project->files->pdata[i])->path, path))
            return project->files->pdata[i];
    return NULL;
}

// The nearest folder above `folder` that has such a file, or NULL.
static char *folder_above(const Project *project, const char *folder, const char *name) {
    if (g_str_equal(folder, "."))
        return NULL;
    g_autofree char *parent = g_path_get_dirname(folder);
    return find_file(project, parent, name) ? g_steal_pointer(&parent) : folder_above(project, parent, name);
}

static const char *relative_to(const char *path, const char *folder) {
    return g_str_equal(folder, ".") ? path : path + strlen(folder) + 1;
}

static char *quote(const char *word) {
    return host_shell_line((const char *[]){word, NULL});
}

// "cd FOLDER && ./wrapper", as far as that is needed.
static void append_tool(GString *command, const Project *project, const char *folder, const char *wrapper_name,
                        const char *tool) {
    g_autofree char *quoted = quote(folder);
    if (!g_str_equal(folder, "."))
        g_string_append_printf(command, "cd %s && ", quoted);
    const Entry *wrapper = find_file(project, folder, wrapper_name);
    g_string_append(command, !wrapper ? "" : wrapper->executable ? "./" : "sh ");
    g_string_append(command, wrapper ? wrapper_name : tool);
}

// Without its comments, and the dependencies that it only gives versions to.
static char *read_pom(const Project *project, const Entry *pom) {
    g_autofree char *text = repo_entry_text(project->repo, pom);
    g_autoptr(GRegex) idle =
        g_regex_new("<!--.*?-->|<dependencyManagement>.*?</dependencyManagement>", G_REGEX_DOTALL, 0, NULL);
    char *rest = g_regex_replace_literal(idle, text, -1, 0, "", 0, NULL);
    return rest ? rest : g_steal_pointer(&text);
}

// Whether the POM in `parent` has that module. If a profile adds it, so does `profiles`.
static bool lists_module(const Project *project, const char *parent, const char *module, GString *profiles) {
    g_autofree char *pom = read_pom(project, find_file(project, parent, "pom.xml"));
    g_autofree char *name = g_regex_escape_string(relative_to(module, parent), -1);
    g_autofree char *pattern = g_strdup_printf("<module>\\s*(\\./)?%s/?\\s*</module>", name);
    g_autoptr(GRegex) listing = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int at = 0;
    if (!listing || !g_regex_match(listing, pom, 0, &match) || !g_match_info_fetch_pos(match, 0, &at, NULL))
        return false;
    const char *profile = g_strrstr_len(pom, at, "<profile>");
    const char *end = profile ? strstr(profile, "</profile>") : NULL;
    const char *id = end && end > pom + at ? g_strstr_len(profile, end - profile, "<id>") : NULL;
    if (id) {
        id += strlen("<id>");
        g_autofree char *word = g_strstrip(g_strndup(id, strcspn(id, "<")));
        g_autofree char *quoted = quote(word);
        g_string_append_printf(profiles, " -P%s", quoted);
    }
    return true;
}

// The top of the chain of POMs that list one another down to `module`.
static char *reactor_of(const Project *project, const char *module, GString *profiles) {
    for (char *above = folder_above(project, module, "pom.xml"); above;) {
        g_autofree char *parent = above;
        if (lists_module(project, parent, module, profiles))
            return reactor_of(project, parent, profiles);
        above = folder_above(project, parent, "pom.xml");
    }
    return g_strdup(module);
}

// `sources` is a folder of the module, with a final slash.
static bool has_benchmarks(const Project *project, const char *module, const char *sources) {
    g_autofree char *folder = g_str_equal(module, ".") ? g_strdup(sources) : g_strconcat(module, "/", sources, NULL);
    for (guint i = 0; i < project->files->len; i++) {
        const Entry *file = project->files->pdata[i];
        g_autofree char *text = g_str_has_prefix(file->path, folder) ? repo_entry_text(project->repo, file) : NULL;
        if (text && strstr(text, "@Benchmark"))
            return true;
    }
    return false;
}

// A module that shades no jar has its dependencies copied beside its own, and benchmarks among its tests get a jar.
static const char *maven_goals(const Project *project, const char *module) {
    g_autofree char *pom = read_pom(project, find_file(project, module, "pom.xml"));
    if (has_benchmarks(project, module, "src/test/") && !has_benchmarks(project, module, "src/main/"))
        return "package jar:test-jar " COPY_DEPENDENCIES;
    return strstr(pom, "maven-shade-plugin") ? "package" : "package " COPY_DEPENDENCIES;
}

static char *maven_command(const Project *project, const char *module) {
    g_autoptr(GString) profiles = g_string_new(NULL);
    g_autofree char *reactor = reactor_of(project, module, profiles);
    // Benchmarks outside the project's reactor depend on its installed jars.
    g_autofree char *library = folder_above(project, reactor, "pom.xml");
    GString *command = g_string_new(NULL);
    append_tool(command, project, library ? library : reactor, "mvnw", "mvn");
    if (library) {
        g_autofree char *pom = quote(relative_to(reactor, library));
        g_string_append(command, " " MAVEN_OPTIONS " install && ");
        g_string_append(command, find_file(project, library, "mvnw") ? "sh mvnw" : "mvn");
        g_string_append_printf(command, " -f %s", pom);
    }
    g_string_append_printf(command, " " MAVEN_OPTIONS "%s", profiles->str);
    if (!g_str_equal(module, reactor)) {
        g_autofree char *quoted = quote(relative_to(module, reactor));
        g_string_append_printf(command, " -pl %s -am", quoted);
    }
    g_string_append_printf(command, " %s", maven_goals(project, module));
    return g_string_free(command, false);
}

static char *detect_maven(const Project *project) {
    g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < project->files->len; i++) {
        const Entry *file = project->files->pdata[i];
        if (!g_str_equal(file->path, "pom.xml") && !g_str_has_suffix(file->path, "/pom.xml"))
            continue;
        g_autofree char *pom = read_pom(project, file);
        if (strstr(pom, "jmh-core") || strstr(pom, "jmh-generator"))
            g_ptr_array_add(modules, g_path_get_dirname(file->path));
    }
    if (modules->len <= 1)
        return modules->len ? maven_command(project, modules->pdata[0]) : NULL;
    const char *found = NULL;
    guint count = 0;
    for (guint i = 0; i < modules->len; i++)
        if (has_benchmarks(project, modules->pdata[i], "src/") && count++ == 0)
            found = modules->pdata[i];
    // With several, everything is built, and `jar` chooses.
    if (count != 1 && find_file(project, ".", "pom.xml"))
        found = ".";
    return found ? maven_command(project, found) : NULL;
}

static char *gradle_root(const Project *project, const char *folder) {
    bool is_root = find_file(project, folder, "settings.gradle") || find_file(project, folder, "settings.gradle.kts");
    bool holds_plugins = g_str_has_suffix(folder, "buildSrc") || g_str_has_suffix(folder, "build-logic");
    if (g_str_equal(folder, ".") || (is_root && !holds_plugins))
        return g_strdup(folder);
    g_autofree char *parent = g_path_get_dirname(folder);
    return gradle_root(project, parent);
}

static char *detect_gradle(const Project *project) {
    for (guint i = 0; i < project->files->len; i++) {
        const Entry *file = project->files->pdata[i];
        if (!g_str_has_suffix(file->path, ".gradle") && !g_str_has_suffix(file->path, ".gradle.kts") &&
            !g_str_has_suffix(file->path, ".versions.toml"))
            continue;
        g_autofree char *text = repo_entry_text(project->repo, file);
        if (!strstr(text, "me.champeau.jmh") && !strstr(text, "me.champeau.gradle.jmh"))
            continue;
        g_autofree char *folder = g_path_get_dirname(file->path);
        g_autofree char *root = gradle_root(project, folder);
        GString *command = g_string_new(NULL);
        append_tool(command, project, root, "gradlew", "gradle");
        return g_string_free(g_string_append(command, " --no-daemon -q jmhJar"), false);
    }
    return NULL;
}

char *repo_detect_build(Repo *repo, const char *commit, GError **err) {
    const Contents *contents = repo_contents(repo, commit, err);
    if (!contents)
        return NULL;
    Project project = {repo, contents->files};
    char *command = detect_maven(&project);
    if (!command && !(command = detect_gradle(&project)))
        g_set_error(
            err, REMOTE_ERROR, REMOTE_ERROR_JAR,
            "commit %.10s has no pom.xml that uses jmh-core, and no Gradle build with the me.champeau.jmh plugin",
            commit);
    return command;
}
