#include "remote/workspace/data.h"

#include "remote/workspace/job.h"
#include "remote/workspace/local_data.h"

#include <string.h>

enum { DATA_SECONDS = 4 * 3600, DOWNLOAD_ATTEMPTS = 3, DOWNLOAD_FAILED = 69 };

// The URL as a line of curl's configuration.
static char *url_line(Workspace *workspace, size_t index, GError **err) {
    g_autofree char *url = workspace->options.data_url(workspace->options.context, index, err);
    g_autofree char *escaped =
        url ? g_uri_escape_string(
                  url, G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%", false)
            : NULL;
    return escaped ? g_strdup_printf("url = \"%s\"\n", escaped) : NULL;
}

// A file whose server names no version is trusted for this run only.
static char *remote_version(Workspace *workspace, size_t index, GError **err) {
    g_autofree char *line = url_line(workspace, index, err);
    if (!line)
        return NULL;
    g_autoptr(GBytes) input = g_bytes_new_static(line, strlen(line));
    g_autoptr(GBytes) output =
        script_call(workspace, (HostCommand){.argv = WORDS("data_version"), .input = input}, REMOTE_ERROR_DATA, err);
    if (!output)
        return NULL;
    return g_strdup(g_bytes_get_size(output) ? g_bytes_get_data(output, NULL) : workspace->options.run_id);
}

// What adopt_data takes: a folder travels as an archive.
static char *strip_of(const DataSource *source) {
    bool is_folder = source->path && g_file_test(source->path, G_FILE_TEST_IS_DIR);
    return g_strdup_printf("%d", source->unpack || is_folder ? source->strip : -1);
}

bool data_identify(Workspace *workspace, GError **err) {
    if (!workspace->data)
        workspace->data = g_new0(DataSet, workspace->options.data_count);
    for (size_t i = 0; i < workspace->options.data_count; i++) {
        const DataSource *source = &workspace->options.data[i];
        if (workspace->data[i].folder)
            continue;
        g_autofree char *version =
            source->path ? local_data_version(source->path, err) : remote_version(workspace, i, err);
        if (!version)
            return false;
        g_autofree char *strip = strip_of(source);
        g_autofree char *digest = words_digest(WORDS(source->key, strip, version));
        workspace->data[i].folder = g_build_filename(workspace->store, "data", digest, NULL);
    }
    return true;
}

static bool start_fetch(Workspace *workspace, size_t index, GError **err) {
    const DataSource *source = &workspace->options.data[index];
    DataSet *set = &workspace->data[index];
    g_autofree char *line = NULL;
    if (source->path) {
        g_autoptr(GBytes) content = local_data_read(source->path, err);
        g_autofree char *download = g_build_filename(set->folder, "download", NULL);
        if (!content || !host_upload(workspace->host, download, content, err))
            return false;
    } else if (!(line = url_line(workspace, index, err))) {
        return false;
    }
    g_autofree char *name = g_path_get_basename(source->path ? source->path : source->name), *strip = strip_of(source);
    g_free(set->job);
    set->job = job_name(workspace, "data");
    return job_start(workspace, set->job, DATA_SECONDS,
                     WORDS(source->path ? "adopt_data" : "download_data", set->folder, name, strip), line, err);
}

// A source that is listed twice is fetched once, by its first entry.
static size_t fetcher_of(const Workspace *workspace, size_t index) {
    size_t first = 0;
    while (!g_str_equal(workspace->data[first].folder, workspace->data[index].folder))
        first++;
    return first;
}

bool data_start(Workspace *workspace, GError **err) {
    bool needed = false;
    for (guint i = 0; i < workspace->synced->len; i++)
        needed = needed || !((TreeState *)workspace->synced->pdata[i])->placed;
    for (size_t i = 0; needed && i < workspace->options.data_count; i++) {
        DataSet *set = &workspace->data[i];
        if (set->ready || set->job || fetcher_of(workspace, i) != i)
            continue;
        g_autofree char *reply = script_ask(workspace, WORDS("has_data", set->folder), REMOTE_ERROR_COMMAND, err);
        if (!reply || (!(set->reused = set->ready = *reply) && !start_fetch(workspace, i, err)))
            return false;
    }
    return true;
}

bool workspace_reused_data(const Workspace *workspace, size_t index) {
    return workspace->data[fetcher_of(workspace, index)].reused;
}

static bool await_fetch(Workspace *workspace, size_t index, GError **err) {
    DataSet *set = &workspace->data[index];
    g_autofree char *what = g_strdup_printf("fetching %s", workspace->options.data[index].name);
    for (int attempt = 1; !set->ready; attempt++) {
        g_auto(JobEnd) end = {0};
        if (!job_await(workspace, set->job, DATA_SECONDS, &end, err))
            return false;
        if (end.code != DOWNLOAD_FAILED || attempt == DOWNLOAD_ATTEMPTS)
            return set->ready = job_succeeded(&end, REMOTE_ERROR_DATA, what, err);
        supervisor_notice(workspace->host->supervisor, NOTICE_RETRY, "%s failed; trying again", what);
        if (!host_pause(workspace->host, attempt - 1, err) || !start_fetch(workspace, index, err))
            return false;
    }
    return true;
}

bool data_await(Workspace *workspace, GError **err) {
    for (size_t i = 0; i < workspace->options.data_count; i++)
        if (workspace->data[i].job && !await_fetch(workspace, i, err))
            return false;
    return true;
}

static bool place(Workspace *workspace, const TreeState *state, size_t index, GError **err) {
    const DataSource *source = &workspace->options.data[index];
    g_autofree char *into = g_build_filename(state->tree.path, source->into, NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "place_data", workspace->data[index].folder, into, NULL);
    words_add(builder, source->expect);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    g_autofree char *job = job_name(workspace, "place");
    g_autofree char *what = g_strdup_printf("placing %s in %s", source->name, source->into);
    g_auto(JobEnd) end = {0};
    return job_start(workspace, job, DATA_SECONDS, (const char *const *)words, NULL, err) &&
           job_await(workspace, job, DATA_SECONDS, &end, err) && job_succeeded(&end, REMOTE_ERROR_DATA, what, err);
}

bool workspace_place_data(Workspace *workspace, GError **err) {
    for (guint t = 0; workspace->options.data_count && t < workspace->synced->len; t++) {
        TreeState *state = workspace->synced->pdata[t];
        if (state->placed)
            continue;
        for (size_t i = 0; i < workspace->options.data_count; i++)
            if (!await_fetch(workspace, fetcher_of(workspace, i), err) || !place(workspace, state, i, err))
                return false;
        if (!(state->placed = script_do(workspace, WORDS("mark_placed", state->slot), REMOTE_ERROR_COMMAND, err)))
            return false;
    }
    return true;
}
