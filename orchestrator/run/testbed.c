#include "orchestrator/run/testbed.h"

#include "cloud/s3/s3.h"
#include "orchestrator/config/data.h"
#include "orchestrator/run/memory.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/pull.h"
#include "orchestrator/run/scenarios.h"
#include "remote/artifact.h"
#include "remote/classes/check.h"
#include "remote/scenario/scenario.h"
#include "remote/workspace/experiment.h"

Testbed *testbed_new(const Request *request, Control *control) {
    Testbed *testbed = g_new(Testbed, 1);
    *testbed = (Testbed){request, control, .data = g_array_new(FALSE, FALSE, sizeof(DataSource)),
                         .texts = g_string_chunk_new(256)};
    return testbed;
}

void testbed_free(Testbed *testbed) {
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        g_clear_pointer(&testbed->builds[side].cases, g_ptr_array_unref);
        g_clear_pointer(&testbed->builds[side].jars, classes_close);
    }
    g_clear_pointer(&testbed->workspace, workspace_free);
    g_clear_pointer(&testbed->host, host_free);
    g_clear_pointer(&testbed->pack, pack_free);
    testbed->control->lease = NULL;
    g_clear_pointer(&testbed->lease, lease_free);
    g_clear_pointer(&testbed->wanted, wanted_free);
    g_string_chunk_free(testbed->texts);
    g_array_unref(testbed->data);
    g_free(testbed);
}

static const char *keep_text(Testbed *testbed, char *text) {
    const char *kept = text ? g_string_chunk_insert(testbed->texts, text) : NULL;
    g_free(text);
    return kept;
}

static bool check_data(Testbed *testbed, const DataEntry *entry, GError **err) {
    const char *root = repo_root(testbed->request->repo);
    DataSource source = {.name = keep_text(testbed, data_entry_name(entry)),
                         .key = entry->from,
                         .path = keep_text(testbed, data_entry_path(entry, root)),
                         .into = entry->into,
                         .unpack = entry->unpack,
                         .strip = entry->strip,
                         .expect = entry->expect};
    g_array_append_val(testbed->data, source);
    gint64 size;
    return data_entry_probe(entry, root, &testbed->control->supervisor, &size, err);
}

bool testbed_check(Testbed *testbed, GError **err) {
    const Request *request = testbed->request;
    if (!repo_check_complete(request->repo, request->commits[ARM_BASE], err) ||
        !(testbed->wanted = wanted_find(request, err)))
        return false;
    for (guint i = 0; i < request->config->data->len; i++)
        if (!check_data(testbed, request->config->data->pdata[i], err))
            return false;
    if (!pull_check_token(request, err))
        return false;
    if (!request_rents(request))
        return true;
    testbed->control->lease = testbed->lease = lease_prepare(request->config, &testbed->control->supervisor, err);
    return testbed->lease && lease_check_budget(testbed->lease, request_max_cost(request), err);
}

bool testbed_rent(Testbed *testbed, RunStore *store, GError **err) {
    const Request *request = testbed->request;
    const char *commits[] = {request->commits[ARM_BASE], request->commits[ARM_HEAD], NULL};
    LeaseTerms terms = {store->record.id, store, testbed->control->started + testbed->control->max_time,
                        request_max_cost(request), request->options->keep};
    testbed->pack = pack_start(request->repo, commits, NULL, PACK_ZSTD); // while the server boots
    lease_reap(testbed->lease);
    return lease_rent(testbed->lease, &terms, err);
}

bool testbed_destroy(Testbed *testbed, GError **err) {
    progress_status(testbed->request->options->keep ? "leaving the server to its watchdog" : "destroying the server");
    return lease_end(testbed->lease, err);
}

static char *data_url(void *context, size_t index, GError **err) {
    const Testbed *testbed = context;
    return s3_download_url(((const DataEntry *)testbed->request->config->data->pdata[index])->from, err);
}

