// Entries other than classes. Two builds of one commit differ in stamps, dates and the order of some lists.
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/extract.h"
#include "analysis/bytecode/manifest.h"
#include "analysis/bytecode/names.h"
#include "analysis/text/text.h"

// The lines that mean something, sorted unless their order does too.
static char *essence(const Build *build, const JarEntry *entry) {
    bool is_service = g_str_has_prefix(entry->path, JAR_SERVICES);
    g_autofree char *text = is_service ? classpath_services(build->path, entry->path) : jar_text(entry);
    if (!text)
        return NULL;
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new_null_terminated(1, NULL, true);
    for (char **line = lines; *line; line++)
        if (**line && **line != '#')
            g_ptr_array_add(kept, *line);
    if (g_str_equal(entry->path, JAR_BENCHMARK_LIST) || g_str_equal(entry->path, JAR_COMPILER_HINTS))
        g_ptr_array_sort(kept, text_order);
    return g_strjoinv("\n", (char **)kept->pdata);
}

static bool manifest_differs(const JarEntry *base, const JarEntry *head) {
    for (const char *const *name = MANIFEST_RUNTIME_ATTRIBUTES; *name; name++) {
        g_autofree char *was = manifest_get(base && base->jar->position == 0 ? base->jar->manifest : NULL, *name);
        g_autofree char *is = manifest_get(head && head->jar->position == 0 ? head->jar->manifest : NULL, *name);
        if (g_strcmp0(was, is) != 0)
            return true;
    }
    return false;
}

static bool differs(const CodeDiff *code, const char *path, const JarEntry *base, const JarEntry *head) {
    if (g_str_equal(path, JAR_MANIFEST))
        return manifest_differs(base, head);
    if (!base || !head)
        return code->builds[base ? HEAD : BASE].path->gaps->len == 0;
    if (base->digest && head->digest)
        return base->digest != head->digest;
    if (!extract_reads_text(base) || !extract_reads_text(head))
        return true;
    g_autofree char *was = essence(&code->builds[BASE], base), *is = essence(&code->builds[HEAD], head);
    if (was && is)
        return !g_str_equal(was, is);
    return was || is || base->zip.crc != head->zip.crc; // an extract leaves out what is the same on both sides
}

void resources_compare(CodeDiff *code, const GPtrArray *paths) {
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const JarEntry *base = classpath_find(code->builds[BASE].path, path, code->builds[BASE].release);
        const JarEntry *head = classpath_find(code->builds[HEAD].path, path, code->builds[HEAD].release);
        if (jar_path_is_class(path) || jar_path_is_stamp(path) || !differs(code, path, base, head))
            continue;
        if (jar_path_is_jar(path) && ((base && !base->digest) || (head && !head->digest)))
            g_ptr_array_add(
                code->warnings,
                g_strdup_printf("%s differs and could not be opened, so its classes are not compared.", path));
        g_ptr_array_add(code->resources, (char *)path);
        Group *group = group_of_entry(code, head ? head : base);
        group_add_entry(group, path, base != NULL);
        const char *what = !base ? "was added" : !head ? "was removed" : "changed";
        group_add_detail(group, diff_keep(code, g_strdup_printf("`%s` %s", path, what)));
    }
}
