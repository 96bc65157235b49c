// Editing and rebuilding the bounding-volume tree.
#include "tree.h"

// Splitting by space can peel off one leaf at a time. Below this depth, splits are by count, which
// needs at most 16 more levels.
#define SPATIAL_DEPTH 24
// Among so many items, those half as wide as the rest are spread get a subtree of their own, if no
// more than one in this many is.
#define CROWD 64
#define WIDE_AMONG 8

static nd_bounds slot_bounds(const nd_tree_node *node, uint32_t slot) {
    return (nd_bounds){{node->low[0][slot], node->low[1][slot], node->low[2][slot]},
                       {node->high[0][slot], node->high[1][slot], node->high[2][slot]}};
}

static nd_tree_item item_at(const nd_tree_node *node, uint32_t slot) {
    return (nd_tree_item){slot_bounds(node, slot), node->child[slot]};
}

static void put(nd_tree *tree, uint32_t place, nd_tree_item item) {
    nd_tree_node *node = &tree->nodes.items[place / 4];
    node->child[place % 4] = item.child;
    nd_set_slot_bounds(node, place % 4, item.bounds);
    if (item.child == ND_NONE) {
        return;
    }
    if (item.child & ND_TREE_LEAF) {
        tree->places.items[item.child & ~ND_TREE_LEAF] = place;
    } else {
        tree->nodes.items[item.child].parent = place;
    }
}

static uint32_t take_node(nd_tree *tree) {
    uint32_t index = tree->first_free;
    if (index == ND_NONE) {
        index = tree->nodes.count++;
    } else {
        tree->first_free = tree->nodes.items[index].parent;
    }
    nd_tree_node *node = &tree->nodes.items[index];
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis] = (nd_quad){FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX};
        node->high[axis] = -node->low[axis];
    }
    node->child[0] = node->child[1] = node->child[2] = node->child[3] = node->parent = ND_NONE;
    node->height = 1;
    node->marked = false;
    return index;
}

static void release_node(nd_tree *tree, uint32_t index) {
    tree->nodes.items[index].parent = tree->first_free;
    tree->first_free = index;
}

// Marks a node and its ancestors, and grows the ancestors' boxes to hold `bounds`.
static void mark_upward(nd_tree *tree, uint32_t index, nd_bounds bounds) {
    nd_tree_node *node = &tree->nodes.items[index];
    node->marked = true;
    while (node->parent != ND_NONE) {
        uint32_t slot = node->parent % 4;
        node = &tree->nodes.items[node->parent / 4];
        nd_bounds old = slot_bounds(node, slot);
        if (node->marked && nd_bounds_contain(old, bounds)) {
            return;
        }
        nd_set_slot_bounds(node, slot, nd_bounds_union(old, bounds));
        node->marked = true;
    }
}