static void fill_options(Testbed *testbed, const RunStore *store) {
    const Request *request = testbed->request;
    const Config *config = request->config;
    testbed->workspace_options = (WorkspaceOptions){
        .run_id = store->record.id,
        .logs = keep_text(testbed, store_logs_folder(store)),
        .rented = testbed->lease != NULL,
        .untrusted = request->from_fork,
        .fresh =
            request->options->fresh || request->from_fork, // what a stranger's build leaves behind serves no later run
        .java_version = config->java.version,
        .java_args = config->java.args,
        .java = testbed->wanted->java,
        .tool = testbed->wanted->recipe->has_wrapper ? NULL : testbed->wanted->recipe->tool,
        .build = config->build,
        .wish = testbed->wanted->wish,
        .build_seconds = config->limits.build,
        .jars = config->jar,
        .workdir = config->workdir,
        .launch = keep_text(testbed, scenarios_launch(request)),
        .profiler_library = config->profile.library,
        .preload = config->preload.match ? g_regex_get_pattern(config->preload.match) : NULL,
        .data = (const DataSource *)testbed->data->data,
        .data_count = testbed->data->len,
        .data_url = data_url,
        .context = testbed,
    };
}

static bool record_host(Testbed *testbed, RunStore *store, GError **err) {
    const Request *request = testbed->request;
    const HostFacts *facts = workspace_facts(testbed->workspace);
    bool own = g_str_has_prefix(request->target, "ssh://"); // its name stays out of a report that is posted
    g_autofree char *description = testbed->lease
                                       ? lease_describe(testbed->lease)
                                       : g_strdup(own ? "own host, over SSH" : "the machine that ran jmhwhy");
    const char *profiler = request->config->profile.library ? "async-profiler" : "async-profiler " PROFILER_VERSION;
    progress_say("%s: %d cores, %s", testbed->lease ? description : testbed->host->name, facts->cores, facts->jdk);
    HostSummary host = {own ? "ssh" : request->target, description, facts->cpu, facts->cores, facts->jdk,
                        .profiler = profiler};
    return store_set_host(store, &host, err);
}

bool testbed_connect(Testbed *testbed, RunStore *store, GError **err) {
    SshTarget own = {.url = testbed->request->target};
    if (g_str_equal(testbed->request->target, "local"))
        testbed->host = host_local_new(&testbed->control->supervisor);
    else if (!(testbed->host = host_ssh_connect(testbed->lease ? lease_target(testbed->lease) : &own,
                                                &testbed->control->supervisor, err)))
        return false;
    fill_options(testbed, store);
    return (testbed->workspace = workspace_open(testbed->host, &testbed->workspace_options, err)) &&
           workspace_prepare(testbed->workspace, err) && record_host(testbed, store, err);
}

// A server that is about to be destroyed needs no tidying, and the delete must not wait for it.
bool testbed_leave(Testbed *testbed, GError **err) {
    bool doomed = testbed->lease && !testbed->request->options->keep;
    return !testbed->workspace || doomed || workspace_close(testbed->workspace, testbed->request->options->keep, err);
}

bool testbed_sync(Testbed *testbed, GError **err) {
    const Request *request = testbed->request;
    TreeSpec specs[] = {{"base", request->commits[ARM_BASE]}, {"head", request->commits[ARM_HEAD]}};
    return workspace_sync(testbed->workspace, request->repo, specs, G_N_ELEMENTS(specs), testbed->pack, err);
}

static bool read_build(Testbed *testbed, const char *name, Build *build, GError **err) {
    build->tree = workspace_tree(testbed->workspace, name);
    if (testbed->request->options->scenario)
        return (build->cases = scenarios_as_cases(testbed->request)) != NULL;
    GBytes *list = build->tree->benchmark_list;
    if (!(build->cases = benchlist_parse(g_bytes_get_data(list, NULL), g_bytes_get_size(list), err)))
        g_prefix_error(err, "the benchmark list of %s: ", name);
    for (guint i = 0; build->cases && build->tree->java && i < build->cases->len; i++) {
        BenchCase *bench = build->cases->pdata[i];
        bench->jvm = bench->jvm ? bench->jvm : g_strdup(build->tree->java);
    }
    return build->cases;
}

