#include "remote/scenario/plan.h"

#include "analysis/text/pattern.h"
#include "remote/secrets.h"
#include "remote/workspace/profiler.h"
#include "remote/workspace/state.h"

#include <math.h>
#include <string.h>

enum { LOAD_PATIENCE = 60, SECONDS_TO_STOP = 90, SECONDS_FOR_MEMORY = 3600, SCRAPES = 30, MOST_TIMED_DUMPS = 100 };

static void set_text(GString *plan, const char *name, const char *value) {
    g_autofree char *quoted = g_shell_quote(value ? value : "");
    g_string_append_printf(plan, "%s=%s\n", name, quoted);
}

static void set_seconds(GString *plan, const char *name, double seconds) {
    g_string_append_printf(plan, "%s=%.0f\n", name, ceil(seconds));
}

static void add_call(GString *plan, const char *const *words) {
    g_autofree char *line = host_shell_line(words);
    g_string_append_printf(plan, "%s\n", line);
}

// The project's name is new in each sample, so nothing of the user's own is found or taken down.
static void set_compose_defaults(GString *plan, const Service *service) {
    g_auto(GStrv) call =
        pattern_groups(PATTERN("(?-i)\\b(docker|podman)([ -]compose)\\b([^;&|\\n]*?) up\\b"), service->start);
    if (!call)
        return;
    g_autofree char *named = pattern_group(PATTERN("(?-i) (?:-p|--project-name)[ =](\\S+)"), call[3]);
    const char *engine = call[1], *project = named ? named : "\"$COMPOSE_PROJECT_NAME\"";
    g_autofree char *filter = g_strdup_printf("-q --filter label=com.docker.compose.project=%s", project);
    g_autofree char *pids =
        g_strdup_printf("%s ps %s | xargs -r %s inspect -f '{{.State.Pid}}'", engine, filter, engine);
    g_autofree char *volumes = g_strdup_printf("; %s volume ls %s | xargs -r %s volume rm", engine, filter, engine);
    // Compose 2 needs only the project's name, and podman-compose also the options that name its files.
    g_autofree char *down = g_strdup_printf("-p %s down%s", project, named ? "" : " --rmi local");
    g_autofree char *stop = g_strdup_printf("%s%s %s || %s%s%s %s%s", engine, call[2], down, engine, call[2], call[3],
                                            down, named ? "" : volumes);
    // An image that is there already would give both sides the same code.
    g_autoptr(GString) start = g_string_new(service->start);
    g_autofree char *building = g_strconcat(call[0], " --build", NULL);
    if (!pattern_matches(PATTERN("(?-i) --(no-)?build(\\s|$)"), service->start))
        g_string_replace(start, call[0], building, 1);
    set_text(plan, "start", start->str);
    set_text(plan, "pids", service->pids ? service->pids : pids);
    set_text(plan, "stop", service->stop ? service->stop : stop);
}

// Takes "host:6060" as `jmhwhy profile --url` does.
static char *pprof_address(const char *typed) {
    g_autofree char *address = typed ? pattern_replace(PATTERN("/+$"), typed, "") : NULL;
    return !address || pattern_matches(PATTERN("[^:/]/"), address) ? g_steal_pointer(&address)
                                                                   : g_strconcat(address, "/debug/pprof", NULL);
}

static void add_service(GString *plan, const Service *service, guint index) {
    g_autofree char *variable = g_strdelimit(g_ascii_strup(service->name, -1), "-", '_');
    g_autofree char *pprof = pprof_address(service->pprof);
    const char *const settings[][2] = {
        {"name", service->name}, {"variable", variable},  {"start", service->start},     {"ready", service->ready},
        {"stop", service->stop}, {"pids", service->pids}, {"metrics", service->metrics}, {"pprof", pprof}};
    g_string_append_printf(plan, "service_%u() {\n", index + 1);
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        set_text(plan, settings[i][0], settings[i][1]);
    set_compose_defaults(plan, service);
    g_string_append(plan, "}\n");
}

static void lend_files_of(GString *plan, const char *command, bool always) {
    g_auto(GStrv) words = g_strsplit_set(command ? command : "", " \t\n'\";&|<>()", -1);
    g_auto(GStrv) call = words_join(WORDS("lend_files", always ? "always" : ""), (const char *const *)words);
    add_call(plan, (const char *const *)call);
}

static bool add_preparation(GString *plan, const SampleOrder *order, GError **err) {
    const ForkSpec *fork = order->fork;
    g_autofree char *heads = g_strconcat(order->head->path, "/", NULL);
    g_string_append(plan, "prepare_tree() {\n");
    lend_files_of(plan, order->scenario->load, true);
    for (guint i = 0; i < order->scenario->services->len; i++) {
        const Service *service = order->scenario->services->pdata[i];
        lend_files_of(plan, service->start, false);
        lend_files_of(plan, service->ready, false);
    }
    for (const char *const *pair = fork->class_path; pair && *pair; pair += 2) {
        if (!g_str_has_prefix(pair[1], heads)) {
            g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR, "%s lies outside the work tree, and is not patched",
                        pair[1]);
            return false;
        }
        add_call(plan, WORDS("put_in_place", pair[0], fork->tree->path, pair[1] + strlen(heads)));
    }
    g_string_append(plan, "}\n");
    return true;
}

