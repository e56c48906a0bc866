// The kinds that are one word or figure, read as people type them.
#include "orchestrator/config/schema.h"

#include "analysis/jmh/benchlist.h"
#include "analysis/text/number.h"
#include "analysis/text/quantity.h"
#include "analysis/text/text.h"
#include "orchestrator/config/config.h"

#include <math.h>

bool value_fail(Value value, GError **err, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    if (!*value.path)
        return document_fail(value.node->line, err, "the configuration %s", message);
    return document_fail(value.node->line, err, "`%s` %s", value.path, message);
}

static bool fail_wanting(Value value, const char *wanted, GError **err) {
    return value_fail(value, err, "takes %s, not `%s`", wanted, value.node->text);
}

// In any letter case, and with `_` or a space for `-`. Negative if it is none of them.
static int index_among(const char *const *words, const char *text) {
    g_autofree char *plain = g_strdelimit(g_ascii_strdown(text, -1), "_ ", '-');
    for (int i = 0; words[i]; i++)
        if (g_str_equal(words[i], plain))
            return i;
    return -1;
}

char *value_text(Value value, GError **err) {
    const Key *key = value.key;
    if (value.node->kind != NODE_SCALAR) {
        value_fail(value, err, "takes one value, not a %s", value.node->kind == NODE_MAP ? "map" : "list");
        return NULL;
    }
    g_autofree char *text = text_strip(g_strdup(value.node->text));
    if (!*text) {
        value_fail(value, err, "is empty; give a value, or remove it");
    } else if (key->fault && key->fault(text)) {
        fail_wanting(value, key->fault(text), err);
    } else if (!key->choices) {
        return g_steal_pointer(&text);
    } else if (index_among(key->choices, text) < 0) {
        g_autofree char *choices = g_strjoinv(" or ", (char **)key->choices);
        fail_wanting(value, choices, err);
    } else {
        return g_strdup(key->choices[index_among(key->choices, text)]);
    }
    return NULL;
}

static bool read_text(Value value, void *field, GError **err) {
    return (*(char **)field = value_text(value, err)) != NULL;
}

static json_t *write_text(G_GNUC_UNUSED const Key *key, const void *field) {
    return json_text(*(char *const *)field);
}

static void clear_text(G_GNUC_UNUSED const Key *key, void *field) {
    g_clear_pointer((char **)field, g_free);
}

const Kind KIND_TEXT = {read_text, write_text, .clear = clear_text};

static bool read_flag(Value value, void *field, GError **err) {
    static const char *const WORDS[] = {"false", "true", "no", "yes", "off", "on", NULL};
    g_autofree char *text = value_text(value, err);
    if (!text)
        return false;
    int index = index_among(WORDS, text);
    *(bool *)field = index % 2 == 1;
    return index >= 0 || fail_wanting(value, "true or false", err);
}

static json_t *write_flag(G_GNUC_UNUSED const Key *key, const void *field) {
    return json_boolean(*(const bool *)field);
}

const Kind KIND_FLAG = {read_flag, .write = write_flag};

static bool read_count(Value value, void *field, GError **err) {
    g_autofree char *text = value_text(value, err);
    gint64 count = 0;
    if (!text)
        return false;
    if (g_ascii_string_to_signed(text, 10, value.key->least, value.key->most, &count, NULL)) {
        *(int *)field = (int)count;
        return true;
    }
    if (value.key->least == value.key->most)
        return value_fail(value, err, "is %s, but this jmhwhy reads only %d; upgrade it", text, value.key->most);
    return value_fail(value, err, "takes a whole number from %d to %d%s, not `%s`", value.key->least, value.key->most,
                      value.key->kind == &KIND_THREADS ? ", or max" : "", text);
}

static json_t *write_count(const Key *key, const void *field) {
    int count = *(const int *)field;
    return count < key->least ? json_null() : json_integer(count);
}

const Kind KIND_COUNT = {read_count, .write = write_count};

static bool read_threads(Value value, void *field, GError **err) {
    if (!value.node->text || g_ascii_strcasecmp(value.node->text, "max") != 0)
        return read_count(value, field, err);
    *(int *)field = JMH_THREADS_MAX;
    return true;
}

static json_t *write_threads(const Key *key, const void *field) {
    return *(const int *)field == JMH_THREADS_MAX ? json_string("max") : write_count(key, field);
}

const Kind KIND_THREADS = {read_threads, .write = write_threads};

// An enum, whose values are in the order of the key's choices.
static bool read_choice(Value value, void *field, GError **err) {
    g_autofree char *text = value_text(value, err);
    if (text)
        *(unsigned *)field = index_among(value.key->choices, text);
    return text != NULL;
}

static json_t *write_choice(const Key *key, const void *field) {
    return json_string(key->choices[*(const unsigned *)field]);
}

