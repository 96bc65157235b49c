// Edits and builds the bounding-volume hierarchy.
#include "tree.h"

// A spatial split may peel off only one leaf at a time. Deeper than this, items are split by count
// instead, which needs at most 16 more levels.
#define MAX_SPATIAL_DEPTH 24
// An item is wide if its size is over half the spread of all the items' centres. Wide items get a
// subtree of their own when there are at least MIN_ITEMS_FOR_WIDE_SPLIT items, and at most one in
// ITEMS_PER_WIDE_ITEM is wide.
#define MIN_ITEMS_FOR_WIDE_SPLIT 64
#define ITEMS_PER_WIDE_ITEM 8

static nd_bounds slot_bounds(const nd_tree_node *node, uint32_t slot) {
    return (nd_bounds){{node->low[0][slot], node->low[1][slot], node->low[2][slot]},
                       {node->high[0][slot], node->high[1][slot], node->high[2][slot]}};
}

static nd_tree_item item_at(const nd_tree_node *node, uint32_t slot) {
    return (nd_tree_item){slot_bounds(node, slot), node->child[slot]};
}

// Stores an item in a slot, and points the item's leaf or node back at that slot.
static void set_slot(nd_tree *tree, uint32_t slot_id, nd_tree_item item) {
    nd_tree_node *node = &tree->nodes.items[slot_id / 4];
    node->child[slot_id % 4] = item.child;
    nd_set_slot_bounds(node, slot_id % 4, item.bounds);
    if (item.child == ND_NONE) {
        return;
    }
    if (item.child & ND_TREE_LEAF) {
        tree->leaf_slots.items[item.child & ~ND_TREE_LEAF] = slot_id;
    } else {
        tree->nodes.items[item.child].parent = slot_id;
    }
}

// Returns an empty node, from the free list if possible. nd_tree_reserve has made the room.
static uint32_t allocate_node(nd_tree *tree) {
    uint32_t index = tree->first_free;
    if (index == ND_NONE) {
        index = tree->nodes.count++;
    } else {
        tree->first_free = tree->nodes.items[index].parent;
    }
    nd_tree_node *node = &tree->nodes.items[index];
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis] = (nd_float4){FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX};
        node->high[axis] = -node->low[axis];
    }
    node->child[0] = node->child[1] = node->child[2] = node->child[3] = node->parent = ND_NONE;
    node->height = 1;
    node->dirty = false;
    return index;
}

static void free_node(nd_tree *tree, uint32_t index) {
    tree->nodes.items[index].parent = tree->first_free;
    tree->first_free = index;
}

// Marks a node and its ancestors as dirty, and grows the boxes above the node to contain `bounds`.
static void mark_dirty(nd_tree *tree, uint32_t index, nd_bounds bounds) {
    nd_tree_node *node = &tree->nodes.items[index];
    node->dirty = true;
    while (node->parent != ND_NONE) {
        uint32_t slot = node->parent % 4;
        node = &tree->nodes.items[node->parent / 4];
        nd_bounds old = slot_bounds(node, slot);
        if (node->dirty && nd_bounds_contain(old, bounds)) {
            return;
        }
        nd_set_slot_bounds(node, slot, nd_bounds_union(old, bounds));
        node->dirty = true;
    }
}

