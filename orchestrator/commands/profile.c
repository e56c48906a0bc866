#include "analysis/text/plain.h"
#include "analysis/text/quantity.h"
#include "cloud/clock.h"
#include "cloud/wait.h"
#include "orchestrator/cli.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/jfr.h"
#include "orchestrator/profiles/findings.h"
#include "orchestrator/record/pods.h"
#include "orchestrator/record/store.h"

#include <signal.h>

enum { SECONDS_BETWEEN_LOOKS = 10 }; // while there is nothing to record

static volatile sig_atomic_t signalled;

static void on_signal(int number) {
    signalled = number;
}

static bool may_continue(G_GNUC_UNUSED void *data, GError **err) {
    if (signalled)
        g_set_error_literal(err, RUN_ERROR, RUN_ERROR_INTERRUPTED, "interrupted");
    return !signalled;
}

static void notice(G_GNUC_UNUSED void *data, G_GNUC_UNUSED NoticeKind kind, const char *text) {
    g_autofree char *plain = plain_text(text);
    fprintf(stderr, "%s\n", plain);
}

static const Supervisor SUPERVISOR = {may_continue, notice, NULL};

static GPtrArray *record_round(Recorder *recorder, GError **err) {
    const ProfileRequest *request = recorder->request;
    g_autoptr(GPtrArray) targets = request->pid       ? record_process(recorder)
                                   : request->service ? record_service(recorder)
                                                      : record_pods(recorder, err);
    return targets && may_continue(NULL, err) ? g_steal_pointer(&targets) : NULL;
}

static void print_target(Pool *pool, const json_t *target) {
    const json_t *snapshots = json_object_get(target, "threads");
    gint64 threads = json_get_integer(json_array_get(snapshots, json_array_size(snapshots) - 1), "count");
    const char *name = json_get_text(target, "name"), *status = json_get_text(target, "status");
    if (json_get_text(target, "window"))
        cli_print("%s: %s, %s\n%s", name, status,
                  phrase_join(pool, phrase_duration(pool, json_get_figure(target, "seconds")), ", ",
                              threads ? phrase_count(pool, threads, "thread") : NULL),
                  findings_text(pool, target));
    else
        cli_print("%s: %s: %s\n  hint: %s\n", name, status, json_get_text(target, "message"),
                  json_get_text(target, "hint"));
}

// With `before`, only the targets of which there is news.
static void print_targets(const json_t *round, const json_t *before) {
    g_autoptr(GStringChunk) pool = g_string_chunk_new(1 << 10);
    size_t i, k;
    const json_t *target, *earlier;
    json_array_foreach(json_object_get(round, "targets"), i, target) {
        bool known = false;
        json_array_foreach(json_object_get(before, "targets"), k, earlier)
            known |= json_has_text(earlier, "name", json_get_text(target, "name")) &&
                     json_has_text(earlier, "status", json_get_text(target, "status")) &&
                     g_str_equal(findings_text(pool, earlier), findings_text(pool, target));
        if (!known)
            print_target(pool, target);
    }
}

static int exit_code_of(const json_t *round) {
    if (json_has_text(round, "status", "complete"))
        return EXIT_DONE;
    bool failed = json_get_text(round, "page") || json_has_text(round, "status", "attach_failed") ||
                  json_has_text(round, "status", "profiler_conflict");
    return failed ? EXIT_FAILED : EXIT_BAD_INPUT;
}

static int finish(ProfileStore *store, GPtrArray *targets) {
    g_autoptr(GError) error = NULL;
    if (targets->len == 0)
        error = g_error_new(CLOUD_ERROR, CLOUD_ERROR_NOT_FOUND,
                            "no Pod of the namespace has the labels `%s`; --namespace names another",
                            store->request->selector);
    g_autoptr(json_t) round = error ? NULL : profile_store_add_round(store, targets, &error);
    if (!round)
        return cli_fail(error);
    if (cli_wants_json()) {
        cli_print_json(round);
        return exit_code_of(round);
    }
    print_targets(round, NULL);
    if (json_get_text(round, "page"))
        cli_print("\nThe page is %s\nThe folder, for `jmhwhy show` and `jmhwhy diff`, is %s\n",
                  json_get_text(round, "page"), store->path);
    return exit_code_of(round);
}

