// The settings of wheels and drivetrains: their defaults, and the tables of their ranges.
#include "nadir/drivetrain.h"

#include "maths.h"
#include "nadir/value_table.h"

// A wheel's width, as a multiple of its radius, unless it is given one.
#define DEFAULT_WIDTH 0.7f
// The largest radius, width or travel, in metres.
#define MAX_WHEEL_SIZE 1000
#define MAX_RATIO 1000
#define MAX_RPM 1e6

#define WHEEL(field) ND_VALUE(nd_wheel_settings, field)

const nd_value_row nd_wheel_setting_rows[] = {
    {WHEEL(at), ND_VALUE_VECTOR, .max = ND_MAX_SIZE, .required = "{ -0.8, -0.4, -1.3 }"},
    {WHEEL(mount_rotation), .kind = ND_VALUE_ROTATION},
    {WHEEL(radius), ND_VALUE_NUMBER, .min = ND_MIN_SIZE, .max = MAX_WHEEL_SIZE},
    {WHEEL(width), ND_VALUE_NUMBER, .min = ND_MIN_SIZE, .max = MAX_WHEEL_SIZE, .optional = true},
    {WHEEL(travel), ND_VALUE_NUMBER, .max = MAX_WHEEL_SIZE},
    {WHEEL(frequency), ND_VALUE_NUMBER, .min = 0.01, .max = 30},
    {WHEEL(damping), ND_VALUE_NUMBER, .max = 10},
    {WHEEL(anti_roll), ND_VALUE_NUMBER, .max = 10},
    {WHEEL(grip), ND_VALUE_NUMBER, .max = 100},
    {WHEEL(sliding_grip), ND_VALUE_NUMBER, .max = 1},
    {WHEEL(peak_slip_ratio), ND_VALUE_NUMBER, .min = 0.01, .max = 1},
    {WHEEL(peak_slip_angle), ND_VALUE_NUMBER, .min = 0.01, .max = 1},
    {WHEEL(rolling_resistance), ND_VALUE_NUMBER, .max = 1},
    {WHEEL(inertia), ND_VALUE_NUMBER, .min = 1e-15, .max = 1e20, .optional = true},
    {WHEEL(steer), ND_VALUE_NUMBER, .min = -2 * ND_PI, .max = 2 * ND_PI},
    {WHEEL(torque), ND_VALUE_NUMBER, .min = -ND_MAX_FORCE, .max = ND_MAX_FORCE},
    {WHEEL(brake), ND_VALUE_NUMBER, .max = ND_MAX_FORCE},
    {WHEEL(abs), .kind = ND_VALUE_FLAG},
    {WHEEL(traction_control), .kind = ND_VALUE_FLAG},
    {WHEEL(ground_layers), .kind = ND_VALUE_LAYERS},
    {WHEEL(visible), .kind = ND_VALUE_FLAG},
    {0},
};

nd_wheel_settings nd_wheel_defaults(void) {
    return (nd_wheel_settings){.mount_rotation = ND_IDENTITY,
                               .radius = 0.35f,
                               .travel = 0.3f,
                               .frequency = 1.5f,
                               .damping = 0.7f,
                               .grip = 1,
                               .sliding_grip = 0.8f,
                               .peak_slip_ratio = 0.12f,
                               .peak_slip_angle = 0.12f,
                               .ground_layers = UINT32_MAX,
                               .visible = true};
}

float nd_wheel_width(const nd_wheel_settings *settings) {
    return settings->width > 0 ? settings->width : DEFAULT_WIDTH * settings->radius;
}

#define DRIVETRAIN(field) ND_VALUE(nd_drivetrain_settings, field)

static const char *const differentials[] = {"open", "limited", "locked", NULL};

// A custom row is an nd_drivetrain_list, and its range is that of each value.
const nd_value_row nd_drivetrain_setting_rows[] = {
    {DRIVETRAIN(max_torque), ND_VALUE_NUMBER, .min = 1e-15, .max = ND_MAX_FORCE, .optional = true},
    {DRIVETRAIN(curve), ND_VALUE_CUSTOM, .max = 1},
    {DRIVETRAIN(idle_rpm), ND_VALUE_NUMBER, .max = MAX_RPM},
    {DRIVETRAIN(max_rpm), ND_VALUE_NUMBER, .min = 1, .max = MAX_RPM},
    {DRIVETRAIN(engine_braking), ND_VALUE_NUMBER, .max = 1},
    {DRIVETRAIN(gears), ND_VALUE_CUSTOM, .min = 1.0 / MAX_RATIO, .max = MAX_RATIO},
    {DRIVETRAIN(reverse_gear), ND_VALUE_NUMBER, .min = 1.0 / MAX_RATIO, .max = MAX_RATIO},
    {DRIVETRAIN(final_drive), ND_VALUE_NUMBER, .min = 1.0 / MAX_RATIO, .max = MAX_RATIO},
    {DRIVETRAIN(automatic), .kind = ND_VALUE_FLAG},
    {DRIVETRAIN(shift_time), ND_VALUE_NUMBER, .max = 10},
    {DRIVETRAIN(differential), ND_VALUE_OPTION, .options = differentials},
    {DRIVETRAIN(locking), ND_VALUE_NUMBER, .max = 1},
    {DRIVETRAIN(throttle), ND_VALUE_NUMBER, .min = -1, .max = 1},
    {DRIVETRAIN(gear), ND_VALUE_INTEGER, .min = -1, .max = ND_MAX_DRIVETRAIN_VALUES},
    {0},
};

nd_drivetrain_settings nd_drivetrain_defaults(void) {
    return (nd_drivetrain_settings){.curve = {6, {0.6f, 0.8f, 0.95f, 1, 0.95f, 0.8f}},
                                    .idle_rpm = 900,
                                    .max_rpm = 6500,
                                    .engine_braking = 0.15f,
                                    .gears = {5, {3.5f, 2.2f, 1.5f, 1.1f, 0.85f}},
                                    .reverse_gear = 3.5f,
                                    .final_drive = 3.7f,
                                    .automatic = true,
                                    .shift_time = 0.15f,
                                    .locking = 0.5f,
                                    .gear = 1};
}
