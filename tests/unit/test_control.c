// Tests the small solvers that characters and hover rigs use, against slow and simple references.
#include "control_allocation.h"
#include "half_space.h"
#include "support.h"

// The reference is Hildreth's method, which projects onto each half-space in turn, many times over.
static void the_shortest_vector_within_half_spaces_is_found_or_shown_not_to_exist(void **state) {
    (void)state;
    int feasible_count = 0;
    for (int trial = 0; trial < 300; trial++) {
        nd_half_space spaces[6];
        float weights[6] = {0};
        int count = 2 + trial % 5;
        for (int i = 0; i < count; i++) {
            spaces[i] =
                (nd_half_space){nd_rotate(random_rotation(), ND_UP), random_between(-0.5f, 0.5f)};
        }
        nd_vec3 expected = ND_ZERO, found;
        for (int iteration = 0; iteration < 20000 * count; iteration++) {
            nd_half_space space = spaces[iteration % count];
            float change =
                nd_max(space.offset - nd_dot(space.normal, expected), -weights[iteration % count]);
            weights[iteration % count] += change;
            expected = nd_add_scaled(expected, space.normal, change);
        }
        float violation = 0;
        for (int i = 0; i < count; i++) {
            violation = nd_max(violation, spaces[i].offset - nd_dot(spaces[i].normal, expected));
        }
        bool exists = violation < 1e-4f && nd_length(expected) < 3;
        assert_int_equal(nd_solve_half_spaces(spaces, count, 3, &found) == 0, exists);
        assert_true(!exists || nd_length(nd_sub(found, expected)) < 2e-3f);
        feasible_count += exists;
    }
    assert_in_range(feasible_count, 100, 280);
}

static float error_of(const nd_actuator *actuators, int count, nd_vec3 demand) {
    for (int i = 0; i < count; i++) {
        demand = nd_add_scaled(demand, actuators[i].effect, -actuators[i].output);
    }
    return nd_length(demand);
}

// The reference is coordinate descent, in which each actuator in turn takes its best output.
static void a_demand_is_met_as_nearly_as_the_limits_allow(void **state) {
    (void)state;
    int met_count = 0;
    for (int trial = 0; trial < 400; trial++) {
        nd_actuator found[9], expected[9];
        int count = 1 + trial % 9;
        for (int i = 0; i < count; i++) {
            found[i] = expected[i] = (nd_actuator){random_vector(2), i % 4 == 3 ? -5 : 0,
                                                   i % 7 == 5 ? 0 : random_between(1, 20),
                                                   .preference = i % 4 == 3 ? 1e-3f : 1};
        }
        nd_vec3 demand = random_vector(trial % 2 ? 3 : 40), residual = demand;
        for (int iteration = 0; iteration < 5000 * count; iteration++) {
            nd_actuator *a = &expected[iteration % count];
            float best =
                nd_clamp(a->output + nd_dot(residual, a->effect) / nd_length_squared(a->effect),
                         a->low, a->high);
            residual = nd_add_scaled(residual, a->effect, a->output - best);
            a->output = best;
        }
        nd_allocate_demand(found, (uint32_t)count, demand);
        for (int i = 0; i < count; i++) {
            assert_true(found[i].output >= found[i].low && found[i].output <= found[i].high);
        }
        assert_true(error_of(found, count, demand) < error_of(expected, count, demand) + 0.01f);
        met_count += error_of(found, count, demand) < 0.01f;
    }
    assert_in_range(met_count, 40, 360);
}

static void equal_actuators_share_alike_and_a_last_resort_waits(void **state) {
    (void)state;
    nd_actuator a[3] = {{{1, 0, 0}, 0, 4, .preference = 1},
                        {{1, 0, 0}, 0, 4, .preference = 1},
                        {{1, 0, 0}, 0, 4, .preference = 1e-3f}};
    nd_allocate_demand(a, 3, (nd_vec3){6, 0, 0});
    assert_true(fabsf(a[0].output - 3) < 0.01f && a[1].output == a[0].output &&
                a[2].output < 0.01f);
    nd_allocate_demand(a, 3, (nd_vec3){10, 0, 0});
    assert_true(a[0].output == 4 && a[1].output == 4 && fabsf(a[2].output - 2) < 0.01f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shortest_vector_within_half_spaces_is_found_or_shown_not_to_exist),
        cmocka_unit_test(a_demand_is_met_as_nearly_as_the_limits_allow),
        cmocka_unit_test(equal_actuators_share_alike_and_a_last_resort_waits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
