// The Maven command that builds some modules. The POMs' text only says what to ask for; Maven gives the class path.
#include "analysis/text/pattern.h"
#include "remote/git/project.h"

#include <string.h>

// Checks and documents cost time, can fail on an older commit, and change no class. A POM may pin
// `skipTests`, so the older switch is given too.
#define MAVEN_OPTIONS                                                                                                  \
    " -B -q -DskipTests -Dmaven.test.skip.exec "                                                                       \
    "-Dmaven.javadoc.skip -Dmaven.source.skip -Dgpg.skip -Dcheckstyle.skip -Dspotless.check.skip "                     \
    "-Drat.skip -Dlicense.skip -Denforcer.skip -Danimal.sniffer.skip -Djacoco.skip -Dspotbugs.skip -Dpmd.skip "        \
    "-Djapicmp.skip"
#define DEPENDENCY_PLUGIN " org.apache.maven.plugins:maven-dependency-plugin:3.6.1"

// Without its comments, and the dependencies that it only gives versions to.
static char *read_pom(const Project *project, const char *module) {
    g_autofree char *text = project_text(project, module, "pom.xml");
    return pattern_replace(PATTERN("(?s)<!--.*?-->|<dependencyManagement>.*?</dependencyManagement>"), text, "");
}

// The module's POM, and then those of the folders above it, which it usually inherits from.
static char *read_poms(const Project *project, const char *module) {
    g_autofree char *own = read_pom(project, module), *above = project_folder_above(project, module, POM_FILES);
    g_autofree char *inherited = above && strstr(own, "<parent>") ? read_poms(project, above) : NULL;
    return g_strconcat(own, inherited, NULL);
}

static char *without_profiles(const char *poms) {
    return pattern_replace(PATTERN("(?s)<profiles>.*?</profiles>"), poms, "");
}

// What is gathered on the way to the command.
typedef struct {
    GString *profiles; // options, each after a space
    bool runs_programs;
} Switches;

static void activate(Switches *switches, const char *profile) {
    g_autofree char *rest =
        pattern_replace(PATTERN("(?s)<(build|repositories|pluginRepositories)>.*?</\\1>"), profile, "");
    g_autofree char *id = pattern_group(PATTERN("<id>\\s*(.*?)\\s*</id>"), rest), *option = g_strconcat("-P", id, NULL);
    g_autoptr(GString) word = g_string_new(NULL);
    command_append(word, option);
    g_autofree char *have = g_strconcat(switches->profiles->str, " ", NULL),
                    *sought = g_strconcat(word->str, " ", NULL);
    if (id && !strstr(have, sought))
        g_string_append(switches->profiles, word->str);
}

// The text of the first profile that matches, or NULL.
static char *find_profile(const char *poms, const GRegex *pattern) {
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(PATTERN("(?s)<profile>.*?</profile>"), poms, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *profile = g_match_info_fetch(match, 0);
        if (pattern_matches(pattern, profile))
            return g_steal_pointer(&profile);
    }
    return NULL;
}

// Whether the POM in `parent` has that module. If only a profile adds it, that is activated.
static bool lists_module(const Project *project, const char *parent, const char *module, Switches *switches) {
    g_autofree char *pom = read_pom(project, parent), *plain = without_profiles(pom);
    g_autofree char *name = g_regex_escape_string(path_within(module, parent), -1);
    g_autofree char *pattern = g_strdup_printf("<(module|subproject)>\\s*(\\./)?%s(/|/pom\\.xml)?\\s*</", name);
    g_autoptr(GRegex) listing = g_regex_new(pattern, 0, 0, NULL);
    if (!listing || pattern_matches(listing, plain))
        return listing;
    g_autofree char *profile = find_profile(pom, listing);
    if (profile && switches)
        activate(switches, profile);
    return profile;
}

