// The tree grows from its roots, always by the costliest frame that it lacks. So the whole tree, which can have
// millions of nodes, is never built.
#include "analysis/report/flame_tree.h"

enum { MAX_DEPTH = 400 };

// Idle and JVM threads can outweigh the benchmark many times over, and must not crowd its frames out.
static const double WEIGHT_OF_FILTERED = 0.05;

typedef struct Path {
    const FlameFork *fork;
    const Stack *stack;
    struct Path *next;
} Path;

// A node that may join the tree, with the stacks that pass through it.
typedef struct {
    gint32 parent;
    guint32 name, depth; // depth: the frames of each stack that it and its ancestors use up
    Path *paths;
    double weight, samples[2], inlined[2];
} Shoot;

typedef struct {
    FlameTree *tree;
    const FlameFork *forks;
    size_t fork_count;
    GSequence *waiting;  // Shoot, costliest first
    GPtrArray *too_deep; // Shoot
    Shoot **by_name;     // scratch: the shoots of the node being split
} Grower;

static double weight_of(const Path *path) {
    bool kept = BUCKET_BIT(path->stack->bucket) & BUCKETS_KEPT;
    return path->stack->count * path->fork->weight * (kept ? 1 : WEIGHT_OF_FILTERED);
}

static int costliest_first(const void *first, const void *second, G_GNUC_UNUSED void *data) {
    const Shoot *a = first, *b = second;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->parent != b->parent ? a->parent - b->parent : (int)a->name - (int)b->name;
}

static void shoot_add(Shoot *shoot, Path *path, bool inlined) {
    path->next = shoot->paths;
    shoot->paths = path;
    shoot->weight += weight_of(path);
    shoot->samples[path->fork->is_head] += path->stack->count;
    shoot->inlined[path->fork->is_head] += inlined ? path->stack->count : 0;
}

static gint32 add_node(Grower *g, const Shoot *shoot) {
    FlameNode node = {.parent = shoot->parent, .name = shoot->name};
    for (int side = 0; side < 2; side++)
        node.inlined[side] = shoot->inlined[side] > 0 ? shoot->inlined[side] / shoot->samples[side] : 0;
    g_array_append_val(g->tree->nodes, node);
    return (gint32)g->tree->nodes->len - 1;
}

static void end_at(Grower *g, gint32 index, const Path *path) {
    FlameNode *node = &g_array_index(g->tree->nodes, FlameNode, index);
    if (!node->self)
        node->self = g_new0(double, g->fork_count);
    node->self[path->fork - g->forks] += path->stack->count;
}

// Makes the shoot a node, and shares its stacks out among new shoots: by their next frame, or below FLAME_PRUNED by
// their last.
static void grow(Grower *g, const Shoot *shoot) {
    gint32 node = add_node(g, shoot);
    bool pruned = shoot->name == FLAME_PRUNED;
    g_autoptr(GPtrArray) shoots = g_ptr_array_new();
    for (Path *path = shoot->paths, *next; path; path = next) {
        next = path->next;
        if (shoot->depth >= path->stack->depth) {
            end_at(g, node, path);
            continue;
        }
        Frame frame = profile_frames(path->fork->profile, path->stack)[pruned ? path->stack->depth - 1 : shoot->depth];
        guint32 name = path->fork->names[FRAME_NAME(frame)];
        if (!g->by_name[name]) {
            g->by_name[name] = g_new(Shoot, 1);
            *g->by_name[name] = (Shoot){.parent = node, .name = name, .depth = pruned ? G_MAXUINT32 : shoot->depth + 1};
            g_ptr_array_add(shoots, g->by_name[name]);
        }
        shoot_add(g->by_name[name], path, FRAME_KIND(frame) == FRAME_INLINED);
    }
    for (guint i = 0; i < shoots->len; i++) {
        Shoot *child = shoots->pdata[i];
        g->by_name[child->name] = NULL;
        if (!pruned && child->depth > MAX_DEPTH)
            g_ptr_array_add(g->too_deep, child);
        else
            g_sequence_insert_sorted(g->waiting, child, costliest_first, NULL);
    }
}

