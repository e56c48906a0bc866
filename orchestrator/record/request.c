#include "orchestrator/record/request.h"

#include "analysis/text/quantity.h"
#include "orchestrator/cli.h"
#include "orchestrator/jfr.h"

#include <math.h>
#include <string.h>

enum { USUAL_SECONDS = 30, CONTINUOUS_SECONDS = 60, MOST_SECONDS = 24 * 3600 };

static const CliUsage USAGE = {
    .summary = "Profiles what is already running: a JVM, the JVMs of Kubernetes Pods, or a Go service.\n"
               "It writes a page, and a folder that `show`, `diff` and `mcp` read.",
    .examples = "  jmhwhy profile --pid 4242 --out before\n"
                "  jmhwhy profile --pid 4242 --on ssh://staging --duration 2m --events cpu,lock\n"
                "  jmhwhy profile --selector app=shop --continuous --out store\n"
                "  jmhwhy profile --url http://localhost:6060/debug/pprof\n",
};

// The options that are read further.
typedef struct {
    char *pid, *url, *duration, *delay, *keep, *max_size;
    GStrv events;
    gboolean continuous;
} Typed;

static void typed_clear(Typed *typed) {
    char *texts[] = {typed->pid, typed->url, typed->duration, typed->delay, typed->keep, typed->max_size};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(typed->events);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Typed, typed_clear)

void profile_request_free(ProfileRequest *r) {
    char *texts[] = {r->on, r->context, r->namespace, r->pod, r->selector, r->container, r->out};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    go_service_free(r->service);
    g_strfreev(r->events);
    g_free(r);
}

static bool refuse(GError **err, const char *message) {
    g_set_error_literal(err, RUN_ERROR, RUN_ERROR_USAGE, message);
    return false;
}

static bool refuse_value(const char *option, const GError *problem, GError **err) {
    g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "%s: %s", option, problem->message);
    return false;
}

static bool read_target(ProfileRequest *r, Typed *typed, GError **err) {
    gint64 pid = 0;
    g_autoptr(GError) problem = NULL;
    if (!!typed->pid + !!typed->url + !!r->pod + !!r->selector != 1)
        return refuse(err, "say what to profile with one of --pid, --pod, --selector and --url");
    if (typed->pid && !g_ascii_string_to_signed(g_strstrip(typed->pid), 10, 1, G_MAXINT, &pid, NULL))
        return refuse(err, "--pid takes the id of one process, such as 4242");
    r->pid = (int)pid;
    if (g_strcmp0(r->on, "local") == 0)
        g_clear_pointer(&r->on, g_free);
    if (r->on && (!r->pid || !g_str_has_prefix(r->on, "ssh://")))
        return refuse(err, "--on takes local or ssh://USER@HOST:PORT, and goes with --pid");
    if (!r->pod && !r->selector && (r->context || r->namespace || r->container))
        return refuse(err, "--context, --namespace and --container go with --pod or --selector");
    if (r->pod && (!g_ascii_isalnum(*g_strstrip(r->pod)) || (strchr(r->pod, '/') && !g_str_has_prefix(r->pod, "pod/"))))
        return refuse(err, "--pod takes the name of a Pod; for all those of a Deployment, use --selector");
    if (r->pod && strchr(r->pod, '/'))
        memmove(r->pod, r->pod + strlen("pod/"), strlen(r->pod) - strlen("pod/") + 1);
    if ((r->selector && !*g_strstrip(r->selector)) || (r->pod && !g_ascii_isalnum(*r->pod)))
        return refuse(err, "give a name or labels, such as --pod shop-1 or --selector app=shop");
    return !typed->url || (r->service = go_service_new(typed->url, &problem)) || refuse_value("--url", problem, err);
}

static const char *usual_name(const char *event, bool for_go) {
    static const char *const OTHERS[][2] = {
        {"allocs", "alloc"}, {"heap", "live"}, {"profile", "cpu"}, {"goroutines", "goroutine"}};
    for (size_t i = 0; i < G_N_ELEMENTS(OTHERS); i++)
        if (g_str_equal(event, OTHERS[i][0]))
            return OTHERS[i][1];
    return for_go && g_str_equal(event, "lock") ? "mutex" : event;
}

