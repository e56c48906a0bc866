// Which units must be restored together. A class of either side relies on whatever only that side offers it.
// Unchanged classes are not read, so where inheritance may lead through one, it is taken to.
#include "analysis/bytecode/diff.h"
#include "analysis/bytecode/names.h"

#include <string.h>

typedef struct {
    CodeDiff *code;
    int side;
    GHashTable *exclusive[SIDES]; // a name and descriptor, to the Members that only that side offers as they are
    GHashTable *names;            // the same for this side, by name alone
    GHashTable *hubs[2];          // one of those arrays, to the Group that stands for it; by whether it is tied to
} Linker;

static const ClassFile *namesake(const CodeDiff *code, int side, const char *name) {
    return build_class(&code->builds[!side], name);
}

static int openness(unsigned access) {
    return access & ACC_PUBLIC ? 3 : access & ACC_PROTECTED ? 2 : access & ACC_PRIVATE ? 0 : 1;
}

// Whether code that links to this member may fail to link to the other side's class.
static bool is_exclusive(const CodeDiff *code, int side, const Member *member) {
    const ClassFile *class = namesake(code, side, member->class->name);
    const Member *other = class ? classfile_member(class, member->name, member->descriptor) : NULL;
    if (member->access & ACC_PRIVATE)
        return false;
    return !other || (member->access ^ other->access) & (ACC_STATIC | ACC_ABSTRACT) ||
           other->access & ~member->access & ACC_FINAL || openness(other->access) < openness(member->access);
}

// Whether code that uses this class may fail to load or verify with the other side's.
static bool class_is_exclusive(const CodeDiff *code, int side, const ClassFile *class) {
    const ClassFile *other = namesake(code, side, class->name);
    if (!other || (class->access ^ other->access) & ACC_INTERFACE || class->access & ~other->access & ACC_PUBLIC ||
        other->access & ~class->access & ACC_ABSTRACT)
        return true;
    for (guint i = 0; i < class->supertypes->len; i++)
        if (!g_str_equal(class->supertypes->pdata[i], "java/lang/Object") &&
            !g_ptr_array_find_with_equal_func(other->supertypes, class->supertypes->pdata[i], g_str_equal, NULL))
            return true;
    return false;
}

static void file_under(GHashTable *table, const void *key, const Member *member) {
    if (!g_hash_table_contains(table, key))
        g_hash_table_insert(table, (void *)key, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(table, key), (Member *)member);
}

static GHashTable *find_exclusive(const CodeDiff *code, int side, bool by_name) {
    GHashTable *table = g_hash_table_new_full(by_name ? g_str_hash : member_hash, by_name ? g_str_equal : member_equal,
                                              NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < code->builds[side].classes->len; i++) {
        GHashTableIter members;
        g_hash_table_iter_init(&members, ((const ClassFile *)code->builds[side].classes->pdata[i])->members);
        for (Member *member; g_hash_table_iter_next(&members, (void **)&member, NULL);)
            if (is_exclusive(code, side, member))
                file_under(table, by_name ? (const void *)member->name : member, member);
    }
    return table;
}

// The user's version of that side works only with the provider's version of the same side.
static void group_relies(int side, Group *user, Group *provider) {
    if (user->differs && provider->differs)
        group_need(side == BASE ? user : provider, side == BASE ? provider : user);
}

static void relies(const Linker *linker, const ClassFile *user, const ClassFile *provider) {
    group_relies(linker->side, group_of_class(linker->code, user), group_of_class(linker->code, provider));
}

static void tie(const Linker *linker, const ClassFile *a, const ClassFile *b) {
    relies(linker, a, b);
    relies(linker, b, a);
}

// Many classes may rely on all of many offers. One hub between them takes a link from each, not one for each pair.
// Nothing inherits from a final class, so with `inherited` those are left out.
static void relies_on_all(const Linker *linker, const ClassFile *user, const GPtrArray *offers, bool inherited,
                          bool tied) {
    Group *hub = g_hash_table_lookup(linker->hubs[tied], offers), *own = group_of_class(linker->code, user);
    bool is_new = !hub;
    if (is_new)
        g_hash_table_insert(linker->hubs[tied], (GPtrArray *)offers, hub = group_new_hub(linker->code));
    for (guint i = 0; is_new && i < offers->len; i++) {
        const ClassFile *class = ((const Member *)offers->pdata[i])->class;
        Group *provider = group_of_class(linker->code, class);
        if (!provider->differs || (inherited && class->access & ACC_FINAL))
            continue;
        hub->differs = true;
        group_relies(linker->side, hub, provider);
        if (tied)
            group_relies(linker->side, provider, hub);
    }
    group_relies(linker->side, own, hub);
    if (tied)
        group_relies(linker->side, hub, own);
}

