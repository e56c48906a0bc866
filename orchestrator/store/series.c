#include "orchestrator/store/series.h"

#include "analysis/error.h"
#include "analysis/jmh/results.h"
#include "orchestrator/error.h"
#include "orchestrator/files.h"
#include "orchestrator/input.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

Series series_load(char *folder, const char *kind) {
    Series series = {folder, kind, g_array_new(FALSE, FALSE, sizeof(double)), NAN};
    while (series_extend(&series, NULL)) {
    }
    return series;
}

char *series_fork(const Series *series, size_t index) {
    return g_strdup_printf("%s/%s-%02zu", series->folder, series->kind, index + 1);
}

bool series_extend(Series *series, GError **err) {
    g_autofree char *fork = series_fork(series, series_count(series));
    g_autofree char *path = g_build_filename(fork, "result.json", NULL);
    g_autoptr(GPtrArray) results = input_load_results(path, err);
    if (!results)
        return false;
    const JmhResult *result = results->pdata[0];
    double time = jmh_result_ns_per_op(result);
    if (isnan(time)) {
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY, "the score in %s (%g %s) gives no time an operation",
                    path, result->score, result->unit);
        return false;
    }
    if (series_count(series) == 0)
        series->error = result->error / result->score;
    g_array_append_val(series->times, time);
    return true;
}

GPtrArray *series_read_log(const Series *series, size_t index) {
    g_autofree char *fork = series_fork(series, index);
    g_autofree char *path = g_build_filename(fork, "fork.log.zst", NULL);
    return input_load_results(path, NULL);
}

bool series_is_foreign(const Series *series, const char *host) {
    g_autofree char *fork = series_fork(series, 0);
    g_autofree char *path = g_build_filename(fork, "fork.json", NULL);
    g_autoptr(json_t) record = file_read_json(path, NULL);
    return series_count(series) > 0 && !json_has_text(record, "host", host);
}

bool series_move(Series *series, size_t from, const char *folder, GError **err) {
    for (size_t index = from;; index++) {
        g_autofree char *fork = series_fork(series, index);
        if (!g_file_test(fork, G_FILE_TEST_EXISTS))
            break;
        g_autofree char *name = g_path_get_basename(fork);
        g_autofree char *to = g_build_filename(folder, name, NULL);
        if (!folder_make(folder, err))
            return false;
        if (rename(fork, to) != 0) {
            g_set_error(err, RUN_ERROR, RUN_ERROR_STORAGE, "cannot move %s to %s: %s", fork, to, g_strerror(errno));
            return false;
        }
    }
    g_array_set_size(series->times, MIN(from, series_count(series)));
    return true;
}