// Grows up to `limit` nodes. Returns the shoots that are left over.
static GPtrArray *grow_costliest(Grower *g, size_t limit) {
    GPtrArray *left = g_ptr_array_new_with_free_func(g_free);
    for (size_t grown = 0; !g_sequence_is_empty(g->waiting); grown++) {
        GSequenceIter *first = g_sequence_get_begin_iter(g->waiting);
        g_autofree Shoot *shoot = g_sequence_get(first);
        g_sequence_remove(first);
        if (grown < limit)
            grow(g, shoot);
        else
            g_ptr_array_add(left, g_steal_pointer(&shoot));
    }
    g_ptr_array_extend(left, g->too_deep, NULL, NULL);
    g_ptr_array_set_size(g->too_deep, 0);
    return left;
}

// Gives each node with left-over shoots one FLAME_PRUNED child. Returns their weight.
static double prune(Grower *g, const GPtrArray *left) {
    guint parents = g->tree->nodes->len;
    g_autofree Shoot *stumps = g_new0(Shoot, parents);
    for (guint i = 0; i < left->len; i++) {
        const Shoot *shoot = left->pdata[i];
        for (Path *path = shoot->paths, *next; path; path = next) {
            next = path->next;
            shoot_add(&stumps[shoot->parent], path, false);
            g->tree->pruned_stacks++;
        }
    }
    double weight = 0;
    for (guint i = 0; i < parents; i++) {
        stumps[i].parent = (gint32)i;
        stumps[i].name = FLAME_PRUNED;
        weight += stumps[i].weight;
        if (stumps[i].paths)
            grow(g, &stumps[i]);
    }
    return weight;
}

// Grows a root for each bucket that has stacks, which it puts into `paths`. Returns their weight.
static double plant(Grower *g, Path *paths) {
    Shoot roots[BUCKET_COUNT] = {0};
    for (const FlameFork *fork = g->forks; fork < g->forks + g->fork_count; fork++)
        for (guint i = 0; i < fork->profile->stacks->len; i++, paths++) {
            *paths = (Path){fork, profile_stack(fork->profile, i), NULL};
            shoot_add(&roots[paths->stack->bucket], paths, false);
        }
    double weight = 0;
    for (Bucket bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        roots[bucket].parent = -1;
        roots[bucket].name = bucket;
        weight += roots[bucket].weight;
        if (roots[bucket].paths)
            grow(g, &roots[bucket]);
    }
    return weight;
}

FlameTree *flame_tree_new(const FlameFork *forks, size_t count, size_t names, size_t limit) {
    FlameTree *tree = g_new0(FlameTree, 1);
    tree->nodes = g_array_new(FALSE, FALSE, sizeof(FlameNode));
    for (size_t i = 0; i < count; i++)
        tree->stacks += forks[i].profile->stacks->len;
    g_autofree Path *paths = g_new(Path, tree->stacks);
    g_autofree Shoot **by_name = g_new0(Shoot *, names);
    g_autoptr(GSequence) waiting = g_sequence_new(NULL);
    g_autoptr(GPtrArray) too_deep = g_ptr_array_new();
    Grower *g = &(Grower){tree, forks, count, waiting, too_deep, by_name};

    double whole = plant(g, paths);
    g_autoptr(GPtrArray) left_frames = grow_costliest(g, limit);
    tree->pruned_share = prune(g, left_frames) / whole;
    g_autoptr(GPtrArray) left_leaves = grow_costliest(g, limit / 2);
    for (guint i = 0; i < left_leaves->len; i++) {
        const Shoot *leaf = left_leaves->pdata[i];
        for (const Path *path = leaf->paths; path; path = path->next)
            end_at(g, leaf->parent, path);
    }
    return tree;
}

void flame_tree_free(FlameTree *tree) {
    for (guint i = 0; i < tree->nodes->len; i++)
        g_free(g_array_index(tree->nodes, FlameNode, i).self);
    g_array_unref(tree->nodes);
    g_free(tree);
}
