#include "analysis/bytecode/names.h"

#include <string.h>

const char *name_simple(const char *name) {
    const char *slash = strrchr(name, '/');
    return slash ? slash + 1 : name;
}

size_t name_package_length(const char *name) {
    const char *simple = name_simple(name);
    return simple == name ? 0 : simple - name - 1;
}

char *name_package(const char *name) {
    return g_strndup(name, name_package_length(name));
}

size_t name_outer_length(const char *name) {
    const char *simple = name_simple(name);
    simple += strspn(simple, "$");
    return simple - name + strcspn(simple, "$");
}

char *name_dotted(const char *name) {
    return g_strdelimit(g_strdup(name), "/", '.');
}

char *name_of_member(const char *class_name, const char *member) {
    return g_strdelimit(g_strconcat(class_name, ".", member, NULL), "/", '.');
}

char *name_of_type(const char *name) {
    static const char CODES[] = "ZCFDBSIJ";
    static const char *const PRIMITIVES[] = {"boolean", "char", "float", "double", "byte", "short", "int", "long"};
    size_t dimensions = strspn(name, "[");
    if (dimensions == 0)
        return name_dotted(name);
    const char *element = name + dimensions, *code = *element ? strchr(CODES, *element) : NULL;
    g_autofree char *class_name = name_next_class(&element);
    GString *out = g_string_new(code ? PRIMITIVES[code - CODES] : class_name);
    while (dimensions-- > 0)
        g_string_append(out, "[]");
    return g_strdelimit(g_string_free(out, false), "/", '.');
}

size_t name_number_length(const char *at) {
    return (*at == '$' || *at == '-') && g_ascii_isdigit(at[1]) ? 1 + strspn(at + 1, "0123456789") : 0;
}

bool name_has_number(const char *name) {
    for (; *name; name++)
        if (name_number_length(name))
            return true;
    return false;
}

char *name_without_numbers(const char *name) {
    GString *out = g_string_new(NULL);
    while (*name) {
        size_t number = name_number_length(name);
        if (number == 0)
            g_string_append_c(out, *name++);
        name += number;
    }
    return g_string_free(out, false);
}

char *name_next_class(const char **at) {
    const char *start = strchr(*at, 'L'), *end = start ? strchr(start, ';') : NULL;
    if (!end)
        return NULL;
    *at = end + 1;
    return g_strndup(start + 1, end - start - 1);
}
