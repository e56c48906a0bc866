#include "analysis/comment/html.h"

#include "analysis/text/pattern.h"

#include <string.h>

#define MAX_ENTITY 12

static const struct {
    const char *names; // each between two spaces
    Element element;
} TAGS[] = {
    {" br ", ELEMENT_BREAK},        {" p div li blockquote pre hr ", ELEMENT_PARAGRAPH},
    {" details ", ELEMENT_DETAILS}, {" h1 h2 h3 h4 h5 h6 summary caption ", ELEMENT_HEADING},
    {" table ", ELEMENT_TABLE},     {" tr thead tbody tfoot ", ELEMENT_ROW},
    {" td ", ELEMENT_CELL},         {" th ", ELEMENT_HEADER_CELL},
};

static const struct {
    const char *name;
    gunichar character;
} ENTITIES[] = {
    {"amp", '&'},     {"lt", '<'},     {"gt", '>'},      {"quot", '"'},    {"apos", '\''},    {"nbsp", ' '},
    {"ensp", ' '},    {"emsp", ' '},   {"thinsp", ' '},  {"plusmn", 0xB1}, {"pm", 0xB1},      {"micro", 0xB5},
    {"mu", 0xB5},     {"times", 0xD7}, {"Delta", 0x394}, {"minus", '-'},   {"ndash", 0x2013}, {"mdash", 0x2014},
    {"rarr", 0x2192}, {"vert", '|'},   {"lowbar", '_'},  {"percnt", '%'},  {"middot", 0xB7},  {"asymp", 0x2248},
};

static gunichar entity_character(const char *name) {
    guint64 code = 0;
    bool hex = *name == '#' && g_ascii_tolower(name[1]) == 'x';
    if (*name == '#' && g_ascii_string_to_unsigned(name + 1 + hex, hex ? 16 : 10, 1, 0x10FFFF, &code, NULL))
        return g_unichar_validate(code) ? code : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(ENTITIES); i++)
        if (g_str_equal(name, ENTITIES[i].name))
            return ENTITIES[i].character;
    return 0;
}

static const char *read_entity(Builder *builder, const char *at) {
    const char *end = memchr(at, ';', strnlen(at, MAX_ENTITY));
    g_autofree char *name = end ? g_strndup(at + 1, end - at - 1) : NULL;
    gunichar character = name ? entity_character(name) : 0;
    char bytes[6];
    builder_text(builder, bytes, g_unichar_to_utf8(character ? character : '&', bytes));
    return character ? end + 1 : at + 1;
}

static Element element_of(const char *name) {
    g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(TAGS); i++)
        if (strcasestr(TAGS[i].names, spaced))
            return TAGS[i].element;
    return ELEMENT_INLINE;
}

static guint span_of(const GRegex *attribute, const char *tag) {
    g_autofree char *count = pattern_group(attribute, tag);
    return count ? (guint)g_ascii_strtoull(count, NULL, 10) : 1;
}

static void open_tag(Builder *builder, Element element, const char *tag) {
    builder_open(builder, element);
    if (element == ELEMENT_HEADING)
        builder_level(builder, g_ascii_isdigit(tag[1])        ? tag[1] - '0'
                               : g_ascii_tolower(*tag) == 's' ? LEVEL_SUMMARY
                                                              : 6);
    if (!strchr(tag, '='))
        return;
    if (element == ELEMENT_CELL || element == ELEMENT_HEADER_CELL)
        builder_span(builder, span_of(PATTERN("colspan\\s*+=[\\s\"']*+(\\d{1,4})"), tag),
                     span_of(PATTERN("rowspan\\s*+=[\\s\"']*+(\\d{1,4})"), tag));
    g_autofree char *url = pattern_group(PATTERN("href\\s*+=[\\s\"']*+([^\\s\"']++)"), tag);
    if (url)
        builder_link(builder, url, strlen(url));
}

// A ">" between quotes does not end a tag. A "<" ends the search, which keeps it linear.
static const char *tag_end(const char *at) {
    for (char quote = 0; *at && *at != '<'; at++) {
        if (*at == '>' && !quote)
            return at;
        if (quote ? *at == quote : (*at == '"' || *at == '\'') && at[-1] == '=')
            quote = quote ? 0 : *at;
    }
    return NULL;
}

static const char *read_tag(Builder *builder, const char *at) {
    if (strncmp(at, "<!--", 4) == 0) {
        while (*at && strncmp(at, "-->", 3) != 0)
            at++;
        return *at ? at + 3 : at;
    }
    bool closing = at[1] == '/';
    const char *start = at + 1 + closing, *end = g_ascii_isalpha(*start) ? tag_end(start) : NULL;
    if (!end) {
        builder_text(builder, at, 1);
        return at + 1;
    }
    g_autofree char *tag = g_strndup(start, end - start), *name = g_strndup(tag, strcspn(tag, " \t\n/"));
    if (closing)
        builder_close(builder, element_of(name));
    else
        open_tag(builder, element_of(name), tag);
    return end + 1;
}

void html_feed(Builder *builder, const char *html) {
    for (const char *at = html; *at && !builder_full(builder);) {
        size_t length = strcspn(at, "<&");
        builder_text(builder, at, length);
        at += length;
        if (*at)
            at = *at == '<' ? read_tag(builder, at) : read_entity(builder, at);
    }
}
