// Setting the host up, and learning what it and its JVM are.
#include "analysis/cause/comparable.h"
#include "analysis/plain.h"
#include "analysis/text/pattern.h"
#include "remote/workspace/fork.h"
#include "remote/workspace/job.h"

#include <string.h>

enum { SETUP_SECONDS = 1800 };

static bool set_up_server(Workspace *workspace, const char *release, GError **err) {
    g_autofree char *job = job_name(workspace, "setup");
    g_auto(JobEnd) end = {0};
    if (!job_start(workspace, job, SETUP_SECONDS, WORDS("set_up_server", release), NULL, err) ||
        !job_await(workspace, job, SETUP_SECONDS, &end, err))
        return false;
    job_save_log(workspace, "setup", NULL, "set_up_server", &end);
    if (strstr(end.log, "perf_events=refused"))
        supervisor_notice(workspace->host->supervisor, NOTICE_WARNING,
                          "The server refused to open perf events, so profiles may be coarser and lack kernel frames.");
    return job_succeeded(&end, REMOTE_ERROR_SETUP, "setting up the server", err);
}

// Either may be NULL.
static bool check_jvm(const char *vm_name, char **options, GError **err) {
    g_autoptr(GError) problem = NULL;
    if (comparable_check_jvm(vm_name, (const char *const *)options, &problem))
        return true;
    g_set_error_literal(err, REMOTE_ERROR, REMOTE_ERROR_JVM, problem->message);
    return false;
}

// The name and the version, from "OpenJDK 64-Bit Server VM Temurin-17.0.9+9 (build 17.0.9+9, mixed mode)".
static GStrv read_vm(const char *text, GError **err) {
    g_auto(GStrv) vm = pattern_groups(PATTERN("(?m)^(.+? VM)\\b.*\\(build ([^,)]+)"), text);
    return check_jvm(vm ? vm[1] : "of an unknown kind", NULL, err) ? g_steal_pointer(&vm) : NULL;
}

static char *fact(const char *reply, const char *key) {
    g_autofree char *value = reply_value(reply, key);
    return plain_text(value ? value : "");
}

static bool read_facts(Workspace *workspace, const char *reply, GError **err) {
    g_autofree char *description = fact(reply, "vm"), *cores = fact(reply, "cores"), *machine = fact(reply, "machine");
    g_auto(GStrv) picked_up = reply_values(reply, "picked_up");
    g_auto(GStrv) vm = read_vm(description, err);
    if (!vm || !check_jvm(NULL, picked_up, err))
        return false;
    workspace->java_home = fact(reply, "java_home");
    workspace->java = g_strconcat(workspace->java_home, "/bin/java", NULL);
    workspace->architecture = fact(reply, "architecture");
    workspace->toolchain = fact(reply, "toolchain");
    workspace->kernel = fact(reply, "kernel");
    workspace->has_zstd = strstr(reply, "\nzstd=yes") != NULL;

    HostFacts *facts = &workspace->facts;
    facts->cores = (int)g_ascii_strtoll(cores, NULL, 10);
    facts->cpu = fact(reply, strstr(reply, "\ncpu=") ? "cpu" : "architecture");
    // The VM of Java 8 is numbered 25.
    facts->release = strstr(description, "version \"1.8") ? 8 : (int)g_ascii_strtoll(vm[2], NULL, 10);
    facts->jdk = g_strdup_printf("%s %.*s", vm[1], (int)strcspn(vm[2], "+"), vm[2]);
    const char *key = workspace->host->fingerprint;
    facts->identity = words_digest(WORDS(machine, key ? key : "", facts->cpu, cores, description));
    return true;
}

bool workspace_prepare(Workspace *workspace, GError **err) {
    if (workspace->facts.identity)
        return true;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    words_add(builder, workspace->options.java_args);
    g_auto(GStrv) options = g_strv_builder_end(builder);
    g_autofree char *release = g_strdup_printf("%d", workspace->options.java_version);
    if (!check_jvm(NULL, options, err) || (workspace->options.rented && !set_up_server(workspace, release, err)))
        return false;
    g_autofree char *reply = script_ask(workspace, WORDS("inspect", release), REMOTE_ERROR_SETUP, err);
    return reply && read_facts(workspace, reply, err);
}

static json_t *read_inlining_flags(const char *text) {
    const GRegex *flag = PATTERN("(?m)^\\s*\\w+ +(\\w*Inline\\w*|\\w*HugeMethod\\w*|MaxTrivialSize|TieredStopAtLevel) "
                                 "+:?= (\\d+|true|false)\\b");
    json_t *flags = json_object();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(flag, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1), *value = g_match_info_fetch(match, 2);
        json_object_set_new(flags, name, json_loads(value, JSON_DECODE_ANY, NULL));
    }
    return flags;
}

static json_t *ask_jvm(Workspace *workspace, const char *const *command, GError **err) {
    const GPtrArray *trees = workspace->trees;
    g_autofree char *folder = trees->len ? workspace_workdir(workspace, trees->pdata[0]) : g_strdup(workspace->run);
    g_auto(GStrv) argv = words_join(WORDS("sh", workspace->script, "run_in", folder), command);
    g_auto(HostResult) result = {0};
    if (!host_exec(workspace->host, &(HostCommand){.argv = (const char *const *)argv}, &result, err))
        return NULL;
    g_autofree char *output = plain_text(g_bytes_get_data(result.output, NULL));
    if (result.status != 0) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JVM, "the JVM does not start with the benchmark's options: %s",
                    *result.errors ? result.errors : g_strstrip(output));
        return NULL;
    }
    g_auto(GStrv) vm = read_vm(result.errors, err);
    if (!vm)
        return NULL;
    return json_pack("{si so so si so}", "version", 1, "vm_name", json_text(vm[1]), "vm_version", json_text(vm[2]),
                     "release", workspace->facts.release, "flags", read_inlining_flags(output));
}

json_t *workspace_describe_jvm(Workspace *workspace, const BenchCase *bench, GError **err) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, bench->jvm ? bench->jvm : workspace->java);
    g_strv_builder_addv(builder, (const char **)bench->jvm_args_prepend);
    g_strv_builder_addv(builder, (const char **)bench->jvm_args);
    g_strv_builder_addv(builder, (const char **)bench->jvm_args_append);
    words_add(builder, workspace->options.java_args);
    g_strv_builder_add_many(builder, "-XX:-AlwaysPreTouch", "-XX:+PrintFlagsFinal", "-version", NULL);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *question = host_shell_line((const char *const *)command);
    json_t *answer = g_hash_table_lookup(workspace->answers, question);
    if (!answer && check_jvm(NULL, command, err) && (answer = ask_jvm(workspace, (const char *const *)command, err)))
        g_hash_table_insert(workspace->answers, g_steal_pointer(&question), answer);
    return json_deep_copy(answer);
}
