#include "orchestrator/status.h"

#include "analysis/error.h"
#include "cloud/error.h"
#include "orchestrator/error.h"
#include "remote/error.h"

static const char STORAGE_HINT[] = "free some disk space on this machine, or choose another folder with --out";

static const Status ANALYSIS[] = {
    [ANALYSIS_ERROR_INPUT] = {"bad_input", EXIT_BAD_INPUT, "`jmhwhy show FILE` prints what is read in a file"},
    [ANALYSIS_ERROR_AMBIGUOUS] = {"ambiguous_input", EXIT_BAD_INPUT, "add the setting that the message names"},
    [ANALYSIS_ERROR_EMPTY] = {"empty_input", EXIT_BAD_INPUT,
                              "check that the benchmark and the profiler ran to the end, and record it again"},
    [ANALYSIS_ERROR_LIMIT] = {"input_too_large", EXIT_BAD_INPUT, "split or shorten the input"},
    [ANALYSIS_ERROR_UNSUPPORTED] = {"unsupported_input", EXIT_BAD_INPUT,
                                    "measure on a HotSpot JVM with no other profiler loaded"},
    [ANALYSIS_ERROR_NO_MATCH] =
        {"no_matching_samples", EXIT_BAD_INPUT,
         "choose among those that the message names; `jmhwhy show` lists a profile's events and labels"},
};

static const Status CLOUD[] = {
    [CLOUD_ERROR_NETWORK] = {"service_unreachable", EXIT_FAILED,
                             "check the network and the service's status page, then try again"},
    [CLOUD_ERROR_RATE_LIMIT] = {"rate_limited", EXIT_FAILED,
                                "try again when the limit has reset, or use another token"},
    [CLOUD_ERROR_NOT_FOUND] = {"not_found", EXIT_BAD_INPUT, "check the name or number, and that the token may see it"},
    [CLOUD_ERROR_REFUSED] = {"service_refused", EXIT_FAILED,
                             "the message quotes the service's reason; `jmhwhy doctor` checks the set-up"},
    [CLOUD_ERROR_GITHUB_AUTH] = {"github_auth", EXIT_BAD_INPUT,
                                 "set GITHUB_TOKEN, or run `gh auth login`; posting needs `pull-requests: write`"},
    [CLOUD_ERROR_HETZNER_AUTH] = {"cloud_auth", EXIT_BAD_INPUT, "check that HCLOUD_TOKEN is a read-write token"},
    [CLOUD_ERROR_CAPACITY] = {"no_capacity", EXIT_FAILED, "try later, or change `hetzner.locations` or `hetzner.type`"},
    [CLOUD_ERROR_QUOTA] = {"quota_exceeded", EXIT_FAILED,
                           "ask Hetzner to raise the project's limit, or choose a smaller `hetzner.type`"},
    [CLOUD_ERROR_DATA] = {"data_unavailable", EXIT_BAD_INPUT,
                          "check `data.from`, and the HETZNER_S3_* or AWS_* variables"},
    [CLOUD_ERROR_BUSY] = {"profiler_conflict", EXIT_FAILED,
                          "Go takes one CPU profile at a time; try again when the other has finished"},
};

static const Status REMOTE[] = {
    [REMOTE_ERROR_REPOSITORY] = {"bad_repository", EXIT_BAD_INPUT,
                                 "run jmhwhy inside a complete git clone of the project"},
    [REMOTE_ERROR_MISSING_COMMIT] =
        {"missing_commit", EXIT_BAD_INPUT,
         "fetch it (`git fetch --unshallow` in a shallow clone), or name another with --base or --head"},
    [REMOTE_ERROR_CONNECTION] = {"host_unreachable", EXIT_FAILED,
                                 "check that `ssh` reaches the host, then continue with `jmhwhy run --resume RUN`"},
    [REMOTE_ERROR_HOST_KEY] = {"host_key", EXIT_FAILED, "for your own host, log in once with `ssh` and verify its key"},
    [REMOTE_ERROR_LOGIN] =
        {"host_login", EXIT_FAILED,
         "check the user name, and that your agent or ssh_config offers a key that the host accepts"},
    [REMOTE_ERROR_SETUP] = {"host_setup", EXIT_FAILED, "install what the message names on the host"},
    [REMOTE_ERROR_COMMAND] = {"host_command", EXIT_FAILED, "check the permissions of the host's cache folder"},
    [REMOTE_ERROR_BUILD] =
        {"build_failed", EXIT_FAILED,
         "mend the build, or set `build` in .jmhwhy.yml; the whole log is in the run folder's logs/"},
    [REMOTE_ERROR_JAR] = {"no_benchmark_jar", EXIT_BAD_INPUT, "set `jar`, and if need be `build`, in .jmhwhy.yml"},
    [REMOTE_ERROR_DATA] = {"data_failed", EXIT_FAILED,
                           "check the entry under `data`: its source, `strip` and `expect`"},
    [REMOTE_ERROR_PROFILER] = {"profiler_failed", EXIT_FAILED,
                               "read the fork's log; `profile.library` names a libasyncProfiler.so 4.x of your own"},
    [REMOTE_ERROR_JVM] = {"unsupported_jvm", EXIT_BAD_INPUT,
                          "measure on a HotSpot JVM with no other profiler loaded, and with options that it knows"},
    [REMOTE_ERROR_FORK] =
        {"benchmark_failed", EXIT_FAILED,
         "read the fork's log in the run folder, and run the benchmark by hand with the command at its top"},
    [REMOTE_ERROR_HUNG] =
        {"job_hung", EXIT_FAILED,
         "read the log in the run folder; raise `limits.fork` if the benchmark's set-up is just slow"},
    [REMOTE_ERROR_UNSAFE] = {"unsafe_output", EXIT_FAILED,
                             "look at what the measured code writes, and distrust this run"},
    [REMOTE_ERROR_HOST_DISK] =
        {"host_disk_full", EXIT_FAILED,
         "make the code print or write less, or free some space on the host; then `jmhwhy run --resume RUN`"},
    [REMOTE_ERROR_STORAGE] = {"cannot_write", EXIT_FAILED, STORAGE_HINT},
    [REMOTE_ERROR_ATTACH] = {"attach_failed", EXIT_FAILED,
                             "check that the process runs, and that you are its user or root; a JVM must allow "
                             "attaching and agents, and have a writable /tmp"},
    [REMOTE_ERROR_CONFLICT] =
        {"profiler_conflict", EXIT_FAILED,
         "the other profiler was left alone; try again when it has finished, or restart the JVM without it"},
    [REMOTE_ERROR_KUBECTL] =
        {"kubectl_failed", EXIT_FAILED,
         "check that `kubectl get pods` works here, and give --context and --namespace if it needs them"},
    [REMOTE_ERROR_SCENARIO] =
        {"scenario_failed", EXIT_FAILED,
         "read the sample's log in the run folder, which has each service's output and the load's"},
};

