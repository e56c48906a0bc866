#include "orchestrator/commands/show/profile.h"

#include "analysis/stacks/labels.h"
#include "analysis/stacks/lines.h"
#include "analysis/stacks/methods.h"
#include "orchestrator/error.h"
#include "orchestrator/profiles/page.h"
#include "orchestrator/profiles/windows.h"

enum { DEFAULT_TOP = 30 };

// Counts are whole, unless a tool scaled them.
static json_t *amount_json(double count) {
    return count < 0x1p63 && count == (double)(json_int_t)count ? json_integer((json_int_t)count) : json_figure(count);
}

static json_t *samples_json(const GArray *methods, int top, bool with_self) {
    json_t *list = json_array();
    for (guint i = 0; i < methods->len && (top == 0 || i < (guint)top); i++) {
        const MethodSamples *method = &g_array_index(methods, MethodSamples, i);
        json_array_append_new(list, json_pack("{s:o, s:o*, s:o}", "name", json_text(method->name), "self",
                                              with_self ? amount_json(method->self) : NULL, "inclusive",
                                              amount_json(method->inclusive)));
    }
    return list;
}

static bool add_relatives(json_t *shown, const Profile *profile, StackView view, const char *wanted, Relatives which,
                          int top, GError **err) {
    if (!wanted)
        return true;
    g_autoptr(GArray) found = methods_relatives(profile, view, wanted, which);
    if (found)
        return json_object_set_new(shown, which == RELATIVES_CHILDREN ? "children" : "callers",
                                   samples_json(found, top, false)) == 0;
    g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE, "the profile has no method `%s`; `--top 0%s` lists them all", wanted,
                view.buckets == BUCKETS_ALL ? "" : " --all-stacks");
    return false;
}

static void add_labels(json_t *shown, const Profile *profile, int top) {
    g_autoptr(GArray) ranked = labels_ranked(&profile, 1);
    json_t *list = json_array();
    for (guint i = 0; i < ranked->len && (top == 0 || i < (guint)top); i++) {
        const LabelSamples *label = &g_array_index(ranked, LabelSamples, i);
        json_array_append_new(list, json_pack("{s:s, s:o}", "label", label->label, "total", amount_json(label->count)));
    }
    json_object_update_new(shown, json_pack("{s:i, s:o}", "label_count", (int)ranked->len, "labels", list));
}

static void add_origin(json_t *shown, const ProfileSource *source, Measure measure) {
    g_auto(GStrv) names = source_events(source);
    json_t *events = json_array();
    for (char **name = names; measure.period > 0 && *name; name++)
        json_array_append_new(events, json_text(*name));
    json_object_update_new(shown, json_pack("{s:s?, s:o, s:o?, s:o*}", "unit", measure.unit, "events", events,
                                            "seconds", measure.seconds > 0 ? json_figure(measure.seconds) : NULL,
                                            "windows", source->windows ? windows_describe(source->windows) : NULL));
}

static json_t *profile_json(const Profile *profile, const ProfileSource *source, const ShowOptions *options,
                            GError **err) {
    json_t *warnings = json_texts(source->warnings), *buckets = json_object();
    g_autofree char *skipped = profile_describe_skipped(profile);
    if (skipped)
        json_array_append_new(warnings, json_text(skipped));
    StackView view = {.buckets = options->all_stacks ? BUCKETS_ALL : BUCKETS_KEPT};
    if (profile_samples(profile, view.buckets) == 0) {
        view.buckets = BUCKETS_ALL;
        json_array_append_new(warnings, json_text("filtering would leave no stack, so all are shown"));
    }
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++)
        json_object_set_new(buckets, bucket_name(bucket), amount_json(profile_samples(profile, BUCKET_BIT(bucket))));
    g_autoptr(GArray) methods = methods_ranked(profile, view);
    int top = options->top < 0 ? DEFAULT_TOP : options->top;
    g_autoptr(json_t) shown =
        json_pack("{s:s, s:s?, s:o, s:o, s:o, s:I, s:i, s:o, s:o}", "kind", "profile", "event", profile->measure.event,
                  "total", amount_json(profile_samples(profile, view.buckets)), "unfiltered",
                  amount_json(profile->total), "buckets", buckets, "skipped", (json_int_t)profile->skipped,
                  "method_count", (int)methods->len, "methods", samples_json(methods, top, true), "warnings", warnings);
    lines_add_to_json(profile, json_object_get(shown, "methods"));
    add_labels(shown, profile, top);
    add_origin(shown, source, profile->measure);
    bool ok = add_relatives(shown, profile, view, options->children, RELATIVES_CHILDREN, top, err) &&
              add_relatives(shown, profile, view, options->callers, RELATIVES_CALLERS, top, err);
    return ok ? g_steal_pointer(&shown) : NULL;
}

json_t *show_profile(ProfileSource *source, const Filters *filters, const ShowOptions *options, GError **err) {
    g_autoptr(Profile) profile = source_read(source, options->event, filters, err);
    if (!profile)
        return NULL;
    if (options->lines && profile->lines->len == 0) {
        g_set_error(err, RUN_ERROR, RUN_ERROR_USAGE,
                    "--lines needs a pprof profile or a JFR recording, and %s has no line numbers", source->name);
        return NULL;
    }
    if (options->lines)
        lines_split_names(profile);
    g_autoptr(json_t) shown = profile_json(profile, source, options, err);
    g_autofree char *page = shown && options->out ? g_build_filename(options->out, PROFILE_PAGE, NULL) : NULL;
    if (page && !profile_page_write(page, source, profile, filters, NULL, err))
        return NULL;
    if (page)
        json_object_set_new(shown, "page", json_text(page));
    return g_steal_pointer(&shown);
}
