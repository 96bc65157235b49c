// Finds linkages by union-find, sorts them by pattern, and colours the joints of those that are too
// dense to solve directly.
#include "joint_schedule.h"

#include "hash.h"
#include "island.h"

// A block of a parallel loop has about this many rows in each lane: a few microseconds of work.
#define ROW_GRAIN 36
// A linkage with more closed loops than this is a mesh, without the cost of finding that out.
#define MAX_LOOPS 512
// The colour of the joints of a mesh that no other colour is free for. They are solved one at a
// time.
#define OVERFLOW_COLOR 33
// A net of squares or of triangles needs no more colours than this.
#define NET_COLORS 7

const nd_joint_kernel *nd_joint_kernel_for(uint32_t count, uint32_t lanes) {
#if defined(__x86_64__)
    if (count > 4 && lanes > 4) {
        return count > 8 && lanes > 8 ? &nd_joint_kernel_16 : &nd_joint_kernel_8;
    }
#else
    (void)lanes;
#endif
    return count > 1 ? &nd_joint_kernel_4 : &nd_joint_kernel_1;
}

// Lists the bodies of a level's joints, and makes each a set of its own.
static void list_bodies(nd_joint_schedule *s, int level) {
    uint32_t first = s->bodies.count;
    for (uint32_t end = 0; end < 2 * s->awake.count; end++) {
        uint32_t body = s->awake.items[end / 2].bodies[end % 2];
        if (s->awake.items[end / 2].level == level && body != ND_NONE &&
            s->marks.items[body] == ND_NONE) {
            s->marks.items[body] = 0;
            s->parents.items[body] = body;
            nd_push(&s->bodies, body);
        }
    }
    for (uint32_t i = first; i < s->bodies.count; i++) {
        s->marks.items[s->bodies.items[i]] = ND_NONE;
    }
}

// Returns the mark that a joint shares with the rest of its linkage, or NULL if it is on its own.
static uint32_t *linkage_mark(nd_joint_schedule *s, const nd_awake_joint *joint) {
    int side = joint->dynamic[1];
    return joint->dynamic[side]
               ? &s->marks.items[nd_find_root(s->parents.items, joint->bodies[side])]
               : NULL;
}

// Makes a group of each of a level's linkages. Its joints stay in the order of their indices.
static void find_linkages(nd_joint_schedule *s, int level) {
    for (uint32_t i = 0; i < s->awake.count; i++) {
        const nd_awake_joint *joint = &s->awake.items[i];
        if (joint->level == level && joint->dynamic[0] && joint->dynamic[1]) {
            uint32_t root = nd_find_root(s->parents.items, joint->bodies[0]);
            s->parents.items[nd_find_root(s->parents.items, joint->bodies[1])] = root;
        }
    }
    uint32_t *group_of = s->meshed.items;
    s->groups.count = 0;
    for (uint32_t i = 0; i < s->awake.count; i++) {
        if (s->awake.items[i].level == level) {
            uint32_t alone = ND_NONE, *shared = linkage_mark(s, &s->awake.items[i]),
                     *mark = shared ? shared : &alone;
            if (*mark == ND_NONE) {
                *mark = s->groups.count;
                nd_push(&s->groups, (nd_joint_group){0});
            }
            group_of[i] = *mark;
            s->groups.items[*mark].count++;
        }
    }
    for (uint32_t i = 0, end = 0; i < s->groups.count; i++) {
        s->groups.items[i].first = end += s->groups.items[i].count;
    }
    for (uint32_t i = s->awake.count; i-- > 0;) {
        if (s->awake.items[i].level == level) {
            uint32_t *mark = linkage_mark(s, &s->awake.items[i]);
            s->grouped.items[--s->groups.items[group_of[i]].first] = i;
            *(mark ? mark : &group_of[i]) = ND_NONE;
        }
    }
}

static void clear_marks(nd_joint_schedule *s, const uint32_t *joints, uint32_t count) {
    for (uint32_t end = 0; end < 2 * count; end++) {
        const nd_awake_joint *joint = &s->awake.items[joints[end / 2]];
        if (joint->dynamic[end % 2]) {
            s->marks.items[joint->bodies[end % 2]] = ND_NONE;
        }
    }
}

// Numbers a group's bodies in the order in which its joints meet them, and fills in its `described`
// and its digest. Returns the number of closed loops, with all that is not dynamic as one body.
static uint32_t describe(nd_joint_schedule *s, nd_joint_group *group) {
    const uint32_t *members = s->grouped.items + group->first;
    nd_pattern_joint *joints = s->described.items + group->first;
    uint32_t numbered = 0, held = 0;
    bool locks = false;
    for (uint32_t i = 0; i < group->count; i++) {
        const nd_awake_joint *joint = &s->awake.items[members[i]];
        joints[i].layout = joint->layout;
        locks = locks || joint->locks;
        for (int side = 0; side < 2; side++) {
            uint32_t alone = ND_NONE,
                     *number = joint->dynamic[side] ? &s->marks.items[joint->bodies[side]] : &alone;
            *number = *number == ND_NONE ? numbered++ : *number;
            joints[i].bodies[side] = *number;
            held += !joint->dynamic[side];
        }
    }
    clear_marks(s, members, group->count);
    uint32_t loops = group->count + 1 - (numbered - held) - (held > 0);
    group->digest = ND_HASH_SEED;
    for (uint32_t i = 0; i < group->count; i++) {
        uint64_t layout;
        memcpy(&layout, &joints[i].layout, sizeof layout);
        joints[i].redundant = loops > 0 || locks;
        group->digest = nd_hash_word(nd_hash_word(group->digest + joints[i].redundant, layout),
                                     (uint64_t)joints[i].bodies[0] << 32 | joints[i].bodies[1]);
    }
    return loops;
}

