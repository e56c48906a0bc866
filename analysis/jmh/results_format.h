// What the readers of JMH's formats share. Each adds to an array of JmhResult, and may write in its text.
#pragma once

#include "analysis/jmh/result.h"
#include "analysis/text/number.h"

// An empty array that owns its JmhResult.
GPtrArray *jmh_results_new(void);

// Takes over the benchmark. Nothing else is known yet, and the unit is "".
JmhResult *jmh_result_new(Benchmark *benchmark);
void jmh_result_free(JmhResult *result);

void jmh_result_set_unit(JmhResult *result, const char *unit);
void jmh_result_add_secondary(JmhResult *result, const char *name, double score, double error, const char *unit);

// The fork belongs to the result. Its score is worked out when all has been read.
JmhFork *jmh_result_add_fork(JmhResult *result);

// A score as JMH prints it: "12.500", "12,500 ± 0,250", "12.5 ±(99.9%) 0.2", "≈ 10⁻⁴", "NaN".
typedef struct {
    double score, error;
    bool coarse;
} JmhFigure;

// Returns what follows the figure and its blanks, or NULL. Since JMH never groups digits, a lone comma is a decimal
// one unless `mark` says otherwise.
const char *jmh_figure_scan(const char *text, DecimalMark mark, JmhFigure *figure);

// The unit that the text begins with, without what a console left after it: "ms/op" of "ms/opING [1m 3s]".
char *jmh_unit_scan(const char *text);

// One row of a table. A name with a colon is a secondary metric of the result before it.
typedef struct {
    const char *name, *unit;
    JmhMode mode;
    const json_t *params;
    JmhFigure figure;
    int threads;
    gint64 samples;
} JmhRow;

bool jmh_results_add_row(GPtrArray *results, const JmhRow *row, GError **err);

// Fails with ANALYSIS_ERROR_LIMIT if there is no room for one more.
bool jmh_results_have_room(const GPtrArray *results, GError **err);

bool jmh_read_json(const char *text, GPtrArray *results, GError **err);

// Tables with a sign between the cells: CSV, SCSV, and what spreadsheets and Markdown make of them.
bool jmh_is_csv(const char *text);
bool jmh_read_csv(const char *text, GPtrArray *results, GError **err);

// The aligned table, with or without the console log before it.
bool jmh_read_text(char *text, GPtrArray *results, GError **err);

// Gives each row of a log's closing table the forks and the full name of its run, from the log's `text`, and adds the
// runs that have no row.
bool jmh_merge_log(char *text, GPtrArray *results, GError **err);
