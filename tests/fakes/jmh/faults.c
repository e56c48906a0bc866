#include "tests/fakes/jmh/stand_in.h"

#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

enum { LONGEST_HANG_SECONDS = 120 }; // so that a failed test leaves no process for long

// Appends a line under a lock, and returns how many lines came before it.
static int append_line(const char *path, const char *line) {
    FILE *file = fopen(path, "a+e");
    if (!file || flock(fileno(file), LOCK_EX) != 0)
        die("cannot write %s", path);
    int before = 0;
    for (int c = 0; (c = getc_unlocked(file)) != EOF;)
        before += c == '\n';
    fprintf(file, "%s\n", line);
    fclose(file);
    return before;
}

static json_t *string_array(char **strings) {
    json_t *array = json_array();
    for (; *strings; strings++)
        json_array_append_new(array, json_string(*strings));
    return array;
}

static void apply(const char *action, double value, Faults *faults) {
    faults->throws |= g_str_equal(action, "throw");
    faults->out_of_memory |= g_str_equal(action, "out-of-memory");
    faults->empty_profile |= g_str_equal(action, "empty-profile");
    faults->no_result |= g_str_equal(action, "no-result");
    faults->link_error |= g_str_equal(action, "link-error");
    if (g_str_equal(action, "scale"))
        faults->scale *= value;
    if (g_str_equal(action, "noise"))
        faults->scale *= 1 + g_random_double_range(-value, value);
    if (g_str_equal(action, "cold"))
        faults->cold_iterations = value;
    if (g_str_equal(action, "sleep"))
        g_usleep(value * G_USEC_PER_SEC);
    if (g_str_equal(action, "exit"))
        exit((int)value);
    if (g_str_equal(action, "hang")) {
        sleep(LONGEST_HANG_SECONDS);
        exit(1);
    }
}

Faults faults_apply(const char *home, char **args) {
    char *folder = g_get_current_dir();
    json_t *call = json_pack("{s:i,s:s,s:o,s:o}", "pid", getpid(), "cwd", folder, "args", string_array(args), "env",
                             string_array(environ));
    g_random_set_seed(append_line(g_build_filename(home, "calls.jsonl", NULL), json_dumps(call, 0)));

    Faults faults = {.scale = 1 + g_random_double_range(-0.002, 0.002)};
    char *command = g_strjoinv(" ", args);
    json_t *rules = json_load_file(g_build_filename(home, "rules.json", NULL), 0, NULL);
    for (size_t i = 0; i < json_array_size(rules); i++) {
        const char *action = NULL, *pattern = NULL;
        double value = 0;
        int skip = 0, times = 0;
        if (json_unpack(json_array_get(rules, i), "[ssFii]", &action, &pattern, &value, &skip, &times) != 0)
            die("rule %zu is malformed", i);
        if (!g_regex_match_simple(pattern, command, 0, 0))
            continue;
        int earlier = append_line(g_strdup_printf("%s/matches-%zu", home, i), "") - skip;
        if (earlier >= 0 && earlier < times)
            apply(action, value, &faults);
    }
    return faults;
}
