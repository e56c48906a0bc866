#include "remote/artifact.h"

#include "analysis/templates.h"
#include "analysis/text/pattern.h"
#include "remote/error.h"

#include <archive.h>
#include <archive_entry.h>

enum { LARGEST_JAR = 32 << 20 };

const Artifact ARTIFACT_PROFILER = {"tools.profiler", "async-profiler", PROFILER_VERSION,
                                    "d0184907de67ca63363f1a6333c75eb7414fb3e13c564641304fe0fdca97363e"};
const Artifact ARTIFACT_JFR_CONVERTER = {"tools.profiler", "jfr-converter", PROFILER_VERSION,
                                         "d8a5452b26adb11a2a0abf0c53799a6fd60dbccb0647efa5a734e3c46ced3df4"};
const Artifact ARTIFACT_HDR_HISTOGRAM = {"org.hdrhistogram", "HdrHistogram", "2.2.2",
                                         "22d1d4316c4ec13a68b559e98c8256d69071593731da96136640f864fa14fad8"};

// `classifier` may be NULL. Sets `path` to where the jar is on the host.
static GBytes *fetch(Host *host, const Artifact *artifact, const char *classifier, const char *project,
                     RemoteError code, char **path, GError **err) {
    const char *argv[] = {"sh",
                          "-c",
                          template_text("host/artifact.sh"),
                          "artifact.sh",
                          artifact->group,
                          artifact->name,
                          artifact->version,
                          project ? project : "",
                          classifier,
                          NULL};
    g_auto(HostResult) result = {0};
    if (!host_exec(host, &(HostCommand){.argv = argv}, &result, err))
        return NULL;
    if (result.status != 0) {
        g_set_error(err, REMOTE_ERROR, code, "cannot fetch %s:%s:%s on %s: %s", artifact->group, artifact->name,
                    artifact->version, host->name, result.errors);
        return NULL;
    }
    *path = g_strdup(g_bytes_get_data(result.output, NULL));
    return host_download(host, *path, LARGEST_JAR, err);
}

GBytes *artifact_sources(Host *host, const char *dependency, const char *version, const char *project, GError **err) {
    g_autofree char *whole = g_strconcat(dependency, ":", version, NULL), *path = NULL;
    // A snapshot's sources need not be those of its jar.
    g_auto(GStrv) parts = pattern_groups(PATTERN("^(\\w[\\w.-]*):(\\w[\\w.-]*):(\\w[\\w.+-]*)(?<!SNAPSHOT)\\z"), whole);
    g_autoptr(GError) problem = NULL;
    GBytes *jar = parts ? fetch(host, &(Artifact){parts[1], parts[2], parts[3], NULL}, "sources", project,
                                REMOTE_ERROR_JAR, &path, &problem)
                        : NULL;
    if (!parts || g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_UNSAFE) ||
        g_error_matches(problem, REMOTE_ERROR, REMOTE_ERROR_HUNG))
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JAR, "%s has no sources jar that can be fetched", whole);
    else if (problem)
        g_propagate_error(err, g_steal_pointer(&problem));
    return jar;
}

static GBytes *fetch_checked(Host *host, const Artifact *artifact, const char *project, char **path, GError **err) {
    g_autoptr(GBytes) jar = fetch(host, artifact, NULL, project, REMOTE_ERROR_PROFILER, path, err);
    if (!jar)
        return NULL;
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, jar);
    if (g_str_equal(sum, artifact->sha256))
        return g_steal_pointer(&jar);
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_PROFILER,
                "%s on %s has the SHA-256 %s instead of %s; delete it, and any copy in the Maven repository", *path,
                host->name, sum, artifact->sha256);
    return NULL;
}

char *artifact_fetch(Host *host, const Artifact *artifact, const char *project, GError **err) {
    g_autofree char *path = NULL;
    g_autoptr(GBytes) jar = fetch_checked(host, artifact, project, &path, err);
    return jar ? g_steal_pointer(&path) : NULL;
}

GBytes *artifact_read(Host *host, const Artifact *artifact, const char *project, const char *entry, GError **err) {
    g_autofree char *path = NULL;
    g_autoptr(GBytes) jar = fetch_checked(host, artifact, project, &path, err);
    if (!jar)
        return NULL;
    struct archive *zip = archive_read_new();
    archive_read_support_format_zip_seekable(zip);
    archive_read_open_memory(zip, g_bytes_get_data(jar, NULL), g_bytes_get_size(jar));
    GBytes *content = NULL;
    for (struct archive_entry *header; !content && archive_read_next_header(zip, &header) == ARCHIVE_OK;) {
        if (!g_str_equal(archive_entry_pathname(header), entry))
            continue;
        size_t size = archive_entry_size(header);
        void *data = g_malloc(size);
        archive_read_data(zip, data, size); // the checksum vouches for the jar
        content = g_bytes_new_take(data, size);
    }
    archive_read_free(zip);
    if (!content)
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_PROFILER, "%s %s has no %s", artifact->name, artifact->version,
                    entry);
    return content;
}
