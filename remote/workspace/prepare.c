// Setting the host up, and learning what it and its JVM are.
#include "analysis/text/plain.h"
#include "remote/secrets.h"
#include "remote/workspace/job.h"
#include "remote/workspace/jvm.h"

#include <string.h>

enum { SETUP_SECONDS = 1800 };

// The releases of the JDK that builds, as words.
typedef struct {
    char least[12], most[12], toolchain[12];
} Releases;

static Releases releases_of(const WorkspaceOptions *options) {
    JavaNeed need = options->java.most ? options->java : ANY_JAVA;
    if (options->java_version)
        need.least = need.most = options->java_version;
    Releases words;
    g_snprintf(words.least, sizeof words.least, "%d", need.least);
    g_snprintf(words.most, sizeof words.most, "%d", need.most);
    g_snprintf(words.toolchain, sizeof words.toolchain, "%d", need.toolchain);
    return words;
}

static bool set_up_server(Workspace *workspace, const Releases *java, GError **err) {
    g_autofree char *job = job_name(workspace, "setup");
    g_auto(JobEnd) end = {0};
    const char *tool = workspace->options.tool ? workspace->options.tool : "";
    if (!job_start(workspace, job, SETUP_SECONDS,
                   WORDS("set_up_server", java->least, java->most, java->toolchain, tool), NULL, err) ||
        !job_await(workspace, job, SETUP_SECONDS, &end, err))
        return false;
    job_save_log(workspace, "setup", NULL, "set_up_server", &end);
    if (strstr(end.log, "perf_events=refused"))
        supervisor_notice(workspace->host->supervisor, NOTICE_WARNING,
                          "The server refused to open perf events, so profiles may be coarser and lack kernel frames.");
    return job_succeeded(&end, REMOTE_ERROR_SETUP, "setting up the server", err);
}

// A build may print what the host's own environment and settings give it.
static bool learn_secrets(Workspace *workspace, GError **err) {
    g_autoptr(GBytes) reply =
        script_call(workspace, (HostCommand){.argv = WORDS("list_settings")}, REMOTE_ERROR_SETUP, err);
    size_t size = 0;
    const char *words = reply ? g_bytes_get_data(reply, &size) : "";
    for (size_t at = 0; at < size; at += strlen(words + at) + 1)
        secrets_learn_word(words + at);
    return reply != NULL;
}

static char *fact(const char *reply, const char *key) {
    g_autofree char *value = reply_value(reply, key);
    return plain_text(value ? value : "");
}

static bool read_facts(Workspace *workspace, const char *reply, GError **err) {
    g_autofree char *description = fact(reply, "vm"), *cores = fact(reply, "cores"), *machine = fact(reply, "machine");
    g_auto(GStrv) picked_up = reply_values(reply, "picked_up");
    g_auto(GStrv) vm = jvm_identify(description, err);
    if (!vm || !jvm_check(NULL, picked_up, err))
        return false;
    char *known[] = {workspace->java_home, workspace->java,      workspace->architecture, workspace->toolchain,
                     workspace->kernel,    workspace->facts.cpu, workspace->facts.jdk,    workspace->facts.identity};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        g_free(known[i]);
    workspace->java_home = fact(reply, "java_home");
    if (!workspace->build_java_home)
        workspace->build_java_home = g_strdup(workspace->java_home);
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
    Releases java = releases_of(&workspace->options);
    if (!jvm_check(NULL, options, err) || (workspace->options.rented && !set_up_server(workspace, &java, err)))
        return false;
    if (!workspace->options.rented && !learn_secrets(workspace, err))
        return false;
    const char *need = workspace->options.java_version ? "configured" : "detected";
    g_autofree char *reply =
        script_ask(workspace, WORDS("inspect", java.least, java.most, need), REMOTE_ERROR_SETUP, err);
    return reply && read_facts(workspace, reply, err);
}

bool workspace_use_java(Workspace *workspace, const char *home, GError **err) {
    g_autofree char *reply =
        script_ask(workspace, WORDS("inspect", "0", "999", "detected", home), REMOTE_ERROR_SETUP, err);
    return reply && read_facts(workspace, reply, err);
}