// That side's class of this name, if only it offers such a member, and `below` may inherit it; else NULL.
static const Member *offer_in(const Linker *linker, int side, const char *name, const char *below, const Member *like) {
    const ClassFile *class = build_class(&linker->code->builds[side], name);
    const Member *offer = class ? classfile_member(class, like->name, like->descriptor) : NULL;
    bool reachable = offer && (!(class->access & ACC_FINAL) || g_str_equal(name, below));
    return reachable && is_exclusive(linker->code, side, offer) ? offer : NULL;
}

// Whatever the class's own supertypes rely on, its users do too.
static void link_to_class(const Linker *linker, const ClassFile *user, const char *name) {
    const Build *build = &linker->code->builds[linker->side];
    const ClassFile *class = build_class(build, name);
    for (guint depth = 0; class && depth < build->classes->len; depth++) {
        if (class_is_exclusive(linker->code, linker->side, class))
            relies(linker, user, class);
        class = class->supertypes->len > 0 ? build_class(build, class->supertypes->pdata[0]) : NULL;
    }
}

static void link_to_descriptor(const Linker *linker, const ClassFile *user, const char *descriptor) {
    for (char *name; (name = name_next_class(&descriptor)); g_free(name))
        link_to_class(linker, user, name);
}

static bool is_of_object(const char *name) {
    static const char *const NAMES[] = {"toString", "hashCode", "equals", "clone", NULL};
    return g_strv_contains(NAMES, name);
}

// The other side's code has no case for a new enum constant, and would skip its work.
static void link_to_offer(const Linker *linker, const ClassFile *user, const Member *offer) {
    if (offer->access & ACC_ENUM)
        tie(linker, user, offer->class);
    else
        relies(linker, user, offer->class);
}

static void link_to_member(const Linker *linker, const ClassFile *user, const Constant *reference) {
    const Build *build = &linker->code->builds[linker->side];
    const GPtrArray *offers = g_hash_table_lookup(
        linker->exclusive[linker->side], &(Member){.name = reference->name, .descriptor = reference->descriptor});
    const Member *resolved = offers ? build_resolve(build, reference) : NULL;
    if (resolved && is_exclusive(linker->code, linker->side, resolved))
        link_to_offer(linker, user, resolved);
    if (!offers || resolved || *reference->name == '<' || is_of_object(reference->name))
        return;
    g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
    if (build_ancestors(build, reference->text, ancestors))
        relies_on_all(linker, user, offers, true, false);
}

static bool has_string(const ClassFile *class, const char *text) {
    for (unsigned i = 1; class && i < class->pool_size; i++)
        if (class->pool[i].tag == POOL_STRING && g_str_equal(class->pool[i].text, text))
            return true;
    return false;
}

// Reflection: a string that names a class, or a string that only this side has and that names a member.
static void link_to_string(const Linker *linker, const ClassFile *user, const char *text) {
    g_autofree char *name = g_strdelimit(g_strdup(text), ".", '/');
    link_to_class(linker, user, name);
    const GPtrArray *offers = g_hash_table_lookup(linker->names, text);
    if (offers && !has_string(namesake(linker->code, linker->side, user->name), text))
        relies_on_all(linker, user, offers, false, false);
}

// An implementer must have every method that the other side's version of a type leaves abstract, and be allowed.
static bool would_be_refused(const Linker *linker, const ClassFile *type, const char *implementer) {
    const ClassFile *other = namesake(linker->code, linker->side, type->name);
    if (!other)
        return false;
    if (other->access & ACC_FINAL ||
        (other->permitted->len > 0 &&
         !g_ptr_array_find_with_equal_func(other->permitted, implementer, g_str_equal, NULL)))
        return true;
    for (guint i = 0; i < other->methods->len; i++) {
        const Member *method = other->methods->pdata[i];
        if (method->access & ACC_ABSTRACT && is_exclusive(linker->code, !linker->side, method))
            return true;
    }
    return false;
}

static void link_to_supertypes(const Linker *linker, const ClassFile *user, const char *name, GHashTable *seen) {
    const ClassFile *type = build_class(&linker->code->builds[linker->side], name);
    if (!type || !g_hash_table_add(seen, (ClassFile *)type))
        return;
    if (would_be_refused(linker, type, user->name))
        relies(linker, user, type);
    for (guint i = 0; i < type->supertypes->len; i++)
        link_to_supertypes(linker, user, type->supertypes->pdata[i], seen);
}