static bool fetch_code(Testbed *testbed, RunStore *store, GError **err) {
    const Request *request = testbed->request;
    if (!testbed->builds[ARM_BASE].jars || !testbed->builds[ARM_HEAD].jars) {
        control_remark(testbed->control, REMARK_NOTE, "A build left no jar, so no edit can be named, only a commit.");
        return true;
    }
    g_autoptr(GBytes) base = NULL, head = NULL;
    g_autoptr(json_t) changes =
        repo_changes(request->repo, request->commits[ARM_BASE], request->commits[ARM_HEAD], err);
    const HostFacts *facts = workspace_facts(testbed->workspace);
    return changes &&
           classes_fetch(testbed->builds[ARM_BASE].jars, testbed->builds[ARM_HEAD].jars, &base, &head, err) &&
           store_set_code(store, &(FetchedCode){{base, head}, changes, facts->jdk, facts->release}, err);
}

static void note_reuse(const Testbed *testbed) {
    const char *run = workspace_reused_from(testbed->workspace);
    if (run)
        control_remark(testbed->control, REMARK_NOTE,
                       "Both builds are reused from run `%s`, with their files as they were before its first fork; "
                       "--fresh builds them again.",
                       run);
    for (guint i = 0; i < testbed->data->len; i++)
        if (workspace_reused_data(testbed->workspace, i))
            control_remark(testbed->control, REMARK_NOTE, "The host's copy of `%s` is reused, as that has not changed.",
                           g_array_index(testbed->data, DataSource, i).name);
}

static void note_builds(const Testbed *testbed) {
    const Tree *base = testbed->builds[ARM_BASE].tree, *head = testbed->builds[ARM_HEAD].tree;
    g_autofree char *lent = wanted_list_paths(base->lent), *refused = wanted_list_paths(base->refused);
    g_autofree char *others = wanted_list_paths(head->recipe->left_out),
                    *built = wanted_list_paths(head->recipe->modules);
    if (*lent)
        control_remark(testbed->control, REMARK_NOTE,
                       "Head adds or changes benchmarks, so base was built with head's %s, and both sides run the same "
                       "ones. A difference between each side's own benchmarks may come from those edits.",
                       lent);
    if (*refused)
        control_remark(testbed->control, REMARK_WARNING,
                       "Base does not build with head's %s, so each side runs its own version, if it has one.",
                       refused);
    if (*others)
        control_remark(testbed->control, REMARK_WARNING,
                       "The benchmarks in %s are left out, since they belong to another build than those in %s; choose "
                       "them alone with --bench.",
                       others, built);
    for (char **warning = head->warnings; *warning; warning++)
        control_remark(testbed->control, REMARK_WARNING, "%s", *warning);
    if (base->java)
        control_remark(testbed->control, REMARK_NOTE,
                       "The two builds name different JDKs, and each side runs on its own.");
}

bool testbed_build(Testbed *testbed, RunStore *store, GError **err) {
    g_autofree char *jdk = g_strdup(workspace_facts(testbed->workspace)->jdk);
    if (!workspace_build(testbed->workspace, err) ||
        (!g_str_equal(jdk, workspace_facts(testbed->workspace)->jdk) && !record_host(testbed, store, err)))
        return false;
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        Build *build = &testbed->builds[side];
        if (!read_build(testbed, arm_name(side), build, err) ||
            (*build->tree->class_path &&
             !(build->jars = classes_open(testbed->host, (const char *const *)build->tree->class_path, err))))
            return false;
    }
    note_reuse(testbed);
    note_builds(testbed);
    if (!testbed->request->options->scenario)
        memory_save(testbed->request->repo, testbed->builds[ARM_HEAD].tree);
    return fetch_code(testbed, store, err);
}

const BenchCase *testbed_find_preload(const Testbed *testbed, const Build *build, GError **err) {
    const GRegex *pattern = testbed->request->config->preload.match;
    for (guint i = 0; i < build->cases->len; i++) {
        const BenchCase *bench = build->cases->pdata[i];
        if (g_regex_match(pattern, bench->benchmark->name, 0, NULL))
            return bench;
    }
    g_set_error(err, RUN_ERROR, RUN_ERROR_CONFIG, "`preload.match` (%s) matches no benchmark of %s",
                g_regex_get_pattern(pattern), build->tree->name);
    return NULL;
}