static int ascending(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static void set_dumps(GString *plan, const SampleOrder *order) {
    const Scenario *scenario = order->scenario;
    for (const char *const *when = WORDS("start", "peak", "end", "oom"); *when; when++) {
        bool wanted = g_ptr_array_find_with_equal_func(scenario->heap_dumps, *when, g_str_equal, NULL);
        g_string_append_printf(plan, "dump_%s=%s\n", *when,
                               wanted && (order->memory || g_str_equal(*when, "oom")) ? "yes" : "");
    }
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; order->memory && i < scenario->heap_dumps->len; i++) {
        double seconds = 0;
        bool repeats = false;
        if (!heap_dump_time(scenario->heap_dumps->pdata[i], &seconds, &repeats))
            continue;
        for (int n = 1; n <= (repeats ? MOST_TIMED_DUMPS : 1) && n * seconds < scenario->measure; n++)
            g_array_append_vals(times, &(int){(int)round(n * seconds)}, 1);
    }
    g_array_sort(times, ascending);
    g_string_append(plan, "dump_times='");
    for (guint i = 0; i < times->len; i++)
        g_string_append_printf(plan, "%d ", g_array_index(times, int, i));
    g_string_append(plan, "'\n");
}

static void set_profile(GString *plan, const SampleOrder *order) {
    const char *event = order->fork->event;
    gint64 interval = profiler_asked_interval(order->fork);
    g_autofree char *options =
        order->memory ? g_strdup_printf("event=alloc,alloc=%d,live", ALLOCATION_BYTES)
        : !event      ? NULL
        : interval    ? g_strdup_printf("event=%s,interval=%" G_GINT64_FORMAT ",threads,ann", event, interval)
        : g_str_equal(event, "alloc") ? g_strdup_printf("event=alloc,alloc=%d,threads,ann,total", ALLOCATION_BYTES)
                                      : g_strdup("event=lock,threads,ann,total");
    set_text(plan, "profile", options);
    set_text(plan, "memory", order->memory ? "yes" : NULL);
    set_text(plan, "pprof_page",
             g_strcmp0(event, "cpu") == 0     ? "profile"
             : g_strcmp0(event, "alloc") == 0 ? "allocs"
             : g_strcmp0(event, "lock") == 0  ? "mutex"
                                              : NULL);
}

// As JAVA_TOOL_OPTIONS has them: split at blanks, with quotes but no escapes.
static void set_java_options(GString *plan, const Workspace *workspace, const ForkSpec *fork) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    words_add(builder, workspace->options.java_args);
    g_auto(GStrv) configured = g_strv_builder_end(builder);
    g_auto(GStrv) options = words_join((const char *const *)configured, fork->jvm_args);
    g_autoptr(GString) line = g_string_new(NULL);
    for (char **option = options; *option; option++) {
        const char *quote = !strpbrk(*option, " \t\"'") ? "" : strchr(*option, '\'') ? "\"" : "'";
        g_string_append_printf(line, "%s%s%s%s", line->len ? " " : "", quote, *option, quote);
    }
    set_text(plan, "java_options", line->str);
    set_text(plan, "tests_options", fork->jvm_args && !fork->event ? "yes" : NULL);
}

GBytes *plan_write(const Workspace *workspace, const SampleOrder *order, const char *attacher, GError **err) {
    const Scenario *scenario = order->scenario;
    const Tree *tree = order->fork->tree;
    g_autoptr(GString) plan = g_string_new(NULL);
    g_autofree char *folder = workspace_workdir(workspace, tree), *heads = workspace_workdir(workspace, order->head);
    g_autofree char *project = g_strdup_printf("jmhwhy-%08x%08x", g_random_int(), g_random_int());
    const char *const settings[][2] = {
        {"attacher", attacher}, {"profiler", workspace->profiler},   {"folder", folder},   {"head_folder", heads},
        {"side", tree->name},   {"java_home", workspace->java_home}, {"project", project}, {"load", scenario->load}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        set_text(plan, settings[i][0], settings[i][1]);
    set_seconds(plan, "warmup", scenario->warmup);
    set_seconds(plan, "measure", scenario->measure);
    set_seconds(plan, "ready_seconds", scenario->ready_timeout);
    set_seconds(plan, "scrape_seconds", scenario->measure / SCRAPES);
    set_seconds(plan, "load_patience", order->memory ? SECONDS_FOR_MEMORY : LOAD_PATIENCE);
    set_java_options(plan, workspace, order->fork);
    set_profile(plan, order);
    set_dumps(plan, order);
    g_string_append_printf(plan, "services=%u\n", scenario->services->len);
    for (guint i = 0; i < scenario->services->len; i++)
        add_service(plan, scenario->services->pdata[i], i);
    if (!add_preparation(plan, order, err))
        return NULL;
    g_string_append(plan, "# end\n");
    return g_string_free_to_bytes(g_steal_pointer(&plan));
}

double plan_deadline(const SampleOrder *order) {
    const Scenario *scenario = order->scenario;
    double services = scenario->services->len * (2 * scenario->ready_timeout + SECONDS_TO_STOP);
    double loads = 2 * (scenario->warmup + scenario->measure + LOAD_PATIENCE + SECONDS_TO_STOP);
    return (order->fork->deadline > 0 ? order->fork->deadline : ceil(services + loads)) +
           (order->memory ? SECONDS_FOR_MEMORY : 0);
}

char *plan_describe(const Scenario *scenario) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < scenario->services->len; i++)
        g_string_append_printf(text, "%s &\n", ((const Service *)scenario->services->pdata[i])->start);
    return secrets_hide(g_string_append(text, scenario->load)->str);
}