// A member that came or went together with one that it overrides, hides or replaces: a new default or abstract
// method, or one that moved up or down.
static void link_to_overridden(const Linker *linker, const Member *member) {
    if (*member->name == '<' || member->access & ACC_PRIVATE)
        return;
    const Build *build = &linker->code->builds[linker->side];
    bool is_own = is_exclusive(linker->code, linker->side, member);
    g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
    bool open = build_ancestors(build, member->class->name, ancestors);
    for (int side = BASE; side < SIDES; side++) {
        const GPtrArray *offers = g_hash_table_lookup(linker->exclusive[side], member);
        if (offers && open && is_own && !is_of_object(member->name))
            relies_on_all(linker, member->class, offers, true, true);
        for (guint i = 0; offers && i < ancestors->len; i++) {
            const Member *above = offer_in(linker, side, ancestors->pdata[i], member->class->name, member);
            if (above && is_own)
                tie(linker, member->class, above->class);
            else if (above && side == linker->side)
                relies(linker, member->class, above->class);
        }
    }
}

static void link_class(const Linker *linker, const ClassFile *class) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    link_to_supertypes(linker, class, class->name, seen);
    for (unsigned i = 1; i < class->pool_size; i++) {
        const Constant *constant = &class->pool[i];
        if (constant->tag == POOL_CLASS && *constant->text == '[')
            link_to_descriptor(linker, class, constant->text);
        else if (constant->tag == POOL_CLASS)
            link_to_class(linker, class, constant->text);
        else if (constant->tag == POOL_STRING)
            link_to_string(linker, class, constant->text);
        else if (constant->tag >= POOL_FIELD && constant->tag <= POOL_INTERFACE_METHOD)
            link_to_member(linker, class, constant);
        else if (constant->tag == POOL_NAME_AND_TYPE || constant->tag == POOL_METHOD_TYPE)
            link_to_descriptor(linker, class, constant->descriptor);
        const char *result = constant->tag == POOL_INVOKE_DYNAMIC ? strchr(constant->descriptor, ')') : NULL;
        g_autofree char *lambda_type = result ? name_next_class(&result) : NULL;
        if (lambda_type)
            link_to_supertypes(linker, class, lambda_type, seen);
    }
    GHashTableIter members;
    g_hash_table_iter_init(&members, class->members);
    for (Member *member; g_hash_table_iter_next(&members, (void **)&member, NULL);) {
        link_to_descriptor(linker, class, member->descriptor);
        link_to_overridden(linker, member);
    }
}

// A service file, or other configuration, relies on the classes that it names.
static void link_resource(const Linker *linker, const char *path) {
    const Build *build = &linker->code->builds[linker->side];
    const JarEntry *entry = classpath_find(build->path, path, build->release);
    bool is_service = g_str_has_prefix(path, JAR_SERVICES);
    g_autofree char *text = is_service                              ? classpath_services(build->path, path)
                            : g_str_has_suffix(path, ".properties") ? jar_text(entry)
                                                                    : NULL;
    g_auto(GStrv) words = text ? g_strsplit_set(g_strdelimit(text, ".", '/'), " \t\r\n#=:,", -1) : NULL;
    for (char **word = words; entry && word && *word; word++) {
        const ClassFile *class = build_class(build, *word);
        if (class && class_is_exclusive(linker->code, linker->side, class))
            group_relies(linker->side, group_of_entry(linker->code, entry), group_of_class(linker->code, class));
    }
}

void links_find(CodeDiff *code) {
    if (code->units->len < 2)
        return;
    g_autoptr(GHashTable) on_base = find_exclusive(code, BASE, false), on_head = find_exclusive(code, HEAD, false);
    for (int side = BASE; side < SIDES; side++) {
        g_autoptr(GHashTable) names = find_exclusive(code, side, true);
        g_autoptr(GHashTable) loose = g_hash_table_new(NULL, NULL), tied = g_hash_table_new(NULL, NULL);
        Linker linker = {code, side, {on_base, on_head}, names, {loose, tied}};
        for (guint i = 0; i < code->builds[side].classes->len; i++)
            link_class(&linker, code->builds[side].classes->pdata[i]);
        for (guint i = 0; i < code->resources->len; i++)
            link_resource(&linker, code->resources->pdata[i]);
    }
}
