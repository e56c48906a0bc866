// A thread dump.
#include "analysis/stacks/threads.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    g_autoptr(ThreadDump) dump = thread_dump_parse(data, size);
    for (guint i = 0; i < dump->deadlocks->len; i++) {
        const GArray *blocked = dump->deadlocks->pdata[i];
        for (guint k = 0; k < blocked->len; k++)
            g_assert_true(g_utf8_validate(g_array_index(blocked, BlockedThread, k).thread, -1, NULL));
    }
    return 0;
}