static int by_color_and_pattern(const void *first, const void *second) {
    const nd_joint_group *a = first, *b = second;
    return a->color != b->color     ? (a->color < b->color ? -1 : 1)
           : a->digest != b->digest ? (a->digest < b->digest ? -1 : 1)
                                    : (a->first > b->first) - (a->first < b->first);
}

static bool are_alike(const nd_joint_schedule *s, const nd_joint_group *a,
                      const nd_joint_group *b) {
    return a->color == b->color && a->count == b->count &&
           memcmp(s->described.items + a->first, s->described.items + b->first,
                  a->count * sizeof *s->described.items) == 0;
}

static void move_to_mesh(nd_joint_schedule *s, const nd_joint_group *group) {
    for (uint32_t i = 0; i < group->count; i++) {
        nd_push(&s->meshed, s->grouped.items[group->first + i]);
    }
}

// Cuts groups that are alike into batches. The last pattern that was made is theirs.
static bool add_batches(nd_joint_schedule *s, const nd_joint_group *groups, uint32_t count,
                        uint32_t lanes) {
    const nd_linkage_pattern *pattern = &s->patterns.items[s->patterns.count - 1];
    nd_joint_layout layout = s->described.items[groups->first].layout;
    bool in_mesh = groups->color > 0,
         of_points = in_mesh && layout.type == ND_JOINT_BALL &&
                     !(layout.laws[ND_TWIST] | layout.laws[ND_SWING] | layout.laws[ND_BALL_DRIVE]);
    uint8_t passes = of_points && groups->color <= NET_COLORS ? ND_POINT_PASSES
                     : in_mesh                                ? ND_MESH_PASSES
                                                              : 1;
    for (uint32_t done = 0, used = 0; done < count; done += used) {
        const nd_joint_kernel *kernel =
            nd_joint_kernel_for(groups->color == OVERFLOW_COLOR ? 1 : count - done, lanes);
        used = count - done < kernel->lanes ? count - done : kernel->lanes;
        if (!nd_reserve_more(&s->batches, 1)) {
            return false;
        }
        nd_linkage_batch batch = {kernel,           s->bytes, s->patterns.count - 1,
                                  s->members.count, used,     in_mesh,
                                  of_points,        passes};
        nd_push(&s->batches, batch);
        s->bytes += kernel->bytes(&batch, pattern);
        for (uint32_t i = 0; i < used * groups->count; i++) {
            uint32_t member =
                s->grouped.items[groups[done + i / groups->count].first + i % groups->count];
            nd_push(&s->members, s->awake.items[member].joint);
        }
    }
    return true;
}

// Makes a colour of the batches from `first` on, if there are any.
static bool add_color(nd_joint_schedule *s, uint32_t first, uint32_t color, int level) {
    uint32_t count = s->batches.count - first, rows = 0;
    uint8_t passes = 0;
    if (count == 0 || !nd_reserve_more(&s->colors, 1)) {
        return count == 0;
    }
    for (uint32_t i = first; i < s->batches.count; i++) {
        rows += s->patterns.items[s->batches.items[i].pattern].row_count;
        passes = s->batches.items[i].passes > passes ? s->batches.items[i].passes : passes;
    }
    uint32_t grain = color == OVERFLOW_COLOR ? count : nd_block_count(ROW_GRAIN, rows / count + 1);
    nd_push(&s->colors, ((nd_joint_color){first, s->batches.count, grain, (uint8_t)level,
                                          color > NET_COLORS, passes}));
    return true;
}

// Batches all the groups, except for those that are too dense, whose joints it adds to `meshed`.
static bool batch_groups(nd_joint_schedule *s, int level, uint32_t lanes) {
    nd_joint_group *groups = s->groups.items;
    uint32_t count = 0, first_batch = s->batches.count;
    s->meshed.count = 0;
    for (uint32_t i = 0; i < s->groups.count; i++) {
        if (describe(s, &groups[i]) > MAX_LOOPS) {
            move_to_mesh(s, &groups[i]);
        } else {
            groups[count++] = groups[i];
        }
    }
    qsort(groups, count, sizeof *groups, by_color_and_pattern);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && are_alike(s, &groups[first], &groups[end])) {
            end++;
        }
        nd_linkage_pattern pattern;
        nd_pattern_result result = nd_make_pattern(
            &s->store, s->described.items + groups[first].first, groups[first].count, &pattern);
        if (result == ND_PATTERN_NO_MEMORY || !nd_reserve_more(&s->patterns, 1)) {
            return false;
        }
        for (uint32_t i = first; result == ND_PATTERN_TOO_DENSE && i < end; i++) {
            move_to_mesh(s, &groups[i]);
        }
        if (result == ND_PATTERN_MADE) {
            nd_push(&s->patterns, pattern);
            if (!add_batches(s, groups + first, end - first, lanes)) {
                return false;
            }
        }
        if (end == count || groups[end].color != groups[first].color) {
            if (!add_color(s, first_batch, groups[first].color, level)) {
                return false;
            }
            first_batch = s->batches.count;
        }
    }
    return true;
}