// Half the surface area of a box: the cost in the surface area heuristic.
static float half_area(nd_bounds bounds) {
    nd_vec3 size = nd_bounds_size(bounds);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// Chooses where to insert `bounds`: an unused slot, or else the child whose box would grow least.
static uint32_t best_slot(const nd_tree_node *node, nd_bounds bounds) {
    uint32_t best = 0;
    float best_cost = FLT_MAX;
    for (uint32_t slot = 0; slot < 4; slot++) {
        if (node->child[slot] == ND_NONE) {
            return slot;
        }
        nd_bounds old = slot_bounds(node, slot);
        float grown = half_area(nd_bounds_union(old, bounds));
        // Subtracting only 90% of the old area breaks ties in favour of small boxes.
        float cost = grown - 0.9f * half_area(old);
        if (cost < best_cost) {
            best_cost = cost;
            best = slot;
        }
    }
    return best;
}

void nd_tree_insert(nd_tree *tree, uint32_t leaf, nd_bounds bounds) {
    if (tree->root == ND_NONE) {
        tree->root = allocate_node(tree);
    }
    tree->leaf_count++;
    uint32_t index = tree->root, depth = 1;
    for (;; depth++) {
        uint32_t slot = best_slot(&tree->nodes.items[index], bounds);
        nd_tree_item occupant = item_at(&tree->nodes.items[index], slot);
        if (occupant.child == ND_NONE) {
            set_slot(tree, index * 4 + slot, (nd_tree_item){bounds, leaf | ND_TREE_LEAF});
            break;
        }
        if (occupant.child & ND_TREE_LEAF) {
            uint32_t new_node = allocate_node(tree);
            set_slot(tree, new_node * 4, occupant);
            occupant.child = new_node;
            set_slot(tree, index * 4 + slot, occupant);
        }
        index = occupant.child;
    }
    mark_dirty(tree, index, bounds);
    if (depth >= ND_TREE_MAX_HEIGHT) {
        nd_tree_rebuild(tree);
    }
}

void nd_tree_remove(nd_tree *tree, uint32_t leaf) {
    uint32_t slot_id = tree->leaf_slots.items[leaf], index = slot_id / 4;
    nd_tree_node *node = &tree->nodes.items[index];
    set_slot(tree, slot_id, (nd_tree_item){ND_EMPTY_BOUNDS, ND_NONE});
    mark_dirty(tree, index, ND_EMPTY_BOUNDS);
    tree->leaf_count--;

    // Every node but the root keeps at least two children, so there are never more nodes than
    // leaves.
    uint32_t children = 0, last = 0;
    for (uint32_t slot = 0; slot < 4; slot++) {
        if (node->child[slot] != ND_NONE) {
            children++;
            last = slot;
        }
    }
    if (children == 1 && index != tree->root) {
        set_slot(tree, node->parent, item_at(node, last));
        free_node(tree, index);
    } else if (children == 0) {
        free_node(tree, index);
        tree->root = ND_NONE;
    }
}

void nd_tree_move(nd_tree *tree, uint32_t leaf, nd_bounds bounds) {
    uint32_t slot_id = tree->leaf_slots.items[leaf];
    nd_set_slot_bounds(&tree->nodes.items[slot_id / 4], slot_id % 4, bounds);
    mark_dirty(tree, slot_id / 4, bounds);
}

// Frees a node and its dirty descendants, or all of its descendants with `everything`. The leaves
// and clean subtrees that hung from them are added to the tree's items.
static void collect_items(nd_tree *tree, uint32_t index, bool everything) {
    const nd_tree_node *node = &tree->nodes.items[index];
    for (uint32_t slot = 0; slot < 4; slot++) {
        uint32_t child = node->child[slot];
        if (child == ND_NONE) {
            continue;
        }
        if (!(child & ND_TREE_LEAF) && (everything || tree->nodes.items[child].dirty)) {
            collect_items(tree, child, everything);
        } else {
            nd_push(&tree->items, item_at(node, slot));
        }
    }
    free_node(tree, index);
}

// Moves the items that are wider than `width` to the front, and returns how many there are.
static uint32_t split_by_width(nd_tree_item *items, uint32_t count, float width) {
    uint32_t front_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        nd_tree_item item = items[i];
        if (nd_max_component(nd_bounds_size(item.bounds)) > width) {
            items[i] = items[front_count];
            items[front_count++] = item;
        }
    }
    return front_count;
}

// Partitions the items at the midpoint of their widest axis, and returns how many come first. If
// there are a few wide items, such as floors, those are split off instead, because they would
// enlarge the box of every node above them.
static uint32_t split(nd_tree_item *items, uint32_t count) {
    nd_bounds centers = ND_EMPTY_BOUNDS; // Bounds twice the centres, which saves halving each.
    for (uint32_t i = 0; i < count; i++) {
        centers = nd_bounds_include(centers, nd_add(items[i].bounds.low, items[i].bounds.high));
    }
    nd_vec3 size = nd_bounds_size(centers);
    uint32_t wide = count >= MIN_ITEMS_FOR_WIDE_SPLIT
                        ? split_by_width(items, count, nd_max_component(size) / 4)
                        : 0;
    if (wide > 0 && wide <= count / ITEMS_PER_WIDE_ITEM) {
        return wide;
    }
    int axis = size.x == nd_max_component(size) ? 0 : size.y >= size.z ? 1 : 2;
    float middle = 0.5f * nd_component(nd_add(centers.low, centers.high), axis);

    uint32_t front_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        nd_tree_item item = items[i];
        items[i] = items[front_count];
        items[front_count] = item;
        front_count +=
            nd_component(item.bounds.low, axis) + nd_component(item.bounds.high, axis) < middle;
    }
    return front_count == 0 || front_count == count ? count / 2 : front_count;
}

