#include "analysis/comment/comment.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    static const CommentOptions set = {DIRECTION_LOWER_IS_BETTER, "a", "b", 0.1};
    g_autoptr(GError) error = NULL;
    g_autoptr(Comment) comment = comment_parse(data, size, size % 8 == 0 ? &set : NULL, &error);
    fuzz_check_outcome(comment, error);
    for (guint i = 0; comment && i < comment->rows->len; i++) {
        const CommentRow *row = comment->rows->pdata[i];
        g_autoptr(Benchmark) target = comment_row_target(row);
        g_assert_true(*target->name);
        g_assert_true(row->flagged ? !(row->slowdown < -1e-6) && !row->why : row->why != NULL);
    }
    return 0;
}
