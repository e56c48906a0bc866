#include "analysis/stacks/threads.h"

#include "analysis/text/pattern.h"
#include "analysis/text/text.h"

#include <string.h>

enum { MOST_DEADLOCKS = 100, MOST_BLOCKED = 1000 };

static const char *keep_group(ThreadDump *dump, const GRegex *pattern, const char *line) {
    g_autofree char *group = pattern_group(pattern, line);
    return group ? g_string_chunk_insert_const(dump->texts, group) : NULL;
}

static void count_state(ThreadDump *dump, const char *line) {
    const char *state = keep_group(dump, PATTERN("^ +java\\.lang\\.Thread\\.State: (\\w+)"), line);
    if (!state)
        return;
    dump->threads++;
    g_tree_insert(dump->states, (char *)state,
                  GUINT_TO_POINTER(GPOINTER_TO_UINT(g_tree_lookup(dump->states, state)) + 1));
}

// A deadlock lists its threads twice, in one order: first what each waits for, then each one's stack.
typedef struct {
    GArray *blocked;
    bool in_stacks;
    guint seen; // threads, in this part
} DeadlockReader;

static void read_deadlock_line(ThreadDump *dump, DeadlockReader *reader, const char *line) {
    const char *name = keep_group(dump, PATTERN("^\"(.*)\":$"), line);
    if (g_str_has_prefix(line, "Java stack information")) {
        *reader = (DeadlockReader){reader->blocked, true, 0};
    } else if (name && ++reader->seen <= MOST_BLOCKED && !reader->in_stacks) {
        g_array_append_vals(reader->blocked, &(BlockedThread){.thread = name}, 1);
    } else if (!name && reader->seen > 0 && reader->seen <= reader->blocked->len) {
        BlockedThread *thread = &g_array_index(reader->blocked, BlockedThread, reader->seen - 1);
        if (!thread->lock)
            thread->lock = keep_group(dump, PATTERN("^ +waiting .*[ (]a (\\S+)\\),$"), line);
        if (!thread->holder)
            thread->holder = keep_group(dump, PATTERN("which is held by \"(.*)\"$"), line);
        if (!thread->frame)
            thread->frame = keep_group(dump, PATTERN("^\tat (?!java\\.|jdk\\.|sun\\.)(.+)"), line);
    }
}

ThreadDump *thread_dump_parse(const char *data, size_t size) {
    ThreadDump *dump = g_new(ThreadDump, 1);
    *dump = (ThreadDump){0, g_tree_new((GCompareFunc)strcmp),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), g_string_chunk_new(1 << 12)};
    g_autofree char *text = text_decode(data, size);
    DeadlockReader reader = {0};
    for (LineReader in = line_reader(text); line_next(&in);) {
        if (g_str_equal(in.line, "Found one Java-level deadlock:")) {
            if (dump->deadlocks->len == MOST_DEADLOCKS)
                break;
            reader = (DeadlockReader){.blocked = g_array_new(FALSE, FALSE, sizeof(BlockedThread))};
            g_ptr_array_add(dump->deadlocks, reader.blocked);
        } else if (reader.blocked) {
            read_deadlock_line(dump, &reader, in.line);
        } else if (*in.line == ' ') {
            count_state(dump, in.line);
        }
    }
    return dump;
}

void thread_dump_free(ThreadDump *dump) {
    if (!dump)
        return;
    g_tree_unref(dump->states);
    g_ptr_array_unref(dump->deadlocks);
    g_string_chunk_free(dump->texts);
    g_free(dump);
}
