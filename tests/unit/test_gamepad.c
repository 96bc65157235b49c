// A gamepad's state, as GLFW gives it, becomes named controls.
#include "controls.h"
#include "support.h"

#include <stdio.h>
#include <string.h>

#define LOG_SIZE 256

static const GLFWgamepadstate at_rest = {
    .axes = {[GLFW_GAMEPAD_AXIS_LEFT_TRIGGER] = -1, [GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] = -1}};

static void note(void *context, const char *control, float value) {
    char *log = context;
    snprintf(log + strlen(log), LOG_SIZE - strlen(log), "%s=%g ", control, (double)value);
}

static void expect_report(const nd_pad *before, const nd_pad *now, const char *expected) {
    char log[LOG_SIZE] = "";
    nd_pad_report(before, now, note, log);
    assert_string_equal(log, expected);
}

static void a_pad_at_rest_or_without_triggers_reports_nothing(void **state) {
    (void)state;
    nd_pad pad = {0};
    nd_pad_merge(&pad, &at_rest);
    nd_pad_merge(&pad, &(GLFWgamepadstate){0});
    expect_report(&(nd_pad){0}, &pad, "");
}

static void up_is_positive_and_unplugging_lets_go(void **state) {
    (void)state;
    GLFWgamepadstate held = at_rest;
    held.buttons[GLFW_GAMEPAD_BUTTON_CROSS] = GLFW_PRESS;
    held.axes[GLFW_GAMEPAD_AXIS_LEFT_Y] = -0.5f;
    held.axes[GLFW_GAMEPAD_AXIS_RIGHT_TRIGGER] = 0.5f;
    nd_pad pad = {0};
    nd_pad_merge(&pad, &held);
    expect_report(&(nd_pad){0}, &pad, "pad_a=1 pad_left_y=0.5 pad_right_trigger=0.75 ");
    expect_report(&pad, &pad, "");
    expect_report(&pad, &(nd_pad){0}, "pad_a=0 pad_left_y=0 pad_right_trigger=0 ");
}

static void of_two_pads_the_one_pushed_further_counts(void **state) {
    (void)state;
    GLFWgamepadstate first = at_rest, second = at_rest;
    first.axes[GLFW_GAMEPAD_AXIS_RIGHT_X] = -0.75f;
    second.axes[GLFW_GAMEPAD_AXIS_RIGHT_X] = 0.25f;
    second.buttons[GLFW_GAMEPAD_BUTTON_DPAD_LEFT] = GLFW_PRESS;
    nd_pad pad = {0};
    nd_pad_merge(&pad, &first);
    nd_pad_merge(&pad, &second);
    expect_report(&(nd_pad){0}, &pad, "pad_left=1 pad_right_x=-0.75 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pad_at_rest_or_without_triggers_reports_nothing),
        cmocka_unit_test(up_is_positive_and_unplugging_lets_go),
        cmocka_unit_test(of_two_pads_the_one_pushed_further_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