static float half_area(nd_bounds bounds) {
    nd_vec3 size = nd_bounds_size(bounds);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// An unused slot, or else the child whose box would grow least.
static uint32_t best_slot(const nd_tree_node *node, nd_bounds bounds) {
    uint32_t best = 0;
    float least = FLT_MAX;
    for (uint32_t slot = 0; slot < 4; slot++) {
        if (node->child[slot] == ND_NONE) {
            return slot;
        }
        nd_bounds old = slot_bounds(node, slot);
        float grown = half_area(nd_bounds_union(old, bounds));
        float cost = grown - 0.9f * half_area(old); // The remainder favours small boxes in a tie.
        if (cost < least) {
            least = cost;
            best = slot;
        }
    }
    return best;
}

void nd_tree_insert(nd_tree *tree, uint32_t leaf, nd_bounds bounds) {
    if (tree->root == ND_NONE) {
        tree->root = take_node(tree);
    }
    tree->leaf_count++;
    uint32_t index = tree->root, depth = 1;
    for (;; depth++) {
        uint32_t slot = best_slot(&tree->nodes.items[index], bounds);
        nd_tree_item there = item_at(&tree->nodes.items[index], slot);
        if (there.child == ND_NONE) {
            put(tree, index * 4 + slot, (nd_tree_item){bounds, leaf | ND_TREE_LEAF});
            break;
        }
        if (there.child & ND_TREE_LEAF) {
            uint32_t fork = take_node(tree);
            put(tree, fork * 4, there);
            there.child = fork;
            put(tree, index * 4 + slot, there);
        }
        index = there.child;
    }
    mark_upward(tree, index, bounds);
    if (depth >= ND_TREE_MAX_HEIGHT) {
        nd_tree_rebuild(tree);
    }
}

void nd_tree_remove(nd_tree *tree, uint32_t leaf) {
    uint32_t place = tree->places.items[leaf], index = place / 4;
    nd_tree_node *node = &tree->nodes.items[index];
    put(tree, place, (nd_tree_item){ND_EMPTY_BOUNDS, ND_NONE});
    mark_upward(tree, index, ND_EMPTY_BOUNDS);
    tree->leaf_count--;

    // Every node but the root keeps two children or more, so there are no more nodes than leaves.
    uint32_t children = 0, last = 0;
    for (uint32_t slot = 0; slot < 4; slot++) {
        if (node->child[slot] != ND_NONE) {
            children++;
            last = slot;
        }
    }
    if (children == 1 && index != tree->root) {
        put(tree, node->parent, item_at(node, last));
        release_node(tree, index);
    } else if (children == 0) {
        release_node(tree, index);
        tree->root = ND_NONE;
    }
}

void nd_tree_move(nd_tree *tree, uint32_t leaf, nd_bounds bounds) {
    uint32_t place = tree->places.items[leaf];
    nd_set_slot_bounds(&tree->nodes.items[place / 4], place % 4, bounds);
    mark_upward(tree, place / 4, bounds);
}

// Frees a node, and those below it that are to be rebuilt. What hung from them becomes items.
static void dismantle(nd_tree *tree, uint32_t index, bool everything) {
    const nd_tree_node *node = &tree->nodes.items[index];
    for (uint32_t slot = 0; slot < 4; slot++) {
        uint32_t child = node->child[slot];
        if (child == ND_NONE) {
            continue;
        }
        if (!(child & ND_TREE_LEAF) && (everything || tree->nodes.items[child].marked)) {
            dismantle(tree, child, everything);
        } else {
            nd_push(&tree->items, item_at(node, slot));
        }
    }
    release_node(tree, index);
}

// Puts first the items that are wider than `width`, and returns how many there are.
static uint32_t split_by_width(nd_tree_item *items, uint32_t count, float width) {
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        nd_tree_item item = items[i];
        if (nd_largest(nd_bounds_size(item.bounds)) > width) {
            items[i] = items[front];
            items[front++] = item;
        }
    }
    return front;
}

// Reorders the items about the middle of their widest axis, and returns how many come first. But a
// few wide ones, such as floors, are set apart: they would swell the box of each node above them.
static uint32_t split(nd_tree_item *items, uint32_t count) {
    nd_bounds centers = ND_EMPTY_BOUNDS; // Twice the centres, which saves halving each.
    for (uint32_t i = 0; i < count; i++) {
        centers = nd_bounds_include(centers, nd_add(items[i].bounds.low, items[i].bounds.high));
    }
    nd_vec3 size = nd_bounds_size(centers);
    uint32_t wide = count >= CROWD ? split_by_width(items, count, nd_largest(size) / 4) : 0;
    if (wide > 0 && wide <= count / WIDE_AMONG) {
        return wide;
    }
    int axis = size.x == nd_largest(size) ? 0 : size.y >= size.z ? 1 : 2;
    float middle = 0.5f * nd_component(nd_add(centers.low, centers.high), axis);

    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        nd_tree_item item = items[i];
        items[i] = items[front];
        items[front] = item;
        front +=
            nd_component(item.bounds.low, axis) + nd_component(item.bounds.high, axis) < middle;
    }
    return front == 0 || front == count ? count / 2 : front;
}

typedef struct item_range {
    nd_tree_item *first;
    uint32_t count;
} item_range;

