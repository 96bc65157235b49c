// The metrics of a character: each one's default and range.
#include "errors.h"
#include "nadir/character.h"

#include <stddef.h>

#define METRIC(name, initial, min, max)                                                            \
    { #name, offsetof(nd_metrics, name), initial, min, max }

const nd_metric nd_metric_table[ND_METRIC_COUNT] = {
    METRIC(height, 1.8f, 0.04f, 1000),
    METRIC(radius, 0.35f, 0.02f, 100),
    METRIC(crouch_height, 1, 0.04f, 1000),
    METRIC(run_speed, 6, 0, 1000),
    METRIC(sprint_speed, 9, 0, 1000),
    METRIC(crouch_speed, 2.5f, 0, 1000),
    METRIC(fly_speed, 10, 0, 1000),
    METRIC(step_height, 0.35f, 0, 1000),
    METRIC(max_slope_deg, 45, 0, 89),
    METRIC(turn_speed_deg, 720, 0, 1e6f),
    METRIC(align_speed_deg, 360, 0, 1e6f),
    METRIC(jump_height, 1.5f, 0, 1000),
    METRIC(coyote_time, 0.1f, 0, 100),
    METRIC(jump_buffer_time, 0.12f, 0, 100),
    METRIC(knockback_time, 0.5f, 0, 100),
    METRIC(push_acceleration, 50, 0, 1e6f),
    METRIC(accel_time, 0.12f, 0, 1000),
    METRIC(decel_time, 0.08f, 0, 1000),
    METRIC(air_control, 0.5f, 0, 100),
    METRIC(time_to_apex, 0.4f, 0.01f, 100),
    METRIC(fall_gravity_multiplier, 1.6f, 0.01f, 100),
    METRIC(jump_cut_gravity_multiplier, 2.5f, 0.01f, 100),
    METRIC(terminal_fall_speed, 50, 0.01f, ND_MAX_SPEED),
    METRIC(ground_acceleration, 50, 0, 1e6f),
    METRIC(air_acceleration, 25, 0, 1e6f),
    METRIC(extra_gravity, 20, 0, 1e4f),
    METRIC(drag, 0.35f, 0, 100),
    METRIC(jump_cooldown, 0.2f, 0, 100),
    METRIC(swim_speed, 3, 0, 1000),
};

nd_metrics nd_metrics_defaults(void) {
    nd_metrics metrics;
    for (int i = 0; i < ND_METRIC_COUNT; i++) {
        *nd_metric_in(&metrics, i) = nd_metric_table[i].usual;
    }
    return metrics;
}

// Checks that one size is no more than another.
static bool check_order(const char *lesser, float low, const char *greater, float high,
                        nd_error *error) {
    return low <= high || nd_fail(error, ND_ERROR_ARGUMENT, "%s (%g) must be at least %s (%g)",
                                  greater, high, lesser, low);
}

bool nd_metrics_check(const nd_metrics *metrics, nd_error *error) {
    nd_metrics copy = *metrics;
    for (int i = 0; i < ND_METRIC_COUNT; i++) {
        nd_metric metric = nd_metric_table[i];
        if (!nd_check_range(metric.name, *nd_metric_in(&copy, i), metric.least, metric.most,
                            error)) {
            return false;
        }
    }
    return check_order("twice the radius", 2 * copy.radius, "height", copy.height, error) &&
           check_order("twice the radius", 2 * copy.radius, "crouch_height", copy.crouch_height,
                       error) &&
           check_order("crouch_height", copy.crouch_height, "height", copy.height, error) &&
           check_order("step_height", copy.step_height, "height", copy.height, error);
}
