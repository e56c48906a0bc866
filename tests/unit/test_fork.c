// JMH's command line, and the reading of what a fork sends back.
#include "remote/workspace/command.h"
#include "remote/workspace/fork_files.h"
#include "remote/workspace/job.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <zstd.h>

static const struct CommandCase {
    const char *name;
    ForkSpec fork;
    const char *params, *jvm_arg, *appended; // of the benchmark
    const char *has, *lacks;                 // in the shell line
} COMMANDS[] = {
    {"anchored-name", .has = "Main '^a\\.B\\$C\\.ic1$' -f 1 -wf 0 -foe true", .lacks = " -wi "},
    {"timing", {.warmup = {0, 1}, .measurement = {3, 0.25}}, .has = "-bm avgt -wi 0 -w 1000ms -i 3 -r 250ms"},
    {"all-cores", {.threads = JMH_THREADS_MAX}, .has = " -t max"},
    {"parameters", .params = "{\"a\": \"x y\", \"b\": \"1,2\"}", .has = "-p 'a=x y'", .lacks = "1,2"},
    {"nothing-is-inherited", .has = "-jvmArgs ''", .lacks = "-jvmArgsAppend"},
    {"annotation-holds", .jvm_arg = "-Xmx1g", .has = "-foe", .lacks = "-jvmArgs"},
    {"annotation-is-extended",
     {.heap_dump = true},
     .appended = "-Xmx1g",
     .has = "-jvmArgsAppend -Xmx1g -jvmArgsAppend -XX:+HeapDumpOnOutOfMemoryError"},
    {"lone-option-with-a-space", .appended = "-Da=b c", .has = "-jvmArgsAppend '-Da=b c' -jvmArgsAppend "},
    {"cpu",
     {.event = "cpu", .gc = true},
     .has = "dir=/out/profile;event=cpu;interval=1000000;threads=true;ann=true' -prof gc"},
    {"alloc", {.event = "alloc", .interval = 2000000}, .has = "event=alloc;", .lacks = "interval"},
};

static void check_command(const void *data) {
    const struct CommandCase *c = data;
    g_autoptr(json_t) params = json_loads(c->params ? c->params : "{}", 0, NULL);
    g_autoptr(Benchmark) benchmark = benchmark_new("a.B$C.ic1", JMH_MODE_AVERAGE, params);
    BenchCase bench = {.benchmark = benchmark,
                       .jvm_args = (char *[]){(char *)c->jvm_arg, NULL},
                       .jvm_args_append = (char *[]){(char *)c->appended, NULL}};
    ForkSpec fork = c->fork;
    fork.bench = &bench;
    fork.class_path = WORDS("/a.jar", "/b.jar");
    g_auto(GStrv) words =
        command_for_fork(&fork, NULL, &(CommandPaths){"java", "/out", "/tmp", "/lib.so", NULL, "/heap"});
    g_autofree char *line = host_shell_line((const char *const *)words);
    g_test_message("%s", line);
    g_assert_nonnull(strstr(line, c->has));
    g_assert_true(!c->lacks || !strstr(line, c->lacks));
}

typedef struct {
    const char *path, *content; // no content: a link to /etc/passwd
    gint64 claimed_size;
} Member;

// Cut off after 64 KiB, so that a member can claim any size.
static GBytes *tar_of(const Member *members) {
    static char buffer[1 << 16];
    size_t used = 0;
    struct archive *tar = archive_write_new();
    archive_write_set_format_gnutar(tar);
    archive_write_set_bytes_per_block(tar, 0);
    archive_write_open_memory(tar, buffer, sizeof buffer, &used);
    for (const Member *member = members; member->path; member++) {
        struct archive_entry *entry = archive_entry_new();
        size_t size = member->content ? strlen(member->content) : 0;
        archive_entry_set_pathname(entry, member->path);
        archive_entry_set_filetype(entry, member->content ? AE_IFREG : AE_IFLNK);
        archive_entry_set_symlink(entry, member->content ? NULL : "/etc/passwd");
        archive_entry_set_size(entry, member->claimed_size ? member->claimed_size : (gint64)size);
        archive_write_header(tar, entry);
        archive_write_data(tar, member->content, size);
        archive_entry_free(entry);
    }
    archive_write_free(tar);
    return fork_files_compress(buffer, used);
}

