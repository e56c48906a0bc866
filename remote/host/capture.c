#include "remote/host/capture.h"

#include "analysis/text/plain.h"
#include "remote/error.h"
#include "remote/secrets.h"

#include <errno.h>

enum { DEFAULT_LIMIT = 16 << 20, DEFAULT_TIMEOUT = 600, ERRORS_KEPT = 4000 };

static bool cannot_write(const Capture *capture, GError **err) {
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_STORAGE, "cannot write %s: %s", capture->command->output_path,
                g_strerror(errno));
    return false;
}

bool capture_begin(Capture *capture, const Host *host, const HostCommand *command, GError **err) {
    *capture = (Capture){.host = host,
                         .command = command,
                         .output = g_string_new(NULL),
                         .errors = g_string_new(NULL),
                         .timer = g_timer_new()};
    if (command->input)
        capture->input = g_bytes_get_data(command->input, &capture->input_left);
    if (command->output_path && !(capture->file = fopen(command->output_path, "we")))
        return cannot_write(capture, err);
    return capture_may_continue(capture, err);
}

void capture_clear(Capture *capture) {
    if (capture->output)
        g_string_free(capture->output, true);
    if (capture->errors)
        g_string_free(capture->errors, true);
    g_clear_pointer(&capture->timer, g_timer_destroy);
    if (capture->file) { // it is incomplete
        fclose(capture->file);
        remove(capture->command->output_path);
    }
    *capture = (Capture){0};
}

bool capture_add(Capture *capture, bool is_error, const char *data, size_t size, GError **err) {
    if (is_error) {
        g_string_append_len(capture->errors, data, size);
        if (capture->errors->len > ERRORS_KEPT)
            g_string_erase(capture->errors, 0, capture->errors->len - ERRORS_KEPT);
        return true;
    }
    size_t limit = capture->command->limit ? capture->command->limit : DEFAULT_LIMIT;
    if ((capture->size += size) > limit) {
        g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_UNSAFE, "%s sent more than the %zu bytes allowed",
                    capture->host->name, limit);
        return false;
    }
    if (!capture->file)
        g_string_append_len(capture->output, data, size);
    return !capture->file || fwrite(data, 1, size, capture->file) == size || cannot_write(capture, err);
}

bool capture_may_continue(const Capture *capture, GError **err) {
    double timeout = capture->command->timeout > 0 ? capture->command->timeout : DEFAULT_TIMEOUT;
    if (g_timer_elapsed(capture->timer, NULL) <= timeout)
        return capture->command->last || supervisor_may_continue(capture->host->supervisor, err);
    g_set_error(err, REMOTE_ERROR, REMOTE_ERROR_HUNG, "a command on %s did not end within %.0f s", capture->host->name,
                timeout);
    return false;
}

bool capture_finish(Capture *capture, int status, HostResult *result, GError **err) {
    if (capture->file && fclose(g_steal_pointer(&capture->file)) != 0)
        return cannot_write(capture, err);
    g_autofree char *errors = secrets_hide(capture->errors->str);
    *result = (HostResult){.status = status,
                           .output = g_string_free_to_bytes(g_steal_pointer(&capture->output)),
                           .errors = g_strstrip(plain_text(errors))};
    return true;
}
