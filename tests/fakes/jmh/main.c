// Usage: java HOME ARGUMENT...   HOME holds the rules and the log of calls.
#include "tests/fakes/jmh/stand_in.h"

#include <stdio.h>

static const char VERSION[] = "openjdk version \"17.0.9\" 2023-10-17\n"
                              "OpenJDK Runtime Environment (build 17.0.9+9)\n"
                              "OpenJDK 64-Bit Server VM (build 17.0.9+9, mixed mode, sharing)\n";
static const char FLAGS[] = "[Global flags]\n"
                            "     intx FreqInlineSize        = 325       {C2 pd product} {default}\n"
                            "     intx MaxInlineSize         = 35        {C2 product} {default}\n";

void die(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s\n", g_strdup_vprintf(format, values));
    va_end(values);
    exit(1);
}

void write_file(const char *path, const char *text) {
    GError *err = NULL;
    g_mkdir_with_parents(g_path_get_dirname(path), 0777);
    if (!g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, &err))
        die("%s", err->message);
}

const char *option_value(char **args, const char *option, const char *otherwise) {
    for (; args[0] && args[1]; args++)
        if (g_str_equal(args[0], option))
            otherwise = args[1];
    return otherwise;
}

char *option_match(char **args, const char *pattern) {
    GRegex *regex = g_regex_new(pattern, 0, 0, NULL);
    GMatchInfo *match = NULL;
    for (; *args; args++)
        if (g_regex_match(regex, *args, 0, &match))
            return g_match_info_fetch(match, 1);
    return NULL;
}

// A profiled spin, from which the caller learns that samples come as often as it asked.
static int spin(char **args, const char *interval) {
    write_file(option_match(args, "^-agentpath:.*,file=([^,]+)"), "Spin.main;Spin.spin 400\n");
    printf("%.0f\n", 400 * g_ascii_strtod(interval, NULL));
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 3)
        die("usage: java HOME ARGUMENT...");
    char **args = argv + 2;
    Faults faults = faults_apply(argv[1], args);
    if (option_match(args, "^(-version)$")) {
        fputs(option_match(args, "^(-XX:\\+PrintFlagsFinal)$") ? FLAGS : "", stdout);
        fputs(VERSION, stderr);
        return 0;
    }
    const char *interval = option_match(args, "^-agentpath:.*,interval=(\\d+).*,file=");
    if (interval)
        return spin(args, interval);
    Jar jar = jar_read(option_value(args, "-cp", option_value(args, "-jar", "")));
    while (*args && !g_str_equal(*args, "org.openjdk.jmh.Main") && !g_str_equal(args[-1], "-jar"))
        args++;
    if (!*args)
        die("Error: Could not find or load main class");
    return jmh_main(&jar, args + 1, faults);
}