// A round is saved while the next one is recorded, so that little time passes between two windows.
typedef struct {
    ProfileStore *store;
    GPtrArray *targets;
    json_t *last; // the summary of the round before
    GThread *thread;
} Saver;

static void *save_round(void *data) {
    Saver *saver = data;
    g_autoptr(GError) problem = NULL;
    g_autoptr(GPtrArray) targets = g_steal_pointer(&saver->targets);
    json_t *round = profile_store_add_round(saver->store, targets, &problem);
    if (!round) {
        cli_warn("%s", problem->message);
        return NULL;
    }
    if (cli_wants_json())
        cli_print_json_line(round);
    else if (targets->len == 0 && (!saver->last || json_array_size(json_object_get(saver->last, "targets")) > 0))
        cli_print("No Pod has those labels yet.\n");
    else
        print_targets(round, saver->last);
    fflush(stdout);
    json_decref(saver->last);
    saver->last = round;
    return NULL;
}

static void saver_wait(Saver *saver) {
    if (saver->thread)
        g_thread_join(g_steal_pointer(&saver->thread));
}

// Takes the first round's targets. It ends only on a signal.
static int keep_recording(Recorder *recorder, ProfileStore *store, GPtrArray *targets, double began) {
    Saver saver = {.store = store};
    while (targets || !signalled) {
        bool recorded = false;
        for (guint i = 0; targets && i < targets->len; i++)
            recorded |= ((const Target *)targets->pdata[i])->status == TARGET_COMPLETE;
        saver_wait(&saver);
        saver.targets = targets;
        saver.thread = targets ? g_thread_new("save", save_round, &saver) : NULL;
        int least = recorded ? recorder->request->seconds : MIN(recorder->request->seconds, SECONDS_BETWEEN_LOOKS);
        g_autoptr(GError) problem = NULL;
        bool awake = wait_sleep(&SUPERVISOR, began + least - clock_now(), &problem);
        began = clock_now();
        targets = awake ? record_round(recorder, &problem) : NULL;
        if (!targets && !signalled)
            cli_warn("%s", problem->message);
    }
    saver_wait(&saver);
    json_decref(saver.last);
    return EXIT_DONE;
}

// A store goes on through failures, but one process or address that fails from the start was mistyped.
static bool is_worth_repeating(const ProfileRequest *request, const GPtrArray *targets) {
    TargetStatus status =
        request->pid || request->service ? ((const Target *)targets->pdata[0])->status : TARGET_COMPLETE;
    return request->continuous && (status == TARGET_COMPLETE || status == TARGET_CONFLICT);
}

static int report_interruption(const ProfileRequest *request) {
    g_autoptr(json_t) result = json_pack("{s:i, s:s, s:[]}", "schema", 1, "status", "interrupted", "targets");
    notice(NULL, NOTICE_WARNING, "Interrupted. The profiler stops, and the unfinished window is dropped.");
    if (cli_wants_json() && !request->continuous)
        cli_print_json(result);
    return request->continuous ? EXIT_DONE : EXIT_INTERRUPTED;
}

int command_profile(char **argv) {
    g_autoptr(GError) error = NULL;
    g_autoptr(ProfileRequest) request = profile_request_parse(argv, &error);
    g_autoptr(ProfileStore) store =
        request && (request->service || jfr_prepare(&error)) ? profile_store_open(request, &error) : NULL;
    if (!store)
        return cli_fail(error);
    cli_catch_signals(on_signal);
    g_autofree char *length = duration_format(request->seconds), *events = g_strjoinv(", ", request->events),
                    *delay = duration_format(request->delay);
    supervisor_notice(&SUPERVISOR, NOTICE_PROGRESS, "Recording %s %s %s%s%s", events,
                      request->continuous ? "in windows of" : "for", length, request->delay > 0 ? ", after " : "",
                      request->delay > 0 ? delay : "");
    g_autoptr(Recorder) recorder = recorder_new(request, &SUPERVISOR);
    double began = clock_now() + request->delay;
    g_autoptr(GPtrArray) targets =
        wait_sleep(&SUPERVISOR, request->delay, &error) ? record_round(recorder, &error) : NULL;
    if (!targets)
        return signalled ? report_interruption(request) : cli_fail(error);
    return is_worth_repeating(request, targets) ? keep_recording(recorder, store, g_steal_pointer(&targets), began)
                                                : finish(store, targets);
}