typedef struct item_range {
    nd_tree_item *first;
    uint32_t count;
} item_range;

// Divides the items into up to four groups by repeatedly splitting the largest, and returns the
// number of groups. It stops once every group fits in a subtree one level shorter, so that the
// lowest nodes, which are the most numerous, are the fullest.
static uint32_t divide(item_range all, bool by_space, item_range groups[4]) {
    if (all.count <= 4) {
        for (uint32_t i = 0; i < all.count; i++) {
            groups[i] = (item_range){all.first + i, 1};
        }
        return all.count;
    }
    groups[0] = all;
    uint32_t subtree_capacity = 4;
    while (4 * (uint64_t)subtree_capacity < all.count) {
        subtree_capacity *= 4;
    }
    for (uint32_t group_count = 1; group_count < 4; group_count++) {
        item_range *largest = &groups[0];
        for (uint32_t i = 1; i < group_count; i++) {
            largest = groups[i].count > largest->count ? &groups[i] : largest;
        }
        if (largest->count <= subtree_capacity) {
            return group_count;
        }
        uint32_t front_count =
            by_space ? split(largest->first, largest->count) : largest->count / 2;
        groups[group_count] =
            (item_range){largest->first + front_count, largest->count - front_count};
        largest->count = front_count;
    }
    return 4;
}

// Builds a subtree over the items, top down, and returns it as an item.
static nd_tree_item build(nd_tree *tree, item_range range, uint32_t depth) {
    nd_tree_item built = {ND_EMPTY_BOUNDS, allocate_node(tree)};
    item_range groups[4];
    uint32_t group_count = divide(range, depth < MAX_SPATIAL_DEPTH, groups), height = 0;
    for (uint32_t slot = 0; slot < group_count; slot++) {
        nd_tree_item item =
            groups[slot].count == 1 ? *groups[slot].first : build(tree, groups[slot], depth + 1);
        set_slot(tree, built.child * 4 + slot, item);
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
    uint32_t front_count =
        depth < 2 * MAX_SPATIAL_DEPTH ? split(range.first, range.count) : range.count / 2;
    cluster((item_range){range.first, front_count}, depth + 1, visit, context);
    cluster((item_range){range.first + front_count, range.count - front_count}, depth + 1, visit,
            context);
}

void nd_tree_cluster(nd_tree_item *items, uint32_t count, nd_cluster_visitor *visit,
                     void *context) {
    cluster((item_range){items, count}, 0, visit, context);
}

void nd_tree_stage_leaf(nd_tree *tree, uint32_t leaf, nd_bounds bounds) {
    nd_push(&tree->items, ((nd_tree_item){bounds, leaf | ND_TREE_LEAF}));
    tree->leaf_count++;
}

void nd_tree_build_staged(nd_tree *tree) {
    tree->root = build(tree, (item_range){tree->items.items, tree->items.count}, 0).child;
    tree->items.count = 0;
}

void nd_tree_rebuild(nd_tree *tree) {
    if (tree->root == ND_NONE || !tree->nodes.items[tree->root].dirty) {
        return;
    }
    collect_items(tree, tree->root, false);
    nd_tree_build_staged(tree);
    if (tree->nodes.items[tree->root].height >= ND_TREE_MAX_HEIGHT - 4) {
        collect_items(tree, tree->root, true);
        nd_tree_build_staged(tree);
    }
}

bool nd_tree_reserve(nd_tree *tree, uint32_t leaves, uint32_t limit) {
    if (!nd_reserve(&tree->nodes, leaves + 1) || !nd_reserve(&tree->items, leaves) ||
        !nd_reserve(&tree->leaf_slots, limit)) {
        return false;
    }
    while (tree->leaf_slots.count < limit) {
        nd_push(&tree->leaf_slots, ND_NONE);
    }
    return true;
}

void nd_tree_copy(nd_tree *to, const nd_tree *from) {
    nd_copy(&to->nodes, &from->nodes);
    nd_copy(&to->leaf_slots, &from->leaf_slots);
    to->root = from->root;
    to->first_free = from->first_free;
    to->leaf_count = from->leaf_count;
}

void nd_tree_free(nd_tree *tree) {
    nd_free(&tree->nodes);
    nd_free(&tree->leaf_slots);
    nd_free(&tree->items);
}
