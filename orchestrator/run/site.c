#include "orchestrator/run/site.h"

#include "cloud/s3/s3.h"
#include "orchestrator/config/data.h"
#include "orchestrator/files.h"
#include "orchestrator/run/folder.h"
#include "orchestrator/run/memory.h"
#include "orchestrator/run/progress.h"
#include "orchestrator/run/pull.h"
#include "remote/artifact.h"

static const char *keep_text(Run *run, char *text) {
    const char *kept = text ? g_string_chunk_insert(run->texts, text) : NULL;
    g_free(text);
    return kept;
}

static bool check_data(Run *run, const DataEntry *entry, GError **err) {
    const char *root = repo_root(run->repo);
    DataSource source = {.name = keep_text(run, data_entry_name(entry)),
                         .key = entry->from,
                         .path = keep_text(run, data_entry_path(entry, root)),
                         .into = entry->into,
                         .unpack = entry->unpack,
                         .strip = entry->strip,
                         .expect = entry->expect};
    g_array_append_val(run->data, source);
    gint64 size;
    return data_entry_probe(entry, root, &run->supervisor, &size, err);
}

bool site_check(Run *run, GError **err) {
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        if (!repo_check_complete(run->repo, run->commits[side], err))
            return false;
        g_autofree char *build = run->config->build ? NULL : repo_detect_build(run->repo, run->commits[side], err);
        if (!run->config->build && !build)
            return false;
    }
    for (guint i = 0; i < run->config->data->len; i++)
        if (!check_data(run, run->config->data->pdata[i], err))
            return false;
    if (!pull_check_token(run, err))
        return false;
    return !g_str_equal(run->target, "hetzner") || ((run->lease = lease_prepare(run->config, &run->supervisor, err)) &&
                                                    lease_check_budget(run->lease, run_max_cost(run), err));
}

bool site_rent(Run *run, GError **err) {
    const char *commits[] = {run->commits[ARM_BASE], run->commits[ARM_HEAD], NULL};
    LeaseTerms terms = {run->id, run->journal, run->deadline, run_max_cost(run), run->options->keep};
    run->pack = pack_start(run->repo, commits, NULL, PACK_ZSTD); // while the server boots
    lease_reap(run->lease);
    return lease_rent(run->lease, &terms, err);
}

bool site_destroy(Run *run, GError **err) {
    progress_status(run->options->keep ? "leaving the server to its watchdog" : "destroying the server");
    return lease_end(run->lease, err);
}

static char *data_url(void *context, size_t index, GError **err) {
    const Run *run = context;
    return s3_download_url(((const DataEntry *)run->config->data->pdata[index])->from, err);
}

static void fill_options(Run *run) {
    const Config *config = run->config;
    run->workspace_options = (WorkspaceOptions){
        .run_id = run->id,
        .logs = keep_text(run, run_folder_path(run, "logs")),
        .rented = run->lease != NULL,
        .fresh = run->options->fresh || run->from_fork, // what a stranger's build leaves behind serves no later run
        .java_version = config->java.version,
        .java_args = config->java.args,
        .build = config->build,
        .build_seconds = config->limits.build,
        .jars = config->jar,
        .workdir = config->workdir,
        .profiler_library = config->profile.library,
        .preload = config->preload.match ? g_regex_get_pattern(config->preload.match) : NULL,
        .data = (const DataSource *)run->data->data,
        .data_count = run->data->len,
        .data_url = data_url,
        .context = run,
    };
}

static bool record_host(Run *run, GError **err) {
    const HostFacts *facts = workspace_facts(run->workspace);
    bool own = g_str_has_prefix(run->target, "ssh://"); // its name stays out of a report that is posted
    g_autofree char *description =
        run->lease ? lease_describe(run->lease) : g_strdup(own ? "own host, over SSH" : "the machine that ran jmhwhy");
    const char *profiler = run->config->profile.library ? "async-profiler" : "async-profiler " PROFILER_VERSION;
    progress_say("%s: %d cores, %s", run->lease ? description : run->host->name, facts->cores, facts->jdk);
    return run_record(run, "host",
                      json_pack("{s:{s:s, s:o, s:o, s:i, s:o, s:s}}", "host", "target", own ? "ssh" : run->target,
                                "description", json_text(description), "cpu", json_text(facts->cpu), "cores",
                                facts->cores, "jdk", json_text(facts->jdk), "profiler", profiler),
                      err);
}

bool site_connect(Run *run, GError **err) {
    SshTarget own = {.url = run->target};
    if (g_str_equal(run->target, "local"))
        run->host = host_local_new(&run->supervisor);
    else if (!(run->host = host_ssh_connect(run->lease ? lease_target(run->lease) : &own, &run->supervisor, err)))
        return false;
    fill_options(run);
    return (run->workspace = workspace_open(run->host, &run->workspace_options, err)) &&
           workspace_prepare(run->workspace, err) && record_host(run, err);
}

