#include "remote/workspace/jvm.h"

#include "analysis/cause/comparable.h"
#include "analysis/text/pattern.h"
#include "analysis/text/plain.h"
#include "remote/secrets.h"
#include "remote/workspace/fork.h"
#include "remote/workspace/state.h"

bool jvm_check(const char *vm_name, char **options, GError **err) {
    g_autoptr(GError) problem = NULL;
    if (comparable_check_jvm(vm_name, (const char *const *)options, &problem))
        return true;
    g_set_error_literal(err, REMOTE_ERROR, REMOTE_ERROR_JVM, problem->message);
    return false;
}

GStrv jvm_identify(const char *text, GError **err) {
    g_auto(GStrv) vm = pattern_groups(PATTERN("(?m)^(.+? VM)\\b.*\\(build ([^,)]+)"), text);
    return jvm_check(vm ? vm[1] : "of an unknown kind", NULL, err) ? g_steal_pointer(&vm) : NULL;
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
        g_autofree char *reason = secrets_hide(*result.errors ? result.errors : g_strstrip(output));
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_JVM, "the JVM does not start with the benchmark's options: %s",
                    reason);
        return NULL;
    }
    g_auto(GStrv) vm = jvm_identify(result.errors, err);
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
    if (!answer && jvm_check(NULL, command, err) && (answer = ask_jvm(workspace, (const char *const *)command, err)))
        g_hash_table_insert(workspace->answers, g_steal_pointer(&question), answer);
    return json_deep_copy(answer);
}
