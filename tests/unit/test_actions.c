#include "orchestrator/actions/event.h"
#include "orchestrator/actions/publish.h"
#include "orchestrator/files.h"

#define LABELLED(added, present)                                                                                       \
    "{'action': 'labeled', 'label': {'name': '" added "'}, 'pull_request': {'number': 7, 'labels': [" present "], "    \
    "'head': {'sha': 'abc', 'repo': {'full_name': 'o/r'}}, 'base': {'ref': 'main', 'repo': {'full_name': 'o/r'}}}}"
#define TIER(name) "{'name': 'jmhwhy:tier=" name "'}"

// `want` is "pr head tier", then "fork" and "skip" if they hold; or the end of the error's message.
static const struct EventCase {
    const char *path, *name, *payload, *want;
} EVENTS[] = {
    {"/actions/label", "pull_request", LABELLED("JMHwhy", ""), "7 abc -"},
    {"/actions/other-label", "pull_request", LABELLED("bug", "{'name': 'jmhwhy'}"), "7 abc - skip"},
    {"/actions/newest-tier-wins", "pull_request", LABELLED("jmhwhy:tier=B", TIER("A") "," TIER("B")), "7 abc B"},
    {"/actions/earlier-tier-holds", "pull_request", LABELLED("jmhwhy", TIER("A")), "7 abc A"},
    {"/actions/two-tiers", "pull_request", LABELLED("jmhwhy", TIER("A") "," TIER("B")), "(A, B); remove all but one"},
    {"/actions/skip", "pull_request", LABELLED("jmhwhy", "{'name': 'jmhwhy:SKIP'}"), "7 abc - skip"},
    {"/actions/deleted-fork", "pull_request", "{'pull_request': {'number': 7, 'head': {'repo': null}}}", "7 - - fork"},
    {"/actions/comment", "issue_comment", "{'issue': {'number': 8, 'pull_request': {}}}", "8 - -"},
    {"/actions/dispatch", "workflow_dispatch", "{'inputs': {'pr': ' #9', 'tier': 'IC', 'sha': ''}}", "9 - IC"},
    {"/actions/dispatch-without-inputs", "workflow_dispatch", "{'inputs': null}", "0 - -"},
    {"/actions/dispatch-of-a-branch", "workflow_dispatch", "{'inputs': {'sha': 'main'}}", "id, not `main`"},
};

static char *folder;

// A file of this test's own, which the variable then names.
static char *runner_file(const char *variable, const char *content) {
    char *path = g_build_filename(folder, variable, NULL);
    g_assert_true(file_write(path, content, -1, NULL));
    g_setenv(variable, path, true);
    return path;
}

static char *with_json_quotes(const char *text) {
    return g_strdelimit(g_strdup(text), "'", '"');
}

static void check_event(const void *data) {
    const struct EventCase *c = data;
    g_autofree char *payload = with_json_quotes(c->payload);
    g_free(runner_file("GITHUB_EVENT_PATH", payload));
    g_setenv("GITHUB_EVENT_NAME", c->name, true);
    g_autoptr(GError) error = NULL;
    g_autoptr(ActionsEvent) event = actions_event_read(&error);
    if (!event) {
        g_assert_true(g_str_has_suffix(error->message, c->want));
        return;
    }
    g_autofree char *got =
        g_strdup_printf("%d %s %s%s%s", event->pr, event->head ? event->head : "-", event->tier ? event->tier : "-",
                        event->fork ? " fork" : "", event->skip ? " skip" : "");
    g_assert_cmpstr(got, ==, c->want);
}

static void add_cause(Diagnosis *diagnosis, const char *file, const Experiment *experiment) {
    Cause *cause = cause_new(CATEGORY_DOUBLE_WORK, "It repeats a call.");
    cause->place = (CodePlace){.file = file, .line = 4};
    cause->fix = "Undo it.";
    cause->experiment = experiment;
    g_ptr_array_add(diagnosis->causes, cause);
}

static Diagnosis *add_benchmark(Report *report, Verdict verdict) {
    g_autoptr(Benchmark) benchmark = benchmark_new("B.run", JMH_MODE_AVERAGE, NULL);
    Diagnosis *diagnosis = report_add_benchmark(report, diagnosis_new(benchmark))->diagnosis;
    diagnosis->triage = (Triage){verdict, .slowdown = 0.25};
    return diagnosis;
}

static void publish(void) {
    const Experiment confirming = {.proof.outcome = PROOF_CONFIRMED}, refuting = {.proof.outcome = PROOF_REFUTED};
    g_autoptr(Report) report = report_new();
    add_cause(add_benchmark(report, VERDICT_INCONCLUSIVE), "Unsure.java", NULL);
    Diagnosis *slower = add_benchmark(report, VERDICT_REGRESSION);
    add_cause(slower, "a,b/C.java", &confirming);
    add_cause(slower, "Cleared.java", &refuting);
    g_autofree char *outputs = runner_file("GITHUB_OUTPUT", ""), *summary = runner_file("GITHUB_STEP_SUMMARY", "");
    for (int i = 0; i < 20000; i++) {
        g_autofree char *warning =
            g_strdup_printf("Warning %d, which is one of more than a step's summary can hold.", i);
        report_add_sentence(report, report->warnings, warning);
    }
    g_assert_true(actions_publish(report, "still_billed", "/runs/1", NULL));

    g_autoptr(GBytes) written = file_read(outputs, NULL);
    g_assert_cmpstr(
        g_bytes_get_data(written, NULL), ==,
        "status=still_billed\nverdict=regression\nregressions=1\nfolder=/runs/1\nreport=/runs/1/report.json\n");
    g_autoptr(GBytes) shown = file_read(summary, NULL);
    g_assert_cmpuint(g_bytes_get_size(shown), <, 1 << 20);
}

static void test_publish(void) {
    if (g_test_subprocess()) {
        publish();
        return;
    }
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_passed();
    g_test_trap_assert_stderr("::warning file=a%2Cb/C.java,line=4,title=Proven cause of a slowdown::B.run takes "
                              "25.0%25 longer. It repeats a call.%0AUndo it.\n");
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_setenv("GITHUB_ACTIONS", "true", true);
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS); i++)
        g_test_add_data_func(EVENTS[i].path, &EVENTS[i], check_event);
    g_test_add_func("/actions/publish", test_publish);
    folder = g_dir_make_tmp("jmhwhy-actions-XXXXXX", NULL);
    int status = g_test_run();
    folder_remove(folder, NULL);
    g_free(folder);
    return status;
}