// A server that is about to be destroyed needs no tidying, and the delete must not wait for it.
bool site_leave(Run *run, GError **err) {
    bool doomed = run->lease && !run->options->keep;
    return !run->workspace || doomed || workspace_close(run->workspace, run->options->keep, err);
}

bool site_sync(Run *run, GError **err) {
    TreeSpec specs[] = {{"base", run->commits[ARM_BASE]}, {"head", run->commits[ARM_HEAD]}};
    return workspace_sync(run->workspace, run->repo, specs, G_N_ELEMENTS(specs), run->pack, err);
}

static bool read_build(Run *run, const char *name, Build *build, GError **err) {
    build->tree = workspace_tree(run->workspace, name);
    GBytes *list = build->tree->benchmark_list;
    if (!(build->cases = benchlist_parse(g_bytes_get_data(list, NULL), g_bytes_get_size(list), err)))
        g_prefix_error(err, "the benchmark list of %s: ", name);
    return build->cases;
}

static bool store_bytes(const Run *run, const char *name, GBytes *bytes, GError **err) {
    g_autofree char *path = run_folder_path(run, name);
    return file_write(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), err);
}

static bool fetch_code(Run *run, GError **err) {
    g_autoptr(GBytes) base = NULL, head = NULL;
    g_autofree char *path = run_folder_path(run, "code/head/changes.json");
    g_autoptr(json_t) changes = repo_changes(run->repo, run->commits[ARM_BASE], run->commits[ARM_HEAD], err);
    // Which classes of a multi-release jar count.
    g_autofree char *jvm_path = run_folder_path(run, "code/head/jvm.json");
    const HostFacts *facts = workspace_facts(run->workspace);
    g_autoptr(json_t) jvm =
        json_pack("{s:i, s:o, s:i}", "version", 1, "vm_name", json_text(facts->jdk), "release", facts->release);
    return changes && file_write_json(path, changes, err) && file_write_json(jvm_path, jvm, err) &&
           classes_fetch(run->builds[ARM_BASE].jars, run->builds[ARM_HEAD].jars, &base, &head, err) &&
           store_bytes(run, "code/head/classes.jar", head, err) && store_bytes(run, "code/base/classes.jar", base, err);
}

bool site_build(Run *run, GError **err) {
    if (!workspace_build(run->workspace, err))
        return false;
    for (Arm side = ARM_BASE; side <= ARM_HEAD; side++) {
        Build *build = &run->builds[side];
        if (!read_build(run, arm_name(side), build, err) ||
            !(build->jars = classes_open(run->host, (const char *const *)build->tree->class_path, err)))
            return false;
    }
    memory_save(run);
    return fetch_code(run, err) && (run->stored = stored_open(run->folder, err));
}

static const BenchCase *find_preload(const Run *run, const Build *build, GError **err) {
    const GRegex *pattern = run->config->preload.match;
    for (guint i = 0; i < build->cases->len; i++) {
        const BenchCase *bench = build->cases->pdata[i];
        if (g_regex_match(pattern, bench->benchmark->name, 0, NULL))
            return bench;
    }
    g_set_error(err, RUN_ERROR, RUN_ERROR_CONFIG, "`preload.match` (%s) matches no benchmark of %s",
                g_regex_get_pattern(pattern), build->tree->name);
    return NULL;
}

static bool load(Run *run, const Build *builds, size_t count, GError **err) {
    const Tree *trees[2];
    const BenchCase *benches[2];
    if (!workspace_place_data(run->workspace, err))
        return false;
    if (!run->config->preload.match)
        return true;
    for (size_t i = 0; i < count; i++) {
        trees[i] = builds[i].tree;
        if (!(benches[i] = find_preload(run, &builds[i], err)))
            return false;
    }
    return workspace_preload(run->workspace, trees, benches, count, run->config->preload.parallel,
                             run->config->preload.timeout, err);
}

bool site_load(Run *run, GError **err) {
    return workspace_prepare_profiler(run->workspace, err) && load(run, run->builds, 2, err) &&
           workspace_settle(run->workspace, err);
}

bool site_add_commit(Run *run, const char *commit, Build *build, GError **err) {
    g_autofree char *name = g_strdup_printf("commit-%.10s", commit);
    bool built = workspace_sync(run->workspace, run->repo, &(TreeSpec){name, commit}, 1, NULL, err) &&
                 workspace_build(run->workspace, err) && read_build(run, name, build, err) && load(run, build, 1, err);
    // Forks of other commits follow a failed build too.
    return workspace_settle(run->workspace, built ? err : NULL) && built;
}