const Kind KIND_CHOICE = {read_choice, .write = write_choice};

// A bool, true for the second of two choices.
static bool read_switch(Value value, void *field, GError **err) {
    unsigned index = 0;
    bool ok = read_choice(value, &index, err);
    *(bool *)field = index == 1;
    return ok;
}

static json_t *write_switch(const Key *key, const void *field) {
    return json_string(key->choices[*(const bool *)field]);
}

const Kind KIND_SWITCH = {read_switch, .write = write_switch};

// Zero stands for "not given" in every figure, so it cannot be given.
static bool read_figure(Value value, bool (*parse)(const char *, double *, GError **), const char *wanted,
                        double *figure, GError **err) {
    g_autofree char *text = value_text(value, err);
    return text && ((parse(text, figure, NULL) && *figure > 0) || fail_wanting(value, wanted, err));
}

static json_t *write_figure(double figure, const char *unit) {
    return figure > 0 ? json_textf("%.12g%s", figure, unit) : json_null();
}

static bool read_duration(Value value, void *field, GError **err) {
    return read_figure(value, duration_parse, "a time with its unit, such as 30s, 1m30s or 5h", field, err);
}

static json_t *write_duration(G_GNUC_UNUSED const Key *key, const void *field) {
    return write_figure(*(const double *)field, "s");
}

const Kind KIND_DURATION = {read_duration, .write = write_duration};

static bool read_percent(Value value, void *field, GError **err) {
    return read_figure(value, percent_parse, "a percentage above zero, such as 5%", field, err);
}

static json_t *write_percent(G_GNUC_UNUSED const Key *key, const void *field) {
    return write_figure(*(const double *)field * 100, "%");
}

const Kind KIND_PERCENT = {read_percent, .write = write_percent};

static bool read_seconds(Value value, void *field, GError **err) {
    g_autofree char *text = value_text(value, err);
    return text &&
           (duration_parse(text, field, NULL) || fail_wanting(value, "a time with its unit, such as 30s, or 0", err));
}

static json_t *write_seconds(G_GNUC_UNUSED const Key *key, const void *field) {
    return json_textf("%.12gs", *(const double *)field);
}

const Kind KIND_SECONDS = {read_seconds, .write = write_seconds};

static bool read_share(Value value, void *field, GError **err) {
    double *share = field;
    *share = NAN;
    if (value.node->kind == NODE_NULL)
        return true;
    g_autofree char *text = value_text(value, err);
    return text && ((percent_parse(text, share, NULL) && *share < 1) ||
                    fail_wanting(value, "a percentage under 100%, such as 0.5%", err));
}

static json_t *write_share(G_GNUC_UNUSED const Key *key, const void *field) {
    return isnan(*(const double *)field) ? json_null() : json_textf("%.12g%%", *(const double *)field * 100);
}

const Kind KIND_SHARE = {read_share, write_share, .reads_null = true};

static bool amount_parse(const char *text, double *amount, G_GNUC_UNUSED GError **err) {
    return number_parse(text, strchr(text, '.') ? DECIMAL_POINT : DECIMAL_COMMA, amount);
}

static bool read_amount(Value value, void *field, GError **err) {
    return read_figure(value, amount_parse, "an amount above zero, without its currency, such as 2.50", field, err);
}

static json_t *write_amount(G_GNUC_UNUSED const Key *key, const void *field) {
    return *(const double *)field > 0 ? json_real(*(const double *)field) : json_null();
}

const Kind KIND_AMOUNT = {read_amount, .write = write_amount};

// `3x30s`, `3 × 30 s`; `30s` for one iteration; `0` for none.
static bool read_iterations(Value value, void *field, GError **err) {
    g_autofree char *text = value_text(value, err);
    if (!text)
        return false;
    g_auto(GStrv) parts = g_regex_split_simple("^(\\d{1,6})\\s*(?:[xX*]|×)\\s*", text, 0, 0);
    bool counted = g_strv_length(parts) == 3;
    Iterations *iterations = field;
    iterations->count = counted ? (int)g_ascii_strtoll(parts[1], NULL, 10) : 1;
    bool ok = duration_parse(counted ? parts[2] : text, &iterations->seconds, NULL);
    if (ok && iterations->seconds == 0)
        *iterations = (Iterations){.count = 0, .seconds = 1};
    return (ok && iterations->count >= value.key->least) ||
           fail_wanting(value, "iterations and their length, such as 3x30s", err);
}

static json_t *write_iterations(G_GNUC_UNUSED const Key *key, const void *field) {
    const Iterations *iterations = field;
    return iterations->seconds > 0 ? json_textf("%dx%.12gs", iterations->count, iterations->seconds) : json_null();
}

const Kind KIND_ITERATIONS = {read_iterations, .write = write_iterations};
