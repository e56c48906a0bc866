#include "orchestrator/profiles/findings.h"

#include "analysis/stacks/threads.h"

static gboolean add_state(void *state, void *count, void *states) {
    json_object_set_new(states, state, json_integer(GPOINTER_TO_UINT(count)));
    return FALSE;
}

static json_t *deadlock_json(const GArray *blocked) {
    json_t *threads = json_array();
    for (guint i = 0; i < blocked->len; i++) {
        const BlockedThread *thread = &g_array_index(blocked, BlockedThread, i);
        json_array_append_new(threads, json_pack("{s:s, s:s?, s:s?, s:s?}", "name", thread->thread, "waits_for",
                                                 thread->lock, "held_by", thread->holder, "at", thread->frame));
    }
    return json_pack("{s:o}", "threads", threads);
}

bool findings_add_dump(Window *window, GBytes *text, bool last, GError **err) {
    g_autoptr(ThreadDump) dump = thread_dump_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    g_autofree char *file =
        g_strdup_printf("threads-%zu.txt.gz", json_array_size(json_object_get(window->record, "threads")) + 1);
    json_t *states = json_object();
    g_tree_foreach(dump->states, add_state, states);
    window_add_finding(window, "threads",
                       json_pack("{s:s, s:i, s:o}", "file", file, "count", (int)dump->threads, "states", states));
    for (guint i = 0; last && i < dump->deadlocks->len; i++)
        window_add_finding(window, "deadlocks", deadlock_json(dump->deadlocks->pdata[i]));
    return window_add_file(window, file, text, err);
}

static const char *text_or(const json_t *object, const char *key, const char *otherwise) {
    return json_get_text(object, key) ? json_get_text(object, key) : otherwise;
}

const char *findings_text(Pool *pool, const json_t *findings) {
    GString *text = g_string_new(NULL);
    size_t i, k;
    const json_t *finding, *thread;
    json_array_foreach(json_object_get(findings, "deadlocks"), i, finding) {
        g_string_append_printf(text, "  %s:\n",
                               phrase_join(pool, "Deadlock", " in ", json_get_text(finding, "target")));
        json_array_foreach(json_object_get(finding, "threads"), k, thread)
            g_string_append_printf(text, "    \"%s\" waits for a %s that \"%s\" holds, at %s\n",
                                   text_or(thread, "name", "?"), text_or(thread, "waits_for", "lock"),
                                   text_or(thread, "held_by", "?"), text_or(thread, "at", "a frame of the JDK"));
    }
    json_array_foreach(json_object_get(findings, "notes"), i, finding)
        g_string_append_printf(text, "  %s\n", text_or(finding, "text", ""));
    return phrase_take(pool, g_string_free(text, FALSE));
}
