// Turns a joint's settings into rows: which rows it has, and the numbers that each row needs.
#ifndef ND_JOINT_LAYOUT_H
#define ND_JOINT_LAYOUT_H

#include "scene.h"

// One row of a joint.
typedef struct nd_joint_row {
    uint8_t coordinate;
    uint8_t law;  // An nd_row_law.
    uint8_t part; // Which of the three rows of ND_BALL_DRIVE this is. Otherwise 0.
} nd_joint_row;

// The numbers for a row. Which they are depends on its law.
#define ND_ROW_TERMS 4
typedef struct nd_row_terms {
    float values[ND_ROW_TERMS];
} nd_row_terms;
enum {
    // A lock or a limit: its bounds at the end of the tick, and how fast they are moving.
    ND_TERM_LOW = 0,
    ND_TERM_HIGH,
    ND_TERM_LOW_SPEED,
    ND_TERM_HIGH_SPEED,
    // A spring. If ND_TERM_PER_MASS is 1, the stiffness and the damper are for each kg that the
    // row moves.
    ND_TERM_TARGET = 0,
    ND_TERM_STIFFNESS,
    ND_TERM_DAMPER,
    ND_TERM_PER_MASS,
    // A motor, a servo or friction. A servo also has ND_TERM_TARGET, and its speed is a limit.
    ND_TERM_SPEED = 1,
    ND_TERM_FORCE,
};

static inline bool nd_has_law(nd_joint_layout layout, int coordinate, nd_row_law law) {
    return layout.laws[coordinate] >> law & 1;
}

// Returns the shortest rotation from X to a unit vector. To -X there is no single shortest one, so
// a half turn about Y is used.
static inline nd_quat nd_rotation_from_x(nd_vec3 to) {
    return to.x > -0.999999f ? nd_quat_normalize((nd_quat){0, -to.z, to.y, 1 + to.x})
                             : (nd_quat){0, 1, 0, 0};
}

// Returns the settings that most types apply to their position, as those of one axis.
nd_joint_axis nd_main_axis(const nd_joint_settings *settings);

// Returns what a joint's settings ask of one coordinate.
nd_joint_axis nd_axis_of(nd_joint_type type, const nd_joint_settings *settings, int coordinate);

// Stores a joint's settings, and all that is derived from them.
void nd_store_joint_settings(nd_joint_record *joint, nd_joint_type type,
                             const nd_joint_settings *settings);

// Lists the rows of a layout, locks first, and returns how many there are.
int nd_list_rows(nd_joint_layout layout, nd_joint_row rows[ND_MAX_JOINT_ROWS]);

// Returns a row's terms for the coming tick. Call it once in the tick, because it also notes how
// far the row's bounds have moved.
nd_row_terms nd_take_row_terms(const nd_scene *scene, nd_joint_record *joint, nd_joint_row row);

// Whether a joint's limits are so wide that whole turns must be counted to know where it is in
// them. An angle with narrower limits wraps round opposite their middle.
#define ND_WIDE_LIMITS 6.0f

#endif
