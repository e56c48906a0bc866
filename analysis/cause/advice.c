#include "analysis/cause/advice.h"

static const struct {
    const char *frames[8]; // the starts of their names
    const char *advice;
} REMEDIES[] = {
    {{"java.util.regex.Pattern.compile", "java.util.regex.Pattern.<init>"},
     "A regular expression is compiled on this path: compile it once, and keep the `Pattern`."},
    {{"java.lang.Throwable.fillInStackTrace"},
     "A stack trace is filled in on this path: test for the case instead of throwing, or use an exception without "
     "one."},
    {{"java.text.SimpleDateFormat.<init>", "java.text.DecimalFormat.<init>",
      "java.time.format.DateTimeFormatter.ofPattern"},
     "A format is built on this path: build it once, or once for each thread if it is of `java.text`."},
    {{"java.lang.Class.forName", "java.lang.Class.getMethod", "java.lang.Class.getField",
      "java.lang.Class.getDeclared"},
     "A class or a member is looked up by reflection on this path: look it up once, and keep it."},
    {{"java.util.ArrayList.contains", "java.util.ArrayList.indexOf", "java.util.LinkedList.contains",
      "java.util.LinkedList.indexOf"},
     "A list is searched from its start on this path: keep a `Set` or a `Map` for the look-up."},
    {{"java.util.LinkedList.node"},
     "A `LinkedList` is walked to reach an index on this path: iterate over it, or use an `ArrayList`."},
    {{"java.lang.String.format", "java.lang.StringConcatHelper.", "java.lang.StringBuilder."},
     "A string is built on this path: if it is a message, build it only when it is logged or thrown."},
};

const char *advice_on_path(const HotPath *path) {
    for (guint i = 0; i < path->length; i++)
        for (size_t row = 0; row < G_N_ELEMENTS(REMEDIES); row++)
            for (const char *const *frame = REMEDIES[row].frames; *frame; frame++)
                if (g_str_has_prefix(path->frames[i]->name, *frame))
                    return REMEDIES[row].advice;
    return NULL;
}

const char *advice_on_dependency(Pool *pool, const CodeDependency *dependency, const CodePlace *proved) {
    if (!dependency->base || !dependency->head)
        return NULL;
    const char *what =
        proved && proved->line ? phrase(pool, "the change at `%s:%u`", proved->file, proved->line) : "the slowdown";
    return phrase(pool, "Stay on version %s of %s, and report %s in %s to its maintainers.", dependency->base,
                  phrase_name(pool, dependency->name), what, dependency->head);
}