// The top of the chain of POMs that list one another down to `module`. `switches` may be NULL.
static char *reactor_of(const Project *project, const char *module, Switches *switches) {
    for (char *above = project_folder_above(project, module, POM_FILES); above;) {
        g_autofree char *parent = above;
        if (lists_module(project, parent, module, switches))
            return reactor_of(project, parent, switches);
        above = project_folder_above(project, parent, POM_FILES);
    }
    return g_strdup(module);
}

char *maven_root(const Project *project, const char *module) {
    return reactor_of(project, module, NULL);
}

// A profile may be what brings JMH, adds the benchmarks' folder, or stops them from being excluded.
static void switch_on_benchmarks(const char *poms, const char *path, Switches *switches) {
    g_autofree char *plain = without_profiles(poms);
    g_autofree char *folder = pattern_group(PATTERN("^(src/(?!main/|test/)[^/]+)/"), path);
    g_autofree char *escaped = folder && !strstr(plain, folder) ? g_regex_escape_string(folder, -1) : NULL;
    g_autoptr(GRegex) adding = escaped ? g_regex_new(escaped, 0, 0, NULL) : NULL;
    g_autofree char *compiler = pattern_replace(PATTERN("(?s)maven-(surefire|failsafe)-plugin.*?</plugin>"), plain, "");
    const GRegex *needs[] = {
        strstr(plain, "jmh-core") ? NULL : PATTERN("jmh-core"),
        adding,
        pattern_matches(PATTERN("<(test)?exclude>[^<]*(bench|jmh)"), compiler) ? PATTERN("<id>[^<]*(bench|jmh)") : NULL,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        g_autofree char *profile = needs[i] ? find_profile(poms, needs[i]) : NULL;
        if (profile)
            activate(switches, profile);
        switches->runs_programs |= profile && strstr(profile, "exec-maven-plugin"); // as a rule, the benchmarks
    }
}

// The release that the first such element gives, directly or through properties; 0 if none does.
static int release_of(const char *poms, const GRegex *element) {
    g_autofree char *value = pattern_group(element, poms);
    for (int depth = 0; value && g_str_has_prefix(value, "${") && depth < 8; depth++) {
        g_autofree char *name = g_steal_pointer(&value);
        g_autofree char *tag = g_strdup_printf("<%.*s>", (int)strcspn(name + 2, "}"), name + 2);
        const char *found = strstr(poms, tag);
        value = found ? g_strstrip(g_strndup(found + strlen(tag), strcspn(found + strlen(tag), "<"))) : NULL;
    }
    return value ? java_release_in(PATTERN("^\\[?([\\d.]+)"), value) : 0;
}

static JavaNeed java_of(const char *poms, bool *has_toolchain) {
    g_autofree char *plain = without_profiles(poms);
    int toolchain = release_of(plain, PATTERN("(?s)<toolchains>\\s*<jdk>.*?<version>\\s*([^<]+)"));
    *has_toolchain |= toolchain > 0;
    if (toolchain)
        return (JavaNeed){
            toolchain, pattern_matches(PATTERN("<jdk>\\s*<version>\\s*\\[[^<]*,"), plain) ? NEWEST_JAVA : toolchain, 0};
    const GRegex *places[] = {
        PATTERN("<(?:maven\\.compiler\\.)?release>\\s*([\\d$][^<]*)"),
        PATTERN("<(?:maven\\.compiler\\.)?target>\\s*([\\d$][^<]*)"),
        // The usual properties through which a parent outside the repository is told.
        PATTERN("<(?:(?:java|jdk)\\.?version|[\\w.]*targetJdk)>\\s*([\\d$][^<]*)"),
    };
    int release = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(places) && release == 0; i++)
        release = release_of(plain, places[i]);
    return java_need_for(release);
}

