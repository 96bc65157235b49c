// Making a body from a table of fields, and changing it to match a later table.
#ifndef SCRIPT_BODY_DEF_H
#define SCRIPT_BODY_DEF_H

#include "handles.h"

// The fields of nd_body_settings, which are both fields of the table and properties of the body.
typedef enum script_setting {
    SETTING_TYPE,
    SETTING_SHAPE,
    SETTING_MASS,
    SETTING_DENSITY,
    SETTING_FRICTION,
    SETTING_RESTITUTION,
    SETTING_DRAG,
    SETTING_ANGULAR_DRAG,
    SETTING_GRAVITY_SCALE,
    SETTING_LAYER,
    SETTING_COLOR,
    SETTING_FRICTION_COMBINE,
    SETTING_RESTITUTION_COMBINE,
    SETTING_LOCK_POSITION,
    SETTING_LOCK_ROTATION,
    SETTING_SENSOR,
    SETTING_BULLET,
    SETTING_CENTER_OF_MASS,
    SETTING_VISUAL,
    SETTING_VISIBLE,
    SETTING_PLANET,
    SETTING_COUNT,
} script_setting;

void script_read_setting(lua_State *L, int index, const script_world *world, script_setting which,
                         nd_body_settings *settings);
// For all but SETTING_PLANET.
void script_push_setting(lua_State *L, const nd_world *world, script_setting which,
                         nd_body_settings settings);

// The pose that the declaration at `index` gave its body. False if the value is not a declaration.
bool script_get_declaration_pose(lua_State *L, int index, nd_pose *pose);

#endif
