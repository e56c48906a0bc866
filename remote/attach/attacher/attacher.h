// The attacher is a small static program that jmhwhy runs beside a JVM, where there may be no JDK, no tools and no
// memory for a second JVM. It uses nothing but the C library. remote/attach/attach.c sends it and reads its records.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

// main.c. A record is its key, a space, its size in bytes, a line end, and those bytes.

void emit(const char *key, const void *data, size_t size);
void emit_text(const char *key, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Emits the status and its reason, and returns false.
bool fail(const char *status, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Waits at most that long. False once jmhwhy has gone, or a signal has asked us to end.
bool linger(int milliseconds);

double clock_seconds(void);

// process.c

// Bytes from malloc, followed by a NUL that is not counted. `data` is NULL if they could not be read.
typedef struct {
    char *data;
    size_t size;
} Text;

Text read_to_end(int fd); // closes it
Text read_file(int folder, const char *name);

typedef struct {
    pid_t pid, inner_pid; // as we see it, and as it sees itself
    int proc;             // its folder in /proc, which never leads to a later process with the same id
    uid_t uid;
    gid_t gid;
    char state;
    unsigned long long started; // in ticks since boot
    unsigned long long caught;  // the signals that it handles, as bits
    Text maps;
    int root; // its root folder; -1 until it is entered
} Process;

bool process_open(Process *process, pid_t pid);
void process_close(Process *process);
bool process_is_alive(const Process *process);
bool process_catches(const Process *process, int signal);
bool process_has_thread(const Process *process, const char *name);

bool process_is_jvm(const Process *process);
bool process_check_hotspot(const Process *process); // once it is entered

// Whether the text is in its command line or its environment.
bool process_was_given(const Process *process, const char *text);

// Emits "PID STARTED FINGERPRINT NAME". The fingerprint stands for its user and its command line, which may hold
// secrets and so stays here.
void process_describe(const Process *process);

// Opens its root folder and becomes its user for good, so that nothing it has prepared can borrow our rights.
bool process_enter(Process *process);

// Opens one of its folders, such as "var/tmp". No link leads out of a container's root.
int process_folder(const Process *process, const char *path);

// One of its paths as /proc shows it to us, cut down to what the process itself calls it.
const char *process_own_path(const Process *process, const char *path);

// hotspot.c

// Has the JVM listen for commands. It is signalled only if it is a HotSpot that will understand.
bool hotspot_connect(const Process *process);

// The JVM's whole reply, which begins with a line that holds its code. `data` is NULL if there was none.
Text hotspot_command(const Process *process, const char *command, const char *first, const char *second,
                     const char *third);

// window.c

// Profiles for that long with those options of async-profiler. `library` is loaded unless the JVM already has a copy.
bool window_record(const Process *process, int seconds, const char *options, Text library);

// family.c

typedef struct {
    pid_t pid, parent;
    unsigned long long started, reaped_ticks; // the second is the CPU time of the children that it has waited for
} Relative;

typedef struct {
    Relative *members; // from malloc; the first root comes first
    size_t count;
} Family;

// The roots and all below them. A root that is older than the first is left out.
Family family_of(const pid_t *roots, size_t count);

int family_print(char **roots, int count, bool with_jvms);

// keeper.c

// Runs the command until we get SIGTERM or `parent` ends. Then it runs the shell line `stop`, unless that is empty, and
// ends all that is left. If the command ends first, its status goes to the file `ended`, and a line to descriptor 3.
// `lasts` says whether status 0 is an end: at once ("command"), once no descendant is left ("family"), or never.
int keeper_run(pid_t parent, const char *lasts, const char *ended, const char *stop, char *const *argv);

// scenario.c

// The exit status, or -1 if the words are no command of that file.
int scenario_command(int count, char **words);