static const struct ForkFilesCase {
    const char *name;
    Member members[5];
    const char *result, *profile; // no result: refused
} FORK_FILES[] = {
    {"plain", {{"./result.json", "[]", 0}, {"./profile/B-x-1,2/collapsed-cpu.csv", "a 1", 0}}, "[]", "a 1"},
    {"other-parameters",
     {{"./profile/B-x-1%2C2/collapsed-cpu.csv", "a 1", 0}, {"./profile/B-x-1%2C23/collapsed-cpu.csv", "b 1", 0}},
     "",
     "a 1"},
    {"links-and-strange-paths",
     {{"./result.json", NULL, 0}, {"../result.json", "[]", 0}, {"/result.json", "[]", 0}, {"./\xff", "x", 0}},
     "",
     NULL},
    {"huge-result", {{"./result.json", "[]", 100 << 20}}, NULL, NULL},
    {"huge-stranger", {{"./core", "x", 2LL << 30}}, NULL, NULL},
    {"cut-short", {{"./log", "x", 1 << 20}}, NULL, NULL},
};

static void check_fork_files(const void *data) {
    const struct ForkFilesCase *c = data;
    g_autoptr(json_t) params = json_pack("{ss}", "x", "1,2");
    g_autoptr(Benchmark) benchmark = benchmark_new("B", JMH_MODE_AVERAGE, params);
    g_autoptr(GBytes) archive = tar_of(c->members);
    g_auto(ForkFiles) files = {0};
    g_autoptr(GError) err = NULL;
    if (!fork_files_read(archive, benchmark, &files, &err)) {
        g_assert_null(c->result);
        g_assert_error(err, REMOTE_ERROR, REMOTE_ERROR_UNSAFE);
        return;
    }
    g_assert_cmpstr(files.result, ==, c->result);
    char stacks[100] = "";
    if (files.profile)
        ZSTD_decompress(stacks, sizeof stacks - 1, g_bytes_get_data(files.profile, NULL),
                        g_bytes_get_size(files.profile));
    g_assert_cmpstr(files.profile ? stacks : NULL, ==, c->profile);
}

static const struct EndCase {
    const char *name, *record, *log;
    RemoteError want;
    const char *message;
} ENDS[] = {
    {"first-error", "code=1", "[INFO] x\n[\033[1;31mERROR\033[m] A.java:3\n\n[ERROR] help\n", REMOTE_ERROR_BUILD,
     "it failed with status 1:\n    [ERROR] A.java:3\n    [ERROR] help"},
    {"deadline", "before=5\nafter=65.01\ncode=137", "", REMOTE_ERROR_HUNG, "it did not end within 1m*, and was killed"},
    {"killed-early", "before=5\nafter=6\ncode=137", "", REMOTE_ERROR_BUILD,
     "it was killed, perhaps for lack of memory"},
    {"no-record", "", "", REMOTE_ERROR_BUILD, "it was killed*"},
    {"terminal-codes", "code=2", "::error::\033]0;x\a", REMOTE_ERROR_BUILD, "*\n    : :error::?]0;x?"},
};

static void check_end(const void *data) {
    const struct EndCase *c = data;
    g_auto(JobEnd) end = {.log = g_strdup(c->log)};
    g_autoptr(GError) err = NULL;
    job_read_record(c->record, 60, &end);
    g_assert_false(job_succeeded(&end, REMOTE_ERROR_BUILD, "it", &err));
    g_assert_error(err, REMOTE_ERROR, (int)c->want);
    if (!g_pattern_match_simple(c->message, err->message))
        g_assert_cmpstr(err->message, ==, c->message);
}

#define ADD_TABLE(prefix, table, check)                                                                                \
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {                                                                 \
        g_autofree char *path = g_strconcat(prefix, table[i].name, NULL);                                              \
        g_test_add_data_func(path, &table[i], check);                                                                  \
    }

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    ADD_TABLE("/fork/command/", COMMANDS, check_command)
    ADD_TABLE("/fork/files/", FORK_FILES, check_fork_files)
    ADD_TABLE("/fork/end/", ENDS, check_end)
    return g_test_run();
}
