#include "analysis/report/flame_tree.h"
#include "tests/unit/profiles.h"

// One heavy stack, `rare` light ones that branch off it, and a recursion far deeper than a page can show.
static Profile *bushy_profile(int rare) {
    g_autoptr(GString) text = g_string_new("a.A.main;a.A.hot_[i] 5000\na.A.main;a.A.hot_[j] 5000\n");
    for (int i = 0; i < rare; i++)
        g_string_append_printf(text, "a.A.main;a.A.branch%d;a.A.twig%d;a.A.leaf%d 1\n", i % 50, i, i % 3);
    for (int i = 0; i < 1000; i++)
        g_string_append(text, "a.A.recur;");
    g_string_append(text, "a.A.bottom 700\n");
    g_autoptr(Filters) filters = filters_new(NULL, NULL, NULL);
    return collapsed_parse(text->str, text->len, filters, NULL);
}

static const struct Case {
    const char *path;
    int rare;
    size_t limit, least_pruned, most_pruned;
} CASES[] = {
    {"/flame/roomy", 100, 1000, 1, 1},
    {"/flame/crowded", 5000, 600, 4500, 5001},
    {"/flame/tiny", 5000, 2, 5001, 5001},
};

static void check_pruning_loses_no_sample(const void *data) {
    const struct Case *c = data;
    g_autoptr(Profile) profile = bushy_profile(c->rare);
    g_autofree guint32 *names = g_new(guint32, profile->names->len);
    guint32 hot = 0;
    for (guint i = 0; i < profile->names->len; i++) {
        names[i] = FLAME_FIRST_NAME + i;
        if (g_str_equal(g_array_index(profile->names, FrameName, i).text, "a.A.hot"))
            hot = names[i];
    }
    g_autoptr(FlameTree) tree =
        flame_tree_new(&(FlameFork){profile, true, 1, names}, 1, FLAME_FIRST_NAME + profile->names->len, c->limit);

    double samples = 0, inlined = 0;
    for (guint i = 0; i < tree->nodes->len; i++) {
        const FlameNode *node = &g_array_index(tree->nodes, FlameNode, i);
        g_assert_cmpint(node->parent, <, (int)i);
        samples += node->self ? node->self[0] : 0;
        inlined += node->name == hot ? node->inlined[1] : 0;
    }
    g_assert_cmpfloat(samples, ==, profile->total);
    g_assert_cmpfloat(inlined, ==, 0.5);
    g_assert_cmpuint(tree->nodes->len, <=, BUCKET_COUNT + c->limit * 5 / 2);
    g_assert_cmpuint(tree->pruned_stacks, >=, c->least_pruned);
    g_assert_cmpuint(tree->pruned_stacks, <=, c->most_pruned);
    g_assert_cmpfloat_with_epsilon(tree->pruned_share, (double)(tree->pruned_stacks + 699) / profile->total, 1e-9);
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
        g_test_add_data_func(CASES[i].path, &CASES[i], check_pruning_loses_no_sample);
    return g_test_run();
}
