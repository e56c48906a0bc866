#include "orchestrator/run/memory.h"

#include "orchestrator/files.h"

enum { MEMORY_FORMAT = 1 };

static char *memory_path(const Repo *repo) {
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, repo_root(repo), -1);
    return g_strdup_printf("%s/jmhwhy/lists/%.16s.json", g_get_user_cache_dir(), key);
}

void memory_save(const Repo *repo, const Tree *head) {
    g_autofree char *path = memory_path(repo);
    g_autofree char *list =
        g_strndup(g_bytes_get_data(head->benchmark_list, NULL), g_bytes_get_size(head->benchmark_list));
    g_autoptr(json_t) memory =
        json_pack("{s:i, s:s, s:o}", "version", MEMORY_FORMAT, "commit", head->commit, "list", json_text(list));
    file_write_json(path, memory, NULL);
}

GPtrArray *memory_load(const Repo *repo, char **commit) {
    g_autofree char *path = memory_path(repo);
    g_autoptr(json_t) memory = file_read_json(path, NULL);
    const char *list = json_get_integer(memory, "version") == MEMORY_FORMAT ? json_get_text(memory, "list") : NULL;
    *commit = g_strdup(json_get_text(memory, "commit"));
    return list && *commit ? benchlist_parse(list, strlen(list), NULL) : NULL;
}
