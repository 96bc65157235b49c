// Tests the deterministic maths against the C library and known formulas, and tests bit sets.
#include "bitset.h"
#include "support.h"

static void elementary_functions_match_the_c_library(void **state) {
    (void)state;
    for (int i = 0; i < 20000; i++) {
        double x = random_between(-1, 1) * (i % 2 ? 7 : 700.0), y = random_between(-3, 3), sine,
               cosine;
        nd_sin_cos(x, &sine, &cosine);
        assert_near(sine, sin(x), 1e-15);
        assert_near(cosine, cos(x), 1e-15);
        assert_near(nd_atan2(y, x), atan2(y, x), 2e-15);
        assert_near(nd_exp(x) / exp(x), 1, 1e-15);
    }
    assert_near(nd_exp(-1e9), 0, 0);
    assert_near(nd_atan2(0, -1), ND_PI, 0);
}

static void adding_a_rotation_follows_rodrigues_formula(void **state) {
    (void)state;
    for (int i = 0; i < 2000; i++) {
        nd_quat start = random_rotation();
        nd_vec3 rotation = random_vector(i % 2 ? 0.3f : 1.7f), v = random_vector(1);
        float angle = nd_length(rotation);
        nd_vec3 axis = nd_scale(rotation, 1 / angle), u = nd_rotate(start, v);
        nd_vec3 expected =
            nd_add_scaled(nd_add_scaled(nd_scale(u, cosf(angle)), nd_cross(axis, u), sinf(angle)),
                          axis, nd_dot(axis, u) * (1 - cosf(angle)));
        nd_quat end = nd_quat_add_rotation(start, rotation);
        assert_near(nd_length(nd_sub(nd_rotate(end, v), expected)), 0, 5e-6);
        assert_near(nd_length(nd_sub(nd_quat_difference(start, end), rotation)), 0, 5e-6);
    }
}

static void a_bit_set_lists_its_members_in_order(void **state) {
    (void)state;
    nd_bitset set = {0};
    nd_indices members = {0};
    nd_bitset other = {0};
    assert_true(nd_bitset_reserve(&set, 20000) && nd_bitset_reserve(&other, 50000));
    const uint32_t added[] = {19999, 64, 0, 63, 500, 4095, 8192, 8193},
                   expected[] = {0, 63, 64, 4095, 4096, 8193, 19999};
    for (int i = 0; i < 8; i++) {
        nd_bitset_add(&set, added[i]);
    }
    nd_bitset_remove(&set, 500);
    nd_bitset_remove(&set, 8192);
    nd_bitset_add(&other, 4096);
    nd_bitset_add(&other, 49999);
    nd_bitset_add_all(&set, &other);
    assert_true(nd_bitset_list(&set, &members));
    assert_int_equal(members.count, 7);
    assert_int_equal(nd_bitset_size(&set), 7);
    assert_memory_equal(members.items, expected, sizeof expected);
    nd_free(&other);
    nd_free(&set);
    nd_free(&members);
}

// Splits a point into its nearest floats and the remainder. A compiler that wrongly skipped the
// rounding to float would give a remainder of zero.
__attribute__((noinline)) static void split_point(const nd_point *exact, nd_vec3 parts[2]) {
    parts[0] = nd_to_vec3(*exact);
    parts[1] = nd_displacement(nd_offset((nd_point){0, 0, 0}, parts[0]), *exact);
}

// 2^24 + 1 is the first integer that a float cannot hold.
static void the_compiler_keeps_the_rounding_to_a_float(void **state) {
    (void)state;
    volatile double odd = 16777217;
    nd_vec3 parts[2];
    split_point(&(nd_point){odd, odd, odd}, parts);
    assert_true(parts[1].x == 1 && parts[1].y == 1 && parts[1].z == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_compiler_keeps_the_rounding_to_a_float),
        cmocka_unit_test(elementary_functions_match_the_c_library),
        cmocka_unit_test(adding_a_rotation_follows_rodrigues_formula),
        cmocka_unit_test(a_bit_set_lists_its_members_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
