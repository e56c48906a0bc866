// Long commands, which run detached on the host: they outlive a lost connection, and die with their process group.
#pragma once

#include "remote/workspace/state.h"

// The state of the host at one moment. Ticks are those of all its cores since it booted.
typedef struct {
    double uptime, load, memory_available;
    double ticks, busy_ticks, stolen_ticks;
    double own_ticks; // used by the job
} Reading;

typedef struct {
    int code;         // the exit status; -1 if the job was killed from outside
    bool filled_disk; // it was killed for that
    bool hung;
    Reading before, after;
    double speed; // as gauge.sh read it; NaN if it did not
    char *log;    // valid UTF-8; the middle of a long one is left out
} JobEnd;

void job_end_clear(JobEnd *end);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JobEnd, job_end_clear)

// A name that no other job of the run has, and that does not begin with another's.
char *job_name(Workspace *workspace, const char *kind);

// Starts a function of host.sh, which is killed after `seconds`. `line`, which may be NULL, is its input.
bool job_start(Workspace *workspace, const char *name, double seconds, const char *const *words, const char *line,
               GError **err);

// Waits for the end. A job that failed is no failure of this call.
bool job_await(Workspace *workspace, const char *name, double seconds, JobEnd *end, GError **err);

// Until the job has ended, tells the supervisor now and then how long it has taken, and what it last printed.
bool job_watch(Workspace *workspace, const char *name, const char *what, GError **err);

// How long to wait for a job that is killed after `seconds`.
double job_patience(double seconds);

// Fills in all but the log from the job's record.
void job_read_record(const char *record, double seconds, JobEnd *end);

// How long the job took, and how busy the host was with other work meanwhile.
HostReading job_host_reading(const JobEnd *end);

// The command and its log, as a shell would show them.
char *job_transcript(const char *command, const JobEnd *end);

// Writes that to logs/STEP-SUBJECT.log, or STEP.log with no subject, as far as that can be done.
void job_save_log(const Workspace *workspace, const char *step, const char *subject, const char *command,
                  const JobEnd *end);

// Whether the job went well. If not, sets `code`, or REMOTE_ERROR_HUNG, quoting the telling lines of the log.
bool job_succeeded(const JobEnd *end, RemoteError code, const char *what, GError **err);
