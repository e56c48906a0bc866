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
    Series series = series_new();
    series.folder = folder;
    series.kind = kind;
    while (series_extend(&series, NULL)) {
    }
    return series;
}

char *series_fork(const Series *series, size_t index) {
    return g_strdup_printf("%s/%s-%02zu", series->folder, series->kind, index + 1);
}

static json_t *read_record(const Series *series, size_t index) {
    g_autofree char *fork = series_fork(series, index);
    g_autofree char *path = g_build_filename(fork, "fork.json", NULL);
    return file_read_json(path, NULL);
}

static void append(Series *series, double time, const json_t *record) {
    HostReading reading = {fmax(json_get_figure(record, "seconds"), HOST_CLOCK_TICK), json_get_figure(record, "steal"),
                           json_get_figure(record, "others"), json_get_flag(record, "disturbed"),
                           json_get_figure(record, "speed")};
    g_array_append_val(series->readings, reading);
    g_array_append_val(series->times, time);
}

bool series_extend(Series *series, GError **err) {
    g_autoptr(json_t) record = read_record(series, series_count(series));
    if (json_get_figure(record, "sample") > 0) {
        append(series, json_get_figure(record, "sample"), record);
        return true;
    }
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
    append(series, time, record);
    return true;
}

static const char *const PARTS[] = {[PART_SINGLE] = "single", [PART_MULTI] = "multi"};

Series series_part(const Series *series, int part) {
    return series_load(series_fork(series, series_count(series)), PARTS[part]);
}

bool series_add_sample(Series *series, double value, HostReading reading, const char *host, GError **err) {
    g_autofree char *fork = series_fork(series, series_count(series));
    g_autofree char *path = g_build_filename(fork, "fork.json", NULL);
    g_autoptr(json_t) record =
        json_pack("{s:i, s:o, s:o, s:o, s:o, s:o, s:b}", "version", 1, "sample", json_figure(value), "seconds",
                  json_figure(reading.seconds), "host", json_text(host), "steal", json_figure(reading.steal), "others",
                  json_figure(reading.others), "disturbed", reading.disturbed);
    return file_write_json(path, record, err) && series_extend(series, err);
}

GPtrArray *series_read_log(const Series *series, size_t index) {
    g_autofree char *fork = series_fork(series, index);
    g_autofree char *part = series_fork(&(Series){fork, .kind = PARTS[PART_MULTI]}, 0);
    g_autofree char *path = g_build_filename(g_file_test(part, G_FILE_TEST_IS_DIR) ? part : fork, "fork.log.zst", NULL);
    return input_load_results(path, NULL);
}

bool series_is_foreign(const Series *series, const char *host) {
    g_autoptr(json_t) record = read_record(series, 0);
    return series_count(series) > 0 && !json_has_text(record, "host", host);
}

static bool move(const char *fork, const char *to, GError **err) {
    if (rename(fork, to) == 0)
        return true;
    g_set_error(err, RUN_ERROR, RUN_ERROR_STORAGE, "cannot move %s to %s: %s", fork, to, g_strerror(errno));
    return false;
}

static bool move_into(const char *fork, const char *folder, GError **err) {
    g_autofree char *name = g_path_get_basename(fork);
    g_autofree char *to = g_build_filename(folder, name, NULL);
    return folder_make(folder, err) && move(fork, to, err);
}

bool series_move(Series *series, size_t from, const char *folder, GError **err) {
    // One past the end is looked at too, since series_move_one may have been killed with a gap in the numbers.
    for (size_t index = from, missing = 0; missing < 2; index++) {
        g_autofree char *fork = series_fork(series, index);
        missing = g_file_test(fork, G_FILE_TEST_EXISTS) ? 0 : missing + 1;
        if (!missing && !move_into(fork, folder, err))
            return false;
    }
    g_array_set_size(series->times, MIN(from, series_count(series)));
    g_array_set_size(series->readings, series_count(series));
    return true;
}

bool series_move_one(Series *series, size_t index, const char *folder, GError **err) {
    g_autofree char *fork = series_fork(series, index);
    if (!move_into(fork, folder, err))
        return false;
    for (size_t later = index + 1; later < series_count(series); later++) {
        g_autofree char *from = series_fork(series, later), *to = series_fork(series, later - 1);
        if (!move(from, to, err))
            return false;
    }
    g_array_remove_index(series->times, index);
    g_array_remove_index(series->readings, index);
    return true;
}
