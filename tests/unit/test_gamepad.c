// Tests that GLFW's gamepad state is translated into named controls.
#include "controls.h"
#include "support.h"

#include <stdio.h>
#include <string.h>

#define LOG_SIZE 256

static const GLFWgamepadstate at_rest = {
    .axes = {[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER] = -1, [GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] = -1}};

// A control handler that appends "name=value " to the string in `context`.
static void append_to_log(void *context, const char *control, float value) {
    char *log = context;
    snprintf(log + strlen(log), LOG_SIZE - strlen(log), "%s=%g ", control, (double)value);
}

static void expect_report(const nd_gamepad *before, const nd_gamepad *now, const char *expected) {
    char log[LOG_SIZE] = "";
    nd_gamepad_report(before, now, append_to_log, log);
    assert_string_equal(log, expected);
}

static void a_gamepad_at_rest_or_without_triggers_reports_nothing(void **state) {
    (void)state;
    nd_gamepad pad = {0};
    nd_gamepad_merge(&pad, &at_rest);
    nd_gamepad_merge(&pad, &(GLFWgamepadstate){0});
    expect_report(&(nd_gamepad){0}, &pad, "");
}

static void up_is_positive_and_unplugging_releases_every_control(void **state) {
    (void)state;
    GLFWgamepadstate held = at_rest;
    held.buttons[GLFW_GAMEPAD_BUTTON_CROSS] = GLFW_PRESS;
    held.axes[GLFW_GAMEPAD_AXIS_LEFT_Y] = -0.5f;
    held.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] = 0.5f;
    nd_gamepad pad = {0};
    nd_gamepad_merge(&pad, &held);
    expect_report(&(nd_gamepad){0}, &pad, "pad_a=1 pad_left_y=0.5 pad_right_trigger=0.75 ");
    expect_report(&pad, &pad, "");
    expect_report(&pad, &(nd_gamepad){0}, "pad_a=0 pad_left_y=0 pad_right_trigger=0 ");
}

static void two_gamepads_merge_by_the_value_furthest_from_rest(void **state) {
    (void)state;
    GLFWgamepadstate first = at_rest, second = at_rest;
    first.axes[GLFW_GAMEPAD_AXIS_RIGHT_X] = -0.75f;
    second.axes[GLFW_GAMEPAD_AXIS_RIGHT_X] = 0.25f;
    second.buttons[GLFW_GAMEPAD_BUTTON_DPAD_LEFT] = GLFW_PRESS;
    nd_gamepad pad = {0};
    nd_gamepad_merge(&pad, &first);
    nd_gamepad_merge(&pad, &second);
    expect_report(&(nd_gamepad){0}, &pad, "pad_left=1 pad_right_x=-0.75 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gamepad_at_rest_or_without_triggers_reports_nothing),
        cmocka_unit_test(up_is_positive_and_unplugging_releases_every_control),
        cmocka_unit_test(two_gamepads_merge_by_the_value_furthest_from_rest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