static bool is_among_tests(const Project *project, const Source *source) {
    g_autofree char *pom = read_poms(project, source->module);
    return !g_str_has_prefix(path_within(source->path, source->module), "src/main/") ||
           pattern_matches(PATTERN("jmh-core</artifactId>(?:(?!</dependency>)[\\s\\S])*<scope>\\s*(provided|test)"),
                           pom);
}

// The benchmarks' own module needs no jar. Those that it depends on may shade or bundle theirs.
static void append_goals(GString *command, bool packaged, bool tests, bool alone) {
    if (packaged) {
        g_string_append_printf(command, " package%s dependency:copy-dependencies", tests ? " jar:test-jar" : "");
        return;
    }
    g_string_append(command, !alone ? " package" : tests ? " process-test-classes" : " process-classes");
    g_string_append_printf(command, DEPENDENCY_PLUGIN ":build-classpath -DincludeScope=%s", tests ? "test" : "runtime");
    command_append(command, "-Dmdep.outputFile=${project.build.directory}/jmhwhy.classpath");
}

static bool module_is_among_tests(const Project *project, const GArray *sources, const char *module,
                                  Switches *switches) {
    g_autofree char *poms = read_poms(project, module), *last = NULL;
    bool tests = false;
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        g_autofree char *set = g_str_equal(source->module, module)
                                   ? pattern_group(PATTERN("^((?:[^/]*/){0,2})"), path_within(source->path, module))
                                   : NULL;
        if (!set || g_strcmp0(set, last) == 0)
            continue;
        switch_on_benchmarks(poms, set, switches);
        tests |= is_among_tests(project, source);
        g_free(last);
        last = g_steal_pointer(&set);
    }
    return tests;
}

void maven_detect(const Project *project, const GArray *sources, bool packaged, Recipe *recipe) {
    g_autoptr(GString) profiles = g_string_new(NULL), selected = g_string_new(NULL);
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    g_autofree char *reactor = maven_root(project, *recipe->modules);
    // Benchmarks outside the project's reactor depend on its installed jars.
    g_autofree char *above = project_folder_above(project, reactor, POM_FILES);
    g_autofree char *library = above ? maven_root(project, above) : NULL;
    g_autofree char *library_poms = library ? read_poms(project, library) : g_strdup("");
    Switches switches = {profiles, false};
    bool tests = false, has_toolchain = false;
    recipe->java = java_of(library_poms, &has_toolchain);
    for (char **module = recipe->modules; *module; module++) {
        g_free(reactor_of(project, *module, &switches));
        bool own_tests = module_is_among_tests(project, sources, *module, &switches);
        g_autofree char *part = g_strconcat(own_tests ? "test:" : "main:", *module, NULL),
                        *poms = read_poms(project, *module);
        g_strv_builder_add_many(parts, packaged ? NULL : part, NULL);
        g_string_append_printf(selected, "%s%s", selected->len ? "," : "", path_within(*module, reactor));
        recipe->java = java_need_join(recipe->java, java_of(poms, &has_toolchain));
        tests |= own_tests;
    }
    recipe->parts = g_strv_builder_end(parts);

    g_autofree char *tool = recipe_set_tool(recipe, project, library ? library : reactor, "maven");
    g_autofree char *start =
        g_strconcat(tool, MAVEN_OPTIONS, has_toolchain ? " -gt \"${JMHWHY_TOOLCHAINS}\"" : "", NULL);
    g_autofree char *top = read_pom(project, reactor);
    g_autoptr(GString) command = g_string_new(start);
    if (library) {
        g_string_append_printf(command, " install && %s -f", start);
        command_append(command, path_within(reactor, library));
    }
    g_string_append_printf(command, "%s%s", profiles->str, switches.runs_programs ? " -Dexec.skip" : "");
    bool alone = g_str_equal(selected->str, ".");
    if (!alone || strstr(top, "<module>")) {
        g_string_append(command, " -am -pl");
        command_append(command, selected->str);
    }
    append_goals(command, packaged, tests, alone);
    recipe_set_command(recipe, command->str);
}