static bool read_events(ProfileRequest *r, const Typed *typed, GError **err) {
    const char *const *known = r->service ? GO_EVENTS : JFR_EVENTS;
    g_autofree char *all = g_strjoinv(", ", (char **)known),
                    *given = typed->events ? g_strjoinv(",", typed->events) : NULL;
    const char *usual = !r->service ? "cpu,wall,alloc,lock" : r->service->event ? r->service->event : all;
    g_autofree char *lower = g_ascii_strdown(given ? given : usual, -1);
    g_auto(GStrv) names = g_strsplit_set(lower, ", ", -1);
    size_t count = 0;
    r->events = g_new0(char *, g_strv_length(names) + 1);
    for (char **name = names; *name; name++) {
        const char *event = usual_name(*name, r->service);
        if (*event && !g_strv_contains(known, event)) {
            g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "--events: %s has no event `%s`; use %s",
                        r->service ? "Go" : "a JVM", event, all);
            return false;
        }
        if (*event && !g_strv_contains((const char *const *)r->events, event))
            r->events[count++] = g_strdup(event);
    }
    return count > 0 || refuse(err, "--events takes a list such as cpu,alloc");
}

static bool read_amounts(ProfileRequest *r, const Typed *typed, GError **err) {
    double seconds = r->service && r->service->seconds ? r->service->seconds
                     : r->continuous                   ? CONTINUOUS_SECONDS
                                                       : USUAL_SECONDS;
    const struct {
        const char *option, *text;
        bool (*parse)(const char *, double *, GError **);
        double *value;
    } amounts[] = {{"--duration", typed->duration, duration_parse, &seconds},
                   {"--delay", typed->delay, duration_parse, &r->delay},
                   {"--keep", typed->keep, duration_parse, &r->keep_seconds},
                   {"--max-size", typed->max_size, size_parse, &r->max_bytes}};
    for (size_t i = 0; i < G_N_ELEMENTS(amounts); i++) {
        g_autoptr(GError) problem = NULL;
        if (amounts[i].text && !amounts[i].parse(amounts[i].text, amounts[i].value, &problem))
            return refuse_value(amounts[i].option, problem, err);
    }
    if (seconds < 1 || seconds > MOST_SECONDS)
        return refuse(err, "--duration must be between 1s and 24h");
    r->seconds = (int)ceil(seconds);
    if ((typed->keep && r->keep_seconds == 0) || (typed->max_size && r->max_bytes == 0))
        return refuse(err, "--keep and --max-size must be more than 0");
    if (!r->continuous && (typed->keep || typed->max_size))
        return refuse(err, "--keep and --max-size go with --continuous");
    return !r->continuous || r->out || refuse(err, "--continuous needs --out DIR, the store that it keeps");
}

ProfileRequest *profile_request_parse(char **argv, GError **err) {
    g_autoptr(ProfileRequest) r = g_new0(ProfileRequest, 1);
    g_auto(Typed) typed = {0};
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry entries[] = {
        {"pid", 0, 0, text, &typed.pid, "The process of a JVM", "N"},
        {"on", 0, 0, text, &r->on, "Where that process runs: local or ssh://USER@HOST:PORT", "TARGET"},
        {"pod", 0, 0, text, &r->pod, "The JVMs of this Pod, through kubectl", "NAME"},
        {"selector", 'l', 0, text, &r->selector, "The Pods with these labels that have opted in", "LABELS"},
        {"namespace", 'n', 0, text, &r->namespace, "The Pods' namespace (default: kubectl's)", "NAME"},
        {"context", 0, 0, text, &r->context, "kubectl's context", "NAME"},
        {"container", 0, 0, text, &r->container, "Look only in this container of each Pod", "NAME"},
        {"url", 0, 0, text, &typed.url, "A Go service's /debug/pprof endpoint", "URL"},
        {"duration", 0, 0, text, &typed.duration, "The length of a window (default 30s; 1m if continuous)", "TIME"},
        {"events", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &typed.events,
         "Of a JVM: cpu,wall,alloc,lock (the default) and live. Of Go: cpu,alloc,live,goroutine,mutex,block", "LIST"},
        {"delay", 0, 0, text, &typed.delay, "Wait this long before the first window", "TIME"},
        {"out", 0, 0, text, &r->out, "The folder to write (default: a new one in the XDG state folder)", "DIR"},
        {"continuous", 0, 0, G_OPTION_ARG_NONE, &typed.continuous, "Record window after window until stopped", NULL},
        {"keep", 0, 0, text, &typed.keep, "Delete windows older than this (default 7d)", "TIME"},
        {"max-size", 0, 0, text, &typed.max_size, "Delete the oldest windows above this size (default 2GB)", "SIZE"},
        {0},
    };
    g_auto(GStrv) operands = cli_parse(argv, &USAGE, entries, err);
    r->continuous = typed.continuous;
    return operands && read_target(r, &typed, err) && read_events(r, &typed, err) && read_amounts(r, &typed, err)
               ? g_steal_pointer(&r)
               : NULL;
}