// Makes a group of each joint in `meshed`, by greedy graph colouring. A body's mark has a bit set
// for each colour that is still free. The meshes' bodies are then moved to the front of the
// level's.
static void color_meshes(nd_joint_schedule *s, int level) {
    s->groups.count = 0;
    for (uint32_t i = 0; i < s->meshed.count; i++) {
        const nd_awake_joint *joint = &s->awake.items[s->meshed.items[i]];
        uint32_t spare = ND_NONE,
                 *a = joint->dynamic[0] ? &s->marks.items[joint->bodies[0]] : &spare,
                 *b = joint->dynamic[1] ? &s->marks.items[joint->bodies[1]] : &spare;
        uint32_t unused = *a & *b, lowest = unused & -unused;
        *a &= ~lowest;
        *b &= ~lowest;
        s->grouped.items[i] = s->meshed.items[i];
        nd_push(&s->groups,
                ((nd_joint_group){0, unused ? 1 + (uint32_t)__builtin_ctz(unused) : OVERFLOW_COLOR,
                                  i, 1}));
    }
    uint32_t first = level > 0 ? s->body_ends[level - 1] : 0, *bodies = s->bodies.items + first;
    for (uint32_t i = 0; i < s->bodies.count - first; i++) {
        uint32_t body = bodies[i];
        if (s->marks.items[body] != ND_NONE) {
            bodies[i] = bodies[s->mesh_bodies[level]];
            bodies[s->mesh_bodies[level]++] = body;
        }
    }
    clear_marks(s, s->meshed.items, s->meshed.count);
}

static bool reserve_schedule(nd_joint_schedule *s, uint32_t body_count) {
    uint32_t count = s->awake.count;
    s->colors.count = s->batches.count = s->members.count = s->bodies.count = s->patterns.count = 0;
    s->store.blocks.count = s->store.rows.count = s->store.indices.count = 0;
    s->bytes = 0;
    memset(s->body_ends, 0, sizeof s->body_ends);
    memset(s->mesh_bodies, 0, sizeof s->mesh_bodies);
    return count == 0 || (nd_reserve(&s->scheduled, count) && nd_reserve(&s->members, count) &&
                          nd_reserve(&s->bodies, 2 * (size_t)count) &&
                          nd_reserve(&s->groups, count) && nd_reserve(&s->grouped, count) &&
                          nd_reserve(&s->meshed, count) && nd_reserve(&s->described, count) &&
                          nd_reserve(&s->parents, body_count) && nd_reserve(&s->marks, body_count));
}

bool nd_schedule_joints(nd_joint_schedule *s, uint32_t body_count, uint32_t lanes) {
    if (s->awake.count > 0 && s->awake.count == s->scheduled.count &&
        memcmp(s->awake.items, s->scheduled.items, nd_bytes(&s->awake)) == 0) {
        return true;
    }
    s->scheduled.count = 0;
    if (!reserve_schedule(s, body_count)) {
        return false;
    }
    uint32_t levels = 0;
    for (uint32_t end = 0; end < 2 * s->awake.count; end++) {
        const nd_awake_joint *joint = &s->awake.items[end / 2];
        levels |= 1u << joint->level;
        if (joint->bodies[end % 2] != ND_NONE) {
            s->marks.items[joint->bodies[end % 2]] = ND_NONE;
        }
    }
    for (int level = 0; level < ND_SUBSTEP_LEVELS; level++) {
        if (levels >> level & 1) {
            list_bodies(s, level);
            find_linkages(s, level);
            if (!batch_groups(s, level, lanes)) {
                return false;
            }
            color_meshes(s, level);
            if (!batch_groups(s, level, lanes)) {
                return false;
            }
        }
        s->body_ends[level] = s->bodies.count;
    }
    nd_copy(&s->scheduled, &s->awake);
    return true;
}

void nd_free_joint_schedule(nd_joint_schedule *s) {
    nd_free(&s->awake);
    nd_free(&s->scheduled);
    nd_free(&s->colors);
    nd_free(&s->batches);
    nd_free(&s->members);
    nd_free(&s->bodies);
    nd_free(&s->patterns);
    nd_free_patterns(&s->store);
    nd_free(&s->groups);
    nd_free(&s->grouped);
    nd_free(&s->meshed);
    nd_free(&s->described);
    nd_free(&s->parents);
    nd_free(&s->marks);
}
