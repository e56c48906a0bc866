#include "analysis/report/writer.h"

void writer_rest(const Writer *w, size_t total, size_t limit) {
    if (total > limit)
        document_paragraph(w->doc, document_stress(w->doc, TONE_FAINT,
                                                   phrase(w->pool, "And %zu more in the JSON report.", total - limit)));
}

void writer_items(const Writer *w, const json_t *sentences) {
    for (size_t i = 0; i < MIN(json_array_size(sentences), w->detail->items); i++)
        document_item(w->doc, document_say(w->doc, json_string_value(json_array_get(sentences, i))));
    writer_rest(w, json_array_size(sentences), w->detail->items);
}

Markup writer_place(const Writer *w, const json_t *located) {
    return document_link(w->doc, document_say(w->doc, outline_place(w->outline, located)),
                         outline_line_url(w->outline, located));
}
