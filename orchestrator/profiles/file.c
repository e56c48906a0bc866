#include "orchestrator/profiles/file.h"

#include "analysis/stacks/collapsed.h"
#include "analysis/stacks/labels.h"
#include "analysis/stacks/pprof.h"
#include "orchestrator/error.h"
#include "orchestrator/jfr.h"

struct ProfileFile {
    Input *input;
    Pprof *pprof;
    Recording *recording;
    bool spans;
};

static Profile *read_collapsed(Input *input, const Filters *filters, GError **err) {
    g_autoptr(CollapsedReader) reader = collapsed_reader_new();
    const char *data = NULL;
    size_t size = 0;
    bool fed = true;
    do {
        if (!input_read(input, &data, &size, err))
            return NULL;
    } while (size > 0 && (fed = collapsed_feed(reader, data, size, err)));
    Profile *profile = fed ? collapsed_finish(reader, filters, err) : NULL;
    if (profile)
        labels_take_from_frames(profile);
    else
        g_prefix_error(err, "%s: ", input_name(input));
    return profile;
}

static Pprof *decode_pprof(Input *input, GError **err) {
    g_autoptr(GBytes) bytes = input_read_all(input, PPROF_MAX_BYTES, err);
    Pprof *pprof = bytes ? pprof_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), err) : NULL;
    if (bytes && !pprof)
        g_prefix_error(err, "%s: ", input_name(input));
    return pprof;
}

ProfileFile *profile_file_open(Input *input, bool spans, GError **err) {
    g_autoptr(ProfileFile) file = g_new(ProfileFile, 1);
    *file = (ProfileFile){.input = input};
    if (input_kind(input) == INPUT_PPROF && !(file->pprof = decode_pprof(input, err)))
        return NULL;
    if (input_kind(input) == INPUT_JFR && !(file->recording = jfr_open(input, err)))
        return NULL;
    file->spans = spans && file->recording && jfr_has_spans(file->recording);
    return g_steal_pointer(&file);
}

void profile_file_free(ProfileFile *file) {
    if (!file)
        return;
    pprof_free(file->pprof);
    jfr_free(file->recording);
    g_free(file);
}

GStrv profile_file_events(const ProfileFile *file) {
    if (file->pprof)
        return pprof_sample_types(file->pprof);
    return file->recording ? g_strdupv((char **)JFR_EVENTS) : g_new0(char *, 1);
}

static Profile *read_recording(const ProfileFile *file, const char *event, const Filters *filters, GError **err) {
    g_autoptr(Input) stacks = jfr_first_stacks(file->recording, event, file->spans, &event, err);
    Profile *profile = stacks ? read_collapsed(stacks, filters, err) : NULL;
    if (profile)
        profile->measure = (Measure){.event = event, .unit = jfr_unit(event)};
    return profile;
}

Profile *profile_file_read(ProfileFile *file, const char *event, const Filters *filters, GError **err) {
    if (file->recording)
        return read_recording(file, event, filters, err);
    if (!file->pprof)
        return read_collapsed(file->input, filters, err);
    Profile *profile = pprof_profile(file->pprof, event, err);
    if (profile)
        filters_apply(filters, profile);
    else
        g_prefix_error(err, "%s: ", input_name(file->input));
    return profile;
}
