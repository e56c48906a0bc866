// A line speaks for the rest of its section, which a heading of the same or a higher level ends.
#include "analysis/comment/context.h"

#include "analysis/comment/value.h"
#include "analysis/text/pattern.h"

enum { MAX_DEPTH = 32 };
#define DIRECTION_DISPUTED ((Direction)(DIRECTION_LOWER_IS_BETTER + 1))

typedef struct {
    int level;
    TableContext context;
    Direction headed; // what its heading, or one above it, says
} Section;

typedef struct {
    const CommentOptions *options;
    TableContext *contexts;
    guint count; // of the tables so far
    Section sections[MAX_DEPTH];
    int depth;
    CommentSide mentioned; // by the last sentence since the last table
    bool labelled;         // since the last table, by a line that is no heading

    // Since the last heading:
    guint first_table;
    unsigned stated;    // a bit for each direction that a sentence states
    Direction trailing; // stated after the last table

    unsigned general; // the directions stated in sections without a table
} Walk;

// A few words, and no sentence. What stands in brackets does not count.
static bool is_label(const char *text) {
    g_autofree char *bare = pattern_replace(PATTERN("\\([^()]*+\\)"), text, "");
    return pattern_matches(PATTERN("^\\W*+(\\S++\\.?|(\\S++\\h*+){1,5}(?<![.,]))\\h*+$"), bare);
}

// "Higher is better" may stand under its table, and then speaks for the section, unless that says both.
static void end_section(Walk *walk) {
    bool torn = walk->stated == (1U << DIRECTION_HIGHER_IS_BETTER | 1U << DIRECTION_LOWER_IS_BETTER);
    for (guint i = walk->first_table; walk->trailing && i < walk->count; i++) {
        Direction *direction = &walk->contexts[i].direction;
        *direction = torn || (*direction && *direction != walk->trailing) ? DIRECTION_DISPUTED : walk->trailing;
    }
    walk->general |= walk->first_table == walk->count ? walk->stated : 0;
    walk->first_table = walk->count;
    walk->stated = 0;
    walk->trailing = DIRECTION_UNKNOWN;
    walk->mentioned = SIDE_NONE;
}

// Headings inside <details> do not end it.
static void read_heading(Walk *walk, const Line *line) {
    end_section(walk);
    int depth = walk->depth;
    if (line->level == LEVEL_DETAILS_END) {
        while (depth > 0 && walk->sections[depth].level != LEVEL_SUMMARY)
            depth--;
        walk->depth = depth > 0 ? depth - 1 : walk->depth;
        return;
    }
    while (walk->sections[depth].level >= line->level && walk->sections[depth].level != LEVEL_SUMMARY)
        depth--;
    walk->depth = MIN(depth + 1, MAX_DEPTH - 1);
    Section *section = &walk->sections[walk->depth];
    *section = walk->sections[walk->depth - 1];
    section->level = line->level;
    CommentSide side =
        is_label(line->text) ? side_named(line->text, walk->options) : side_mentioned(line->text, walk->options);
    if (side != SIDE_NONE) {
        section->context.clues = (SideClues){side, side, side, side};
        walk->labelled = false;
    }
    Direction direction = direction_of_label(line->text);
    if (direction)
        section->headed = section->context.direction = direction;
}

static void read_prose(Walk *walk, const char *text) {
    Section *section = &walk->sections[walk->depth];
    bool label = is_label(text);
    CommentSide side = label ? side_named(text, walk->options) : side_mentioned(text, walk->options);
    if (side != SIDE_NONE && label)
        section->context.clues.label = section->context.clues.own = side;
    else if (side != SIDE_NONE)
        walk->mentioned = side;
    walk->labelled |= side != SIDE_NONE && label;

    Direction stated = direction_stated(text),
              direction = label ? direction_of_label(text) : direction_of_sentence(text);
    if (direction)
        section->context.direction = section->headed && section->headed != direction ? DIRECTION_DISPUTED : direction;
    walk->stated |= stated ? 1U << stated : 0;
    walk->trailing = stated ? stated : walk->trailing;
}

static void read_table(Walk *walk, const Table *table) {
    TableContext *context = &walk->contexts[walk->count++];
    *context = walk->sections[walk->depth].context;
    context->clues.sentence = walk->mentioned != SIDE_NONE && !walk->labelled ? walk->mentioned : context->clues.label;
    CommentSide side = table->column ? side_named(table->column, walk->options) : SIDE_NONE;
    if (side != SIDE_NONE)
        context->clues = side_clues(side);
    for (int i = 0; i <= walk->depth; i++)
        walk->sections[i].context.clues.own = SIDE_NONE;
    walk->mentioned = SIDE_NONE;
    walk->labelled = false;
    walk->trailing = DIRECTION_UNKNOWN;
}

// With a label under the last table and none over the first, each label may belong to the table before it.
static void doubt_captions(Walk *walk) {
    if (walk->count == 0 || !walk->labelled || walk->contexts[0].clues.sentence != SIDE_NONE)
        return;
    for (guint i = 0; i < walk->count; i++) {
        CommentSide heading = walk->contexts[i].clues.heading;
        walk->contexts[i].clues = (SideClues){heading, heading, heading, SIDE_NONE};
    }
}

TableContext *contexts_read(const Page *page, const CommentOptions *options) {
    const GPtrArray *tables = page->tables;
    Walk walk = {.options = options,
                 .contexts = g_new0(TableContext, tables->len + 1),
                 .sections[0].context.clues = side_clues(SIDE_NONE),
                 .mentioned = SIDE_NONE};
    for (guint i = 0; i <= page->lines->len; i++) {
        while (walk.count < tables->len && ((const Table *)tables->pdata[walk.count])->lines_before == i)
            read_table(&walk, tables->pdata[walk.count]);
        const Line *line = i < page->lines->len ? &g_array_index(page->lines, Line, i) : NULL;
        if (line && line->level)
            read_heading(&walk, line);
        else if (line)
            read_prose(&walk, line->text);
    }
    doubt_captions(&walk);
    end_section(&walk);
    Direction general = walk.general == 1U << DIRECTION_HIGHER_IS_BETTER  ? DIRECTION_HIGHER_IS_BETTER
                        : walk.general == 1U << DIRECTION_LOWER_IS_BETTER ? DIRECTION_LOWER_IS_BETTER
                                                                          : DIRECTION_UNKNOWN;
    for (guint i = 0; i < walk.count; i++) {
        Direction *direction = &walk.contexts[i].direction;
        *direction = *direction == DIRECTION_DISPUTED ? DIRECTION_UNKNOWN : *direction ? *direction : general;
    }
    return walk.contexts;
}
