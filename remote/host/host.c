#include "remote/host/host.h"

#include "remote/error.h"

#include <string.h>

void host_result_clear(HostResult *result) {
    g_clear_pointer(&result->output, g_bytes_unref);
    g_clear_pointer(&result->errors, g_free);
}

void host_free(Host *host) {
    if (!host)
        return;
    g_free(host->name);
    g_free(host->fingerprint);
    host->ops->free(host);
}

bool host_exec(Host *host, const HostCommand *command, HostResult *result, GError **err) {
    *result = (HostResult){.status = -1};
    return host->ops->exec(host, command, result, err);
}

bool host_heartbeat(Host *host, const char *const *argv, GError **err) {
    return host->ops->heartbeat(host, argv, err);
}

bool host_says_disk_is_full(const char *output) {
    return strstr(output, "No space left on device") || strstr(output, "Disk quota exceeded");
}

void host_explain(const Host *host, const char *what, const HostResult *result, RemoteError code, GError **err) {
    if (host_says_disk_is_full(result->errors)) // this machine has no key
        code = host->fingerprint ? REMOTE_ERROR_HOST_DISK : REMOTE_ERROR_STORAGE;
    if (*result->errors)
        g_set_error(err, REMOTE_ERROR, code, "on %s: %s", host->name, result->errors);
    else
        g_set_error(err, REMOTE_ERROR, code, "on %s: %s ended with status %d", host->name, what, result->status);
}

GBytes *host_output(Host *host, const HostCommand *command, GError **err) {
    g_auto(HostResult) result = {0};
    if (!host_exec(host, command, &result, err))
        return NULL;
    if (result.status == 0)
        return g_steal_pointer(&result.output);
    host_explain(host, command->argv[0], &result, REMOTE_ERROR_COMMAND, err);
    return NULL;
}

bool host_upload(Host *host, const char *path, GBytes *content, GError **err) {
    // A lost connection looks like the end of the input, so the size decides whether the file is whole.
    static const char SCRIPT[] = "mkdir -p -- \"$(dirname -- \"$1\")\" && cat >\"$1.$$\" && "
                                 "[ \"$(wc -c <\"$1.$$\")\" -eq \"$2\" ] && mv -fT -- \"$1.$$\" \"$1\" || "
                                 "{ rm -f -- \"$1.$$\"; exit 1; }";
    enum { SLOWEST_BYTES_A_SECOND = 100000 };
    size_t size = g_bytes_get_size(content);
    g_autofree char *digits = g_strdup_printf("%zu", size);
    HostCommand command = {.argv = (const char *[]){"sh", "-c", SCRIPT, "upload", path, digits, NULL},
                           .input = content,
                           .timeout = 600 + (double)size / SLOWEST_BYTES_A_SECOND};
    g_autoptr(GBytes) output = host_output(host, &command, err);
    return output != NULL;
}

GBytes *host_download(Host *host, const char *path, size_t limit, GError **err) {
    return host_output(host, &(HostCommand){.argv = (const char *[]){"cat", "--", path, NULL}, .limit = limit}, err);
}

char *host_shell_line(const char *const *argv) {
    static const char PLAIN[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,:/@";
    GString *line = g_string_new(NULL);
    for (; *argv; argv++) {
        g_autofree char *word = **argv && !(*argv)[strspn(*argv, PLAIN)] ? g_strdup(*argv) : g_shell_quote(*argv);
        g_string_append_printf(line, "%s%s", line->len ? " " : "", word);
    }
    return g_string_free(line, false);
}

bool host_pause(const Host *host, double seconds, GError **err) {
    g_autoptr(GTimer) timer = g_timer_new();
    while (supervisor_may_continue(host->supervisor, err)) {
        double left = seconds - g_timer_elapsed(timer, NULL);
        if (left <= 0)
            return true;
        g_usleep(MIN(left * 1000, WAIT_SLICE_MS) * 1000);
    }
    return false;
}
