#include "tests/unit/profiles.h"

Profile *collapsed_parse(const char *text, size_t size, const Filters *filters, GError **err) {
    g_autoptr(CollapsedReader) reader = collapsed_reader_new();
    return collapsed_feed(reader, text, size, err) ? collapsed_finish(reader, filters, err) : NULL;
}
