// Tests the bounding-volume hierarchy against a linear scan, and tests that it stays shallow.
#include "support.h"
#include "tree_search.h"

#define LEAVES 600

static nd_bounds random_bounds(float spread, float size) {
    nd_vec3 low = random_vector(spread);
    return (nd_bounds){low, nd_add(low, nd_abs(random_vector(size)))};
}

// Whether the first `length` of a ray passes through the box, by the slab method in doubles.
static bool ray_enters(nd_bounds box, nd_vec3 origin, nd_vec3 direction, double length) {
    double entry = 0, exit = length;
    for (int axis = 0; axis < 3; axis++) {
        double a = (nd_component(box.low, axis) - nd_component(origin, axis)) /
                   (double)nd_component(direction, axis);
        double b = (nd_component(box.high, axis) - nd_component(origin, axis)) /
                   (double)nd_component(direction, axis);
        entry = fmax(entry, fmin(a, b));
        exit = fmin(exit, fmax(a, b));
    }
    return entry <= exit;
}

// Checks one random box search and one random ray search against a scan of `boxes`.
static void check_searches(const nd_tree *tree, const nd_bounds *boxes, const bool *present) {
    nd_bounds box = random_bounds(20, 12);
    nd_vec3 origin = random_vector(20), direction = nd_normalize_or(random_vector(1), ND_ZERO);
    int in_box[LEAVES] = {0}, gathered[LEAVES] = {0}, on_ray[LEAVES] = {0};
    nd_box_search search;
    nd_box_search_begin(&search, tree, box);
    for (uint32_t leaf; nd_box_search_next(&search, &leaf);) {
        in_box[leaf]++;
    }
    uint32_t leaves[6];
    nd_box_search_begin(&search, tree, box);
    for (uint32_t count; (count = nd_box_search_gather(&search, leaves, 6));) {
        while (count > 0) {
            gathered[leaves[--count]]++;
        }
    }
    nd_ray_search ray;
    nd_ray_search_begin(&ray, tree, origin, direction, 0);
    for (uint32_t leaf; nd_ray_search_next(&ray, 25, &leaf);) {
        on_ray[leaf]++;
    }
    for (int i = 0; i < LEAVES; i++) {
        assert_int_equal(in_box[i], present[i] && nd_bounds_overlap(box, boxes[i]));
        assert_int_equal(gathered[i], in_box[i]);
        assert_in_range(on_ray[i], present[i] && ray_enters(boxes[i], origin, direction, 25),
                        present[i] &&
                            ray_enters(nd_bounds_grow(boxes[i], 1e-3f), origin, direction, 25));
    }
}

static void searches_match_a_linear_scan_through_random_edits(void **state) {
    (void)state;
    nd_tree tree = ND_EMPTY_TREE;
    nd_bounds boxes[LEAVES];
    bool present[LEAVES] = {0};
    assert_true(nd_tree_reserve(&tree, LEAVES, LEAVES));
    for (int edit = 0; edit < 30000; edit++) {
        uint32_t leaf = random_below(LEAVES);
        bool emptying = edit / 5000 % 2;
        boxes[leaf] = random_bounds(20, 5);
        if (present[leaf] && (emptying || random_below(4) == 0)) {
            nd_tree_remove(&tree, leaf);
            present[leaf] = false;
        } else if (present[leaf]) {
            nd_tree_move(&tree, leaf, boxes[leaf]);
        } else if (!emptying) {
            nd_tree_insert(&tree, leaf, boxes[leaf]);
            present[leaf] = true;
        }
        if (random_below(60) == 0) {
            nd_tree_rebuild(&tree);
        }
        if (edit % 10 == 0) {
            check_searches(&tree, boxes, present);
        }
    }
    assert_true(tree.nodes.count <= LEAVES);
    nd_tree_free(&tree);
}

static uint32_t depth_of(const nd_tree *tree, uint32_t leaf) {
    uint32_t depth = 0;
    for (uint32_t slot_id = tree->leaf_slots.items[leaf]; slot_id != ND_NONE; depth++) {
        slot_id = tree->nodes.items[slot_id / 4].parent;
    }
    return depth;
}

// The boxes are inserted in a row, all at one position, and at exponentially growing distances.
static void the_worst_orders_of_insertion_keep_the_tree_shallow(void **state) {
    (void)state;
    const uint32_t count = 20000;
    for (int order = 0; order < 3; order++) {
        nd_tree tree = ND_EMPTY_TREE;
        assert_true(nd_tree_reserve(&tree, count, count));
        for (uint32_t i = 0; i < count; i++) {
            nd_vec3 low = {order == 0   ? (float)i
                           : order == 1 ? 0
                                        : powf(1.3f, (float)(i % 150)),
                           0, 0};
            nd_tree_insert(&tree, i, (nd_bounds){low, nd_add(low, nd_splat(1))});
        }
        for (uint32_t i = 0; i < count; i++) {
            assert_in_range(depth_of(&tree, i), 1, ND_TREE_MAX_HEIGHT);
        }
        nd_tree_free(&tree);
    }
}

// A floor lower in the tree would enlarge every node above it, and every search would have to open
// all of those nodes.
static void a_floor_among_many_cubes_is_next_to_the_root(void **state) {
    (void)state;
    const uint32_t cubes = 4000;
    nd_tree tree = ND_EMPTY_TREE;
    assert_true(nd_tree_reserve(&tree, cubes + 1, cubes + 1));
    for (uint32_t i = 0; i < cubes; i++) {
        nd_tree_stage_leaf(&tree, i, random_bounds(100, 1));
    }
    nd_tree_stage_leaf(&tree, cubes, (nd_bounds){{-100, -1, -100}, {100, 0, 100}});
    nd_tree_build_staged(&tree);
    assert_int_equal(depth_of(&tree, cubes), 1);
    nd_tree_free(&tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_match_a_linear_scan_through_random_edits),
        cmocka_unit_test(the_worst_orders_of_insertion_keep_the_tree_shallow),
        cmocka_unit_test(a_floor_among_many_cubes_is_next_to_the_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
