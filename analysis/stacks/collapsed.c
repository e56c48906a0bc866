#include "analysis/stacks/collapsed.h"

#include "analysis/error.h"
#include "analysis/stacks/interner.h"
#include "analysis/text/number.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct CollapsedReader {
    Profile *profile;
    Interner *interner;
    GString *partial; // the start of a line that the next piece ends
    guint64 bytes, line;
    bool after_cr;
    Frame frames[COLLAPSED_MAX_DEPTH];
};

CollapsedReader *collapsed_reader_new(void) {
    CollapsedReader *reader = g_new0(CollapsedReader, 1);
    reader->profile = profile_new();
    reader->interner = interner_new(reader->profile);
    reader->partial = g_string_new(NULL);
    return reader;
}

void collapsed_reader_free(CollapsedReader *reader) {
    if (!reader)
        return;
    interner_free(reader->interner);
    profile_free(reader->profile);
    g_string_free(reader->partial, TRUE);
    g_free(reader);
}

static bool over_limit(guint64 line, guint64 limit, const char *what, GError **err) {
    g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_LIMIT,
                "line %" G_GUINT64_FORMAT ": over the limit of %" G_GUINT64_FORMAT " %s", line, limit, what);
    return false;
}

static bool parse_count(const char *text, size_t size, double *count) {
    const double most = 1e100; // so that no sum or square of counts is infinite
    char copy[64];
    if (size >= sizeof copy)
        return false;
    memcpy(copy, text, size);
    copy[size] = '\0';
    if (size < 16 && strspn(copy, "0123456789") == size) {
        *count = (double)g_ascii_strtoull(copy, NULL, 10);
        return true;
    }
    return strlen(copy) == size && number_parse(copy, DECIMAL_UNKNOWN, count) && *count >= 0 && *count <= most;
}

// A profile without lines keeps none.
static void add_frame(CollapsedReader *reader, Stack *stack, const Interned *found) {
    reader->frames[stack->depth++] = found->frame;
    if (found->line) {
        GArray *lines = g_array_set_size(reader->profile->lines, stack->first + stack->depth);
        g_array_index(lines, guint32, lines->len - 1) = found->line;
    }
}

static bool add_frames(CollapsedReader *reader, Stack *stack, const char *text, const char *end, GError **err) {
    Interned batch[INTERNER_BATCH];
    while (text < end) {
        size_t count = interner_look_up(reader->interner, &text, end, batch);
        for (const Interned *found = batch; found < batch + count; found++) {
            if (found->role == ROLE_THREAD)
                stack->thread = FRAME_NAME(found->frame);
            else if (found->role != ROLE_NONE && stack->depth == COLLAPSED_MAX_DEPTH)
                return over_limit(reader->line, COLLAPSED_MAX_DEPTH, "frames in a stack", err);
            else if (found->role != ROLE_NONE)
                add_frame(reader, stack, found);
        }
    }
    return true;
}

static bool add_stack(CollapsedReader *reader, const char *text, const char *end, double count, GError **err) {
    static const char NO_FRAMES[] = "[no frames]";
    Profile *profile = reader->profile;
    Stack stack = {.count = count, .first = profile->frames->len, .thread = NO_NAME};
    if (!add_frames(reader, &stack, text, end, err) ||
        (stack.depth == 0 && !add_frames(reader, &stack, NO_FRAMES, NO_FRAMES + strlen(NO_FRAMES), err)))
        return false;
    if (interner_size(reader->interner) > COLLAPSED_MAX_NAMES)
        return over_limit(reader->line, COLLAPSED_MAX_NAMES, "different frames", err);
    if (profile->stacks->len == COLLAPSED_MAX_STACKS)
        return over_limit(reader->line, COLLAPSED_MAX_STACKS, "stacks", err);
    g_array_append_vals(profile->frames, reader->frames, stack.depth);
    g_array_append_val(profile->stacks, stack);
    profile->total += count;
    return true;
}

static bool add_line(CollapsedReader *reader, const char *text, size_t size, GError **err) {
    reader->line++;
    const char *end = text + size;
    if (size >= strlen(BYTE_ORDER_MARK) && memcmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK); // on any line, since files get concatenated
    while (end > text && g_ascii_isspace(end[-1]))
        end--;
    if (end == text)
        return true;
    const char *number = end, *first = text;
    while (number > text && !g_ascii_isspace(number[-1]))
        number--;
    while (g_ascii_isspace(*first))
        first++;
    double count = 0;
    if (*first == '#' || number == text || !parse_count(number, end - number, &count)) {
        if (reader->profile->skipped++ == 0)
            reader->profile->first_skipped = reader->line;
        return true;
    }
    return count == 0 || add_stack(reader, text, number - 1, count, err);
}

// Takes the text up to a line end, or up to the end of the piece.
static bool add_text(CollapsedReader *reader, const char *text, size_t size, bool ends_line, GError **err) {
    GString *partial = reader->partial;
    if (partial->len + size > COLLAPSED_MAX_LINE)
        return over_limit(reader->line + 1, COLLAPSED_MAX_LINE, "bytes in a line", err);
    if (ends_line && partial->len == 0)
        return add_line(reader, text, size, err);
    g_string_append_len(partial, text, (gssize)size);
    if (!ends_line)
        return true;
    bool added = add_line(reader, partial->str, partial->len, err);
    g_string_truncate(partial, 0);
    return added;
}

static const char *find(const char *text, const char *end, char wanted) {
    const char *found = memchr(text, wanted, end - text);
    return found ? found : end;
}

bool collapsed_feed(CollapsedReader *reader, const char *data, size_t size, GError **err) {
    if ((reader->bytes += size) > COLLAPSED_MAX_BYTES)
        return over_limit(reader->line + 1, COLLAPSED_MAX_BYTES, "bytes of stacks", err);
    if (size == 0)
        return true;
    const char *end = data + size, *lf = find(data, end, '\n'), *cr = find(data, end, '\r');
    while (data < end) {
        if (lf < data)
            lf = find(data, end, '\n');
        if (cr < data)
            cr = find(data, end, '\r');
        const char *stop = MIN(lf, cr);
        bool rest_of_crlf = reader->after_cr && lf == data;
        if (!rest_of_crlf && !add_text(reader, data, stop - data, stop < end, err))
            return false;
        reader->after_cr = stop < end && stop == cr;
        data = stop + (stop < end);
    }
    return true;
}

Profile *collapsed_finish(CollapsedReader *reader, const Filters *filters, GError **err) {
    if (!add_text(reader, "", 0, true, err))
        return NULL;
    if (reader->profile->total == 0) {
        g_autofree char *skipped = profile_describe_skipped(reader->profile);
        g_set_error(err, ANALYSIS_ERROR, ANALYSIS_ERROR_EMPTY, "the profile has no samples%s%s", skipped ? "; " : "",
                    skipped ? skipped : "");
        return NULL;
    }
    if (reader->profile->lines->len)
        g_array_set_size(reader->profile->lines, reader->profile->frames->len);
    filters_apply(filters, reader->profile);
    return g_steal_pointer(&reader->profile);
}