static const Status RUN[] = {
    [RUN_ERROR_USAGE] = {"bad_usage", EXIT_BAD_INPUT, "`jmhwhy COMMAND --help` lists the options, with examples"},
    [RUN_ERROR_CONFIG] = {"bad_configuration", EXIT_BAD_INPUT, "edit that line; docs/configuration.md lists the keys"},
    [RUN_ERROR_FILE] = {"unreadable_file", EXIT_BAD_INPUT, "check the path and its permissions"},
    [RUN_ERROR_STORAGE] = {"cannot_write", EXIT_FAILED, STORAGE_HINT},
    [RUN_ERROR_FOLDER] = {"bad_run_folder", EXIT_BAD_INPUT, "give the id or the folder that `jmhwhy run` printed"},
    [RUN_ERROR_NO_PR] = {"no_pull_request", EXIT_BAD_INPUT,
                         "push the branch and open a PR, give --pr N, or choose benchmarks with --affected, --comment, "
                         "--tier or --bench"},
    [RUN_ERROR_NO_COMMENT] = {"no_comparison", EXIT_BAD_INPUT,
                              "`jmhwhy run --affected` needs no comparison; or wait for the benchmark bot, add its "
                              "author to `trusted_authors`, or use --comment, --tier or --bench"},
    [RUN_ERROR_SAME_COMMIT] = {"nothing_to_compare", EXIT_BAD_INPUT,
                               "check out the PR's branch, give --base, or measure uncommitted edits with --dirty"},
    [RUN_ERROR_NO_BENCHMARK] = {"no_benchmark", EXIT_BAD_INPUT,
                                "`jmhwhy plan --bench .` lists all; if classes share a flagged name, tell them apart "
                                "with `suites` in .jmhwhy.yml"},
    [RUN_ERROR_UNTRUSTED] =
        {"untrusted_code", EXIT_BAD_INPUT,
         "use --on hetzner, or read the code and then name the machine yourself: --on local, or --on ssh://HOST"},
    [RUN_ERROR_TIME_LIMIT] = {"time_limit", EXIT_FAILED,
                              "raise --max-time, or continue with `jmhwhy run --resume RUN`"},
    [RUN_ERROR_COST_LIMIT] = {"cost_limit", EXIT_FAILED,
                              "raise --max-cost, or continue with `jmhwhy run --resume RUN`"},
    [RUN_ERROR_INTERRUPTED] = {"interrupted", EXIT_INTERRUPTED, "continue with `jmhwhy run --resume RUN`"},
    [RUN_ERROR_POST] = {"post_failed", EXIT_FAILED, "the report is saved; post it with `jmhwhy report --post RUN`"},
    [RUN_ERROR_MISSING_SHARD] = {"missing_shard", EXIT_FAILED,
                                 "run the missing shards, and give all the run folders to `jmhwhy report`"},
    [RUN_ERROR_CHECKS] = {"checks_failed", EXIT_BAD_INPUT, "mend what the failed checks name"},
    [RUN_ERROR_WATCHDOG] = {"no_watchdog", EXIT_FAILED,
                            "nothing was rented; check that /proc is mounted and that new processes can start"},
    [RUN_ERROR_LEFTOVER] = {"still_billed", EXIT_BILLED,
                            "run the command in the message, or delete the server in the Hetzner console"},
};

const Status *status_of(const GError *error) {
    static const Status complete = {"complete", EXIT_DONE, NULL};
    static const Status failed = {"failed", EXIT_FAILED,
                                  "try again; if it fails again, report it with the run folder's logs/"};
    if (!error)
        return &complete;
    const struct {
        GQuark domain;
        const Status *rows;
        size_t count;
    } domains[] = {
        {ANALYSIS_ERROR, ANALYSIS, G_N_ELEMENTS(ANALYSIS)},
        {CLOUD_ERROR, CLOUD, G_N_ELEMENTS(CLOUD)},
        {REMOTE_ERROR, REMOTE, G_N_ELEMENTS(REMOTE)},
        {RUN_ERROR, RUN, G_N_ELEMENTS(RUN)},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(domains); i++)
        if (domains[i].domain == error->domain && (size_t)error->code < domains[i].count)
            return &domains[i].rows[error->code];
    return &failed;
}

Ending status_ending(const GError *error) {
    const Status *status = status_of(error);
    return (Ending){status->name, error ? error->message : NULL, error ? status->hint : NULL};
}
