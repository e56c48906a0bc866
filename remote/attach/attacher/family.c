// The processes below some others. A scenario finds, measures and stops its services by descent alone.
#include "remote/attach/attacher/attacher.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static bool read_relative(const char *name, Relative *relative) {
    enum { PARENT = 4, REAPED_USER = 16, REAPED_SYSTEM, STARTED = 22 }; // as proc(5) numbers them
    char path[300];
    snprintf(path, sizeof path, "/proc/%s/stat", name);
    Text stat = *name >= '1' && *name <= '9' ? read_file(AT_FDCWD, path) : (Text){0};
    char *at = stat.data ? strrchr(stat.data, ')') : NULL;
    unsigned long long fields[STARTED + 1] = {0};
    bool found = at && strlen(at) > 3;
    at += found ? 3 : 0;
    for (int field = PARENT; found && field <= STARTED; field++)
        fields[field] = strtoull(at, &at, 10);
    *relative = (Relative){(pid_t)strtol(name, NULL, 10), (pid_t)fields[PARENT], fields[STARTED],
                           fields[REAPED_USER] + fields[REAPED_SYSTEM]};
    free(stat.data);
    return found;
}

static Family list_all(void) {
    Family all = {0};
    DIR *proc = opendir("/proc");
    size_t room = 0;
    for (const struct dirent *entry; proc && (entry = readdir(proc));) {
        Relative *grown = all.count < room ? all.members : realloc(all.members, (room = 2 * room + 64) * sizeof *grown);
        if (!grown)
            break;
        all.members = grown;
        all.count += read_relative(entry->d_name, &all.members[all.count]);
    }
    if (proc)
        closedir(proc);
    return all;
}

// Moves a process to the front part, which holds the family.
static void adopt(Family *all, size_t *kept, size_t index) {
    Relative other = all->members[*kept];
    all->members[(*kept)++] = all->members[index];
    all->members[index] = other;
}

Family family_of(const pid_t *roots, size_t count) {
    Family all = list_all();
    size_t kept = 0;
    for (size_t root = 0; root < count && (root == 0 || kept > 0); root++)
        for (size_t i = kept; i < all.count; i++)
            if (all.members[i].pid == roots[root] && (root == 0 || all.members[i].started >= all.members[0].started))
                adopt(&all, &kept, i);
    for (size_t elder = 0; elder < kept; elder++)
        for (size_t i = kept; i < all.count; i++)
            if (all.members[i].parent == all.members[elder].pid)
                adopt(&all, &kept, i);
    all.count = kept;
    return all;
}

static unsigned long long cpu_nanoseconds(pid_t pid) {
    clockid_t clock = 0;
    struct timespec used = {0};
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &used);
    return used.tv_sec * 1000000000ULL + used.tv_nsec;
}

static bool is_jvm(pid_t pid) {
    Process process;
    if (!process_open(&process, pid))
        return false;
    bool found = process_is_jvm(&process);
    process_close(&process);
    return found;
}

int family_print(char **words, int count, bool with_jvms) {
    pid_t *roots = calloc(count + 1, sizeof *roots);
    for (int i = 0; roots && i < count; i++)
        roots[i] = (pid_t)strtol(words[i], NULL, 10);
    Family family = family_of(roots, roots ? count : 0);
    unsigned long long all = 0, tick = 1000000000ULL / sysconf(_SC_CLK_TCK);
    for (const Relative *each = family.members; each < family.members + family.count; each++) {
        all += cpu_nanoseconds(each->pid) + each->reaped_ticks * tick;
        if (with_jvms && is_jvm(each->pid))
            printf("%d\n", each->pid);
    }
    if (!with_jvms)
        printf("%llu %.0f\n", all, clock_seconds() * 1e9);
    free(family.members);
    free(roots);
    return 0;
}
