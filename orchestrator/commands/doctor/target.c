// The machine that would measure: logged in to if it exists, and only priced if it would be rented.
#include "analysis/supervisor.h"
#include "analysis/text/pattern.h"
#include "analysis/text/quantity.h"
#include "orchestrator/commands/doctor/checkup.h"
#include "orchestrator/error.h"
#include "orchestrator/files.h"
#include "orchestrator/lease/lease.h"
#include "orchestrator/store/runs.h"
#include "remote/artifact.h"
#include "remote/workspace/fork.h"

// How long to wait for a host on which another run is measuring.
enum { TURN_SECONDS = 10 };

typedef struct {
    Checkup *checkup;
    gint64 deadline; // monotonic; 0 for none
} Visit;

static bool visit_may_continue(void *data, GError **err) {
    const Visit *visit = data;
    if (!visit->deadline || g_get_monotonic_time() < visit->deadline)
        return true;
    g_set_error_literal(err, RUN_ERROR, RUN_ERROR_TIME_LIMIT, "the host is busy");
    return false;
}

// What a run would put into its report, such as closed perf events.
static void visit_notice(void *data, NoticeKind kind, const char *text) {
    if (kind == NOTICE_WARNING)
        checkup_add(((Visit *)data)->checkup, "target", CHECK_WARNING, NULL, "%s", text);
}

static void check_hetzner(Checkup *checkup) {
    const Config *config = checkup->config;
    g_autoptr(GError) error = NULL;
    g_autoptr(Lease) lease = lease_prepare(config, NULL, &error);
    if (!lease || !lease_check_budget(lease, config->limits.cost, &error)) {
        checkup_add_error(checkup, "target", CHECK_FAILED, error);
        return;
    }
    g_autofree char *server = lease_describe(lease), *limit = duration_format(config->limits.time);
    checkup_add(checkup, "target", CHECK_OK, NULL, "%s: %.2f %s for the first hour, %.2f for `limits.time` (%s)",
                server, lease_estimate(lease, 1), lease_currency(lease), lease_estimate(lease, config->limits.time),
                limit);
    checkup_scenarios(checkup, NULL);
}

// A wrapper brings its own tool, and what else a configured command needs cannot be told.
static void check_build_tool(Checkup *checkup, Host *host) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!checkup->recipe ||
        !g_regex_match(PATTERN("(?:^|[;&|])\\s*(mvn|gradle|sbt|ant)\\s"), checkup->recipe->command, 0, &match))
        return;
    g_autofree char *tool = g_match_info_fetch(match, 1);
    const char *const argv[] = {"sh", "-c", "command -v \"$1\"", "sh", tool, NULL};
    g_auto(HostResult) result = {0};
    g_autoptr(GError) error = NULL;
    if (!host_exec(host, &(HostCommand){.argv = argv}, &result, &error)) {
        checkup_add_error(checkup, "build tool", CHECK_FAILED, error);
    } else if (result.status != 0) {
        checkup_add(checkup, "build tool", CHECK_FAILED, "install it there, or commit its wrapper",
                    "the build runs `%s`, which %s does not have", tool, host->name);
    } else {
        g_autofree char *path = g_strstrip(g_strdup(g_bytes_get_data(result.output, NULL)));
        checkup_add(checkup, "build tool", CHECK_OK, NULL, "%s", path);
    }
}

// The build tool has the last word: it may find or download a JDK that we do not.
static void check_java(Checkup *checkup, const HostFacts *facts) {
    JavaNeed need = checkup->recipe && !checkup->config->java.version ? checkup->recipe->java : ANY_JAVA;
    if (facts->release < need.least || facts->release > need.most)
        checkup_add(checkup, "java", CHECK_WARNING, "install that JDK there",
                    "%s, but the build seems to need JDK %d or %s", facts->jdk,
                    facts->release < need.least ? need.least : need.most,
                    facts->release < need.least ? "later" : "earlier");
    else if (need.toolchain && need.toolchain != facts->release)
        checkup_add(checkup, "java", CHECK_OK, NULL, "%s runs the build, whose toolchain, JDK %d, measures", facts->jdk,
                    need.toolchain);
    else
        checkup_add(checkup, "java", CHECK_OK, NULL, "%s", facts->jdk);
}

static void check_tools(Checkup *checkup, Workspace *workspace) {
    Host *host = workspace_host(workspace);
    g_autoptr(GError) error = NULL;
    if (!workspace_prepare(workspace, &error)) {
        checkup_add_error(checkup, "target", CHECK_FAILED, error);
        return;
    }
    const HostFacts *facts = workspace_facts(workspace);
    checkup_add(checkup, "target", CHECK_OK, NULL, "%s: %s, %d core%s", host->name, facts->cpu, facts->cores,
                facts->cores == 1 ? "" : "s");
    check_java(checkup, facts);
    check_build_tool(checkup, host);
    checkup_scenarios(checkup, host);
    const char *library = checkup->config->profile.library;
    if (workspace_prepare_profiler(workspace, &error))
        checkup_add(checkup, "profiler", CHECK_OK, NULL, "%s", library ? library : "async-profiler " PROFILER_VERSION);
    else
        checkup_add_error(checkup, "profiler", CHECK_FAILED, error);
}

static bool visit_host(Visit *visit, Host *host, const char *logs, GError **err) {
    const Config *config = visit->checkup->config;
    g_autofree char *id = runs_new_id();
    const WorkspaceOptions options = {.run_id = id,
                                      .logs = logs,
                                      .java_version = config->java.version,
                                      .java = visit->checkup->recipe ? visit->checkup->recipe->java : ANY_JAVA,
                                      .java_args = config->java.args,
                                      .profiler_library = config->profile.library};
    visit->deadline = g_get_monotonic_time() + TURN_SECONDS * G_TIME_SPAN_SECOND;
    g_autoptr(Workspace) workspace = workspace_open(host, &options, err);
    visit->deadline = 0;
    if (!workspace)
        return false;
    check_tools(visit->checkup, workspace);
    return workspace_close(workspace, false, err);
}

static void check_host(Checkup *checkup, const char *target) {
    Visit visit = {checkup, 0};
    const Supervisor supervisor = {visit_may_continue, visit_notice, &visit};
    g_autoptr(GError) error = NULL;
    g_autoptr(Host) host = g_str_equal(target, "local")
                               ? host_local_new(&supervisor)
                               : host_ssh_connect(&(SshTarget){.url = target}, &supervisor, &error);
    g_autofree char *logs = host ? g_dir_make_tmp("jmhwhy-doctor-XXXXXX", &error) : NULL;
    if (logs) {
        visit_host(&visit, host, logs, &error);
        folder_remove(logs, NULL);
    }
    if (g_error_matches(error, RUN_ERROR, RUN_ERROR_TIME_LIMIT))
        checkup_add(checkup, "target", CHECK_WARNING, "try again when it has ended",
                    "another run is using %s, so its tools were not checked", host->name);
    else if (error)
        checkup_add_error(checkup, "target", CHECK_FAILED, error);
}

void checkup_target(Checkup *checkup) {
    const char *target = checkup->target ? checkup->target : checkup->config->target;
    if (g_strcmp0(target, "hetzner") == 0)
        check_hetzner(checkup);
    else
        check_host(checkup, target ? target : "local");
}