static bool load(Testbed *testbed, const Build *builds, size_t count, GError **err) {
    const Request *request = testbed->request;
    const Tree *trees[2];
    const BenchCase *benches[2];
    if (!workspace_place_data(testbed->workspace, err))
        return false;
    if (!request->config->preload.match)
        return workspace_save(testbed->workspace, err);
    for (size_t i = 0; i < count; i++) {
        trees[i] = builds[i].tree;
        if (!(benches[i] = testbed_find_preload(testbed, &builds[i], err)))
            return false;
    }
    return workspace_preload(testbed->workspace, trees, benches, count, request->config->preload.parallel,
                             request->config->preload.timeout, err) &&
           workspace_save(testbed->workspace, err);
}

bool testbed_load(Testbed *testbed, GError **err) {
    g_autoptr(GPtrArray) scenarios = scenarios_chosen(testbed->request);
    for (guint i = 0; i < scenarios->len; i++)
        if (!scenario_set_up(testbed->workspace, scenarios->pdata[i], err))
            return false;
    return (scenarios->len > 0 || workspace_prepare_profiler(testbed->workspace, err)) &&
           load(testbed, testbed->builds, 2, err) && workspace_settle(testbed->workspace, err);
}

static const Tree *build_commit(Testbed *testbed, const char *commit, GError **err) {
    g_autofree char *name = g_strdup_printf("commit-%.10s", commit);
    bool built = workspace_sync(testbed->workspace, testbed->request->repo, &(TreeSpec){name, commit}, 1, NULL, err) &&
                 workspace_build(testbed->workspace, err);
    return built ? workspace_tree(testbed->workspace, name) : NULL;
}

// Whether base, built again now, comes out as the reused build of it.
static bool rebuild_base(Testbed *testbed, bool *same, GError **err) {
    const Tree *tree = build_commit(testbed, testbed->request->commits[ARM_BASE], err);
    g_autoptr(HostJars) jars = tree ? classes_open(testbed->host, (const char *const *)tree->class_path, err) : NULL;
    g_autoptr(GBytes) earlier = NULL, again = NULL;
    if (!jars || !classes_fetch(testbed->builds[ARM_BASE].jars, jars, &earlier, &again, err))
        return false;
    g_autoptr(ClassPath) was = classpath_new(), is = classpath_new();
    if (!classpath_add(was, "base", earlier, err) || !classpath_add(is, "base", again, err))
        return false;
    g_autoptr(CodeDiff) code = code_compare(was, is, NULL, workspace_facts(testbed->workspace)->release);
    *same = code_units(code)->len == 0;
    return true;
}

bool testbed_check_inputs(Testbed *testbed, GError **err) {
    const char *run = workspace_reused_from(testbed->workspace);
    if (!run || !testbed->builds[ARM_BASE].jars)
        return true;
    if (!testbed->inputs_checked && !rebuild_base(testbed, &testbed->inputs_same, err))
        return false;
    testbed->inputs_checked = true;
    if (!testbed->inputs_same)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_BUILD,
                    "base no longer builds to what run %s built, so a new build cannot be compared with that run's; "
                    "run again with --fresh",
                    run);
    return testbed->inputs_same;
}

bool testbed_add_commit(Testbed *testbed, const char *commit, Build *build, GError **err) {
    const Tree *tree = testbed_check_inputs(testbed, err) ? build_commit(testbed, commit, err) : NULL;
    bool built = tree && read_build(testbed, tree->name, build, err) && load(testbed, build, 1, err);
    // Forks of other commits follow a failed build too.
    return workspace_settle(testbed->workspace, built ? err : NULL) && built;
}

bool testbed_copy_head(Testbed *testbed, const char *const *class_path, const GPtrArray *replaced, Build *build,
                       GError **err) {
    const Build *head = &testbed->builds[ARM_HEAD];
    const Config *config = testbed->request->config;
    if (!(build->tree = workspace_patched_tree(testbed->workspace, head->tree, err)) || !replaced ||
        !config->preload.match)
        return build->tree;
    g_autofree char *logs = workspace_preload_logs(head->tree);
    g_autoptr(CheckLog) log = check_read(testbed->host, logs, NULL, err);
    if (!log || !check_may_have_used(log, replaced))
        return log;
    progress_status("proof: loading the patched build's own data");
    const BenchCase *bench = testbed_find_preload(testbed, head, err);
    return bench && workspace_reload(testbed->workspace, head->tree, class_path, bench, config->preload.timeout, err);
}