// Cuts the items into up to four groups, each time halving the largest. It stops once each would
// fill a smaller subtree, so that the lowest nodes, which are the most, are the fullest.
static uint32_t divide(item_range all, bool by_space, item_range groups[4]) {
    if (all.count <= 4) {
        for (uint32_t i = 0; i < all.count; i++) {
            groups[i] = (item_range){all.first + i, 1};
        }
        return all.count;
    }
    groups[0] = all;
    uint32_t subtree = 4;
    while (4 * (uint64_t)subtree < all.count) {
        subtree *= 4;
    }
    for (uint32_t made = 1; made < 4; made++) {
        item_range *largest = &groups[0];
        for (uint32_t i = 1; i < made; i++) {
            largest = groups[i].count > largest->count ? &groups[i] : largest;
        }
        if (largest->count <= subtree) {
            return made;
        }
        uint32_t front = by_space ? split(largest->first, largest->count) : largest->count / 2;
        groups[made] = (item_range){largest->first + front, largest->count - front};
        largest->count = front;
    }
    return 4;
}

static nd_tree_item build(nd_tree *tree, item_range range, uint32_t depth) {
    nd_tree_item built = {ND_EMPTY_BOUNDS, take_node(tree)};
    item_range groups[4];
    uint32_t group_count = divide(range, depth < SPATIAL_DEPTH, groups), height = 0;
    for (uint32_t slot = 0; slot < group_count; slot++) {
        nd_tree_item item =
            groups[slot].count == 1 ? *groups[slot].first : build(tree, groups[slot], depth + 1);
        put(tree, built.child * 4 + slot, item);
        built.bounds = nd_bounds_union(built.bounds, item.bounds);
        if (!(item.child & ND_TREE_LEAF) && tree->nodes.items[item.child].height > height) {
            height = tree->nodes.items[item.child].height;
        }
    }
    tree->nodes.items[built.child].height = height + 1;
    return built;
}

static void cluster(item_range range, uint32_t depth, nd_cluster_visitor *visit, void *context) {
    if (range.count <= 4) {
        visit(context, range.first, range.count);
        return;
    }
    uint32_t front = depth < 2 * SPATIAL_DEPTH ? split(range.first, range.count) : range.count / 2;
    cluster((item_range){range.first, front}, depth + 1, visit, context);
    cluster((item_range){range.first + front, range.count - front}, depth + 1, visit, context);
}

void nd_tree_cluster(nd_tree_item *items, uint32_t count, nd_cluster_visitor *visit,
                     void *context) {
    cluster((item_range){items, count}, 0, visit, context);
}

void nd_tree_stage(nd_tree *tree, uint32_t leaf, nd_bounds bounds) {
    nd_push(&tree->items, ((nd_tree_item){bounds, leaf | ND_TREE_LEAF}));
    tree->leaf_count++;
}

void nd_tree_finish(nd_tree *tree) {
    tree->root = build(tree, (item_range){tree->items.items, tree->items.count}, 0).child;
    tree->items.count = 0;
}

void nd_tree_rebuild(nd_tree *tree) {
    if (tree->root == ND_NONE || !tree->nodes.items[tree->root].marked) {
        return;
    }
    dismantle(tree, tree->root, false);
    nd_tree_finish(tree);
    if (tree->nodes.items[tree->root].height >= ND_TREE_MAX_HEIGHT - 4) {
        dismantle(tree, tree->root, true);
        nd_tree_finish(tree);
    }
}

bool nd_tree_reserve(nd_tree *tree, uint32_t leaves, uint32_t limit) {
    if (!nd_reserve(&tree->nodes, leaves + 1) || !nd_reserve(&tree->items, leaves) ||
        !nd_reserve(&tree->places, limit)) {
        return false;
    }
    while (tree->places.count < limit) {
        nd_push(&tree->places, ND_NONE);
    }
    return true;
}

void nd_tree_copy(nd_tree *to, const nd_tree *from) {
    nd_copy(&to->nodes, &from->nodes);
    nd_copy(&to->places, &from->places);
    to->root = from->root;
    to->first_free = from->first_free;
    to->leaf_count = from->leaf_count;
}

void nd_tree_free(nd_tree *tree) {
    nd_free(&tree->nodes);
    nd_free(&tree->places);
    nd_free(&tree->items);
}
