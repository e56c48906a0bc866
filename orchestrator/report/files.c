#include "orchestrator/report/files.h"

#include "analysis/report/render.h"
#include "analysis/report/report_json.h"
#include "orchestrator/files.h"

// Frees the text.
static bool write_rendering(const char *folder, const char *name, char *text, GError **err) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    bool written = file_write(path, text, -1, err);
    g_free(text);
    return written;
}

bool report_files_write(const char *folder, const Report *report, GError **err) {
    g_autofree char *path = g_build_filename(folder, "report.json", NULL);
    g_autoptr(json_t) json = report_to_json(report), graphs = report_graphs_to_json(report);
    // The JSON goes first: should the disk fill, it is the one from which the others can be made again.
    return file_write_json(path, json, err) && write_rendering(folder, "report.md", report_markdown(json, 0), err) &&
           write_rendering(folder, "metrics.prom", report_metrics(json), err) &&
           write_rendering(folder, "report.html", report_html(json, graphs), err);
}
