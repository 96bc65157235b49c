// Checks what nadir/character.h declared in 0.1.0, itself and through the headers that it included.
#ifndef RELEASED_CHARACTER_H
#define RELEASED_CHARACTER_H

#include "body.h"

VALUE(ND_MAX_WALLS, 4);
AT_LEAST(ND_METRIC_COUNT, 28);

TYPE(enum, nd_character_model);
VALUE(ND_CHARACTER_DYNAMIC, 0);
VALUE(ND_CHARACTER_FORCE, 1);
VALUE(ND_CHARACTER_KINEMATIC, 2);

FIRST_FIELD(nd_metrics, height, float);
NEXT_FIELD(nd_metrics, height, radius, float);
NEXT_FIELD(nd_metrics, radius, crouch_height, float);
NEXT_FIELD(nd_metrics, crouch_height, run_speed, float);
NEXT_FIELD(nd_metrics, run_speed, sprint_speed, float);
NEXT_FIELD(nd_metrics, sprint_speed, crouch_speed, float);
NEXT_FIELD(nd_metrics, crouch_speed, fly_speed, float);
NEXT_FIELD(nd_metrics, fly_speed, step_height, float);
NEXT_FIELD(nd_metrics, step_height, max_slope_deg, float);
NEXT_FIELD(nd_metrics, max_slope_deg, turn_speed_deg, float);
NEXT_FIELD(nd_metrics, turn_speed_deg, align_speed_deg, float);
NEXT_FIELD(nd_metrics, align_speed_deg, jump_height, float);
NEXT_FIELD(nd_metrics, jump_height, coyote_time, float);
NEXT_FIELD(nd_metrics, coyote_time, jump_buffer_time, float);
NEXT_FIELD(nd_metrics, jump_buffer_time, knockback_time, float);
NEXT_FIELD(nd_metrics, knockback_time, push_acceleration, float);
NEXT_FIELD(nd_metrics, push_acceleration, accel_time, float);
NEXT_FIELD(nd_metrics, accel_time, decel_time, float);
NEXT_FIELD(nd_metrics, decel_time, air_control, float);
NEXT_FIELD(nd_metrics, air_control, time_to_apex, float);
NEXT_FIELD(nd_metrics, time_to_apex, fall_gravity_multiplier, float);
NEXT_FIELD(nd_metrics, fall_gravity_multiplier, jump_cut_gravity_multiplier, float);
NEXT_FIELD(nd_metrics, jump_cut_gravity_multiplier, terminal_fall_speed, float);
NEXT_FIELD(nd_metrics, terminal_fall_speed, ground_acceleration, float);
NEXT_FIELD(nd_metrics, ground_acceleration, air_acceleration, float);
NEXT_FIELD(nd_metrics, air_acceleration, extra_gravity, float);
NEXT_FIELD(nd_metrics, extra_gravity, drag, float);
NEXT_FIELD(nd_metrics, drag, jump_cooldown, float);

FIRST_FIELD(nd_metric, name, const char *);
NEXT_FIELD(nd_metric, name, offset, uint32_t);
NEXT_FIELD(nd_metric, offset, usual, float);
NEXT_FIELD(nd_metric, usual, least, float);
NEXT_FIELD(nd_metric, least, most, float);

HAS_TYPE(nd_metric_table[0], const nd_metric);

FUNCTION(float *, nd_metric_in, (nd_metrics *, int));
FUNCTION(nd_metrics, nd_metrics_defaults, (void));
FUNCTION(bool, nd_metrics_check, (const nd_metrics *, nd_error *));

FIRST_FIELD(nd_character_settings, model, nd_character_model);
NEXT_FIELD(nd_character_settings, model, metrics, nd_metrics);
NEXT_FIELD(nd_character_settings, metrics, mass, float);
NEXT_FIELD(nd_character_settings, mass, speed_multiplier, float);
NEXT_FIELD(nd_character_settings, speed_multiplier, ground_layers, uint32_t);
NEXT_FIELD(nd_character_settings, ground_layers, stick_to_surface, bool);

FIRST_FIELD(nd_character_def, settings, nd_character_settings);
NEXT_FIELD(nd_character_def, settings, pose, nd_pose);
NEXT_FIELD(nd_character_def, pose, velocity, nd_vec3);
NEXT_FIELD(nd_character_def, velocity, layer, int);
NEXT_FIELD(nd_character_def, layer, color, nd_color);

FIRST_FIELD(nd_character_controls, move, nd_vec3);
NEXT_FIELD(nd_character_controls, move, face, nd_vec3);
NEXT_FIELD(nd_character_controls, face, jump, bool);
NEXT_FIELD(nd_character_controls, jump, sprint, bool);
NEXT_FIELD(nd_character_controls, sprint, crouch, bool);
NEXT_FIELD(nd_character_controls, crouch, fly, bool);

FIRST_FIELD(nd_surface_touch, body, nd_body);
NEXT_FIELD(nd_surface_touch, body, point, nd_point);
NEXT_FIELD(nd_surface_touch, point, normal, nd_vec3);

FIRST_FIELD(nd_character_state, pose, nd_pose);
NEXT_FIELD(nd_character_state, pose, velocity, nd_vec3);
NEXT_FIELD(nd_character_state, velocity, ground_velocity, nd_vec3);
NEXT_FIELD(nd_character_state, ground_velocity, ground, nd_surface_touch);
NEXT_FIELD(nd_character_state, ground, walls, nd_surface_touch[ND_MAX_WALLS]);
NEXT_FIELD(nd_character_state, walls, wall_count, int);
NEXT_FIELD(nd_character_state, wall_count, height, float);
NEXT_FIELD(nd_character_state, height, step_offset, float);
NEXT_FIELD(nd_character_state, step_offset, jump_speed, float);
NEXT_FIELD(nd_character_state, jump_speed, crouching, bool);
NEXT_FIELD(nd_character_state, crouching, can_jump, bool);
NEXT_FIELD(nd_character_state, can_jump, controls, nd_character_controls);

FUNCTION(nd_character_def, nd_character_defaults, (void));
FUNCTION(bool, nd_character_create, (nd_world *, const nd_character_def *, nd_body *, nd_error *));
FUNCTION(bool, nd_character_get_settings,
         (const nd_world *, nd_body, nd_character_settings *, nd_error *));
FUNCTION(bool, nd_character_set_settings,
         (nd_world *, nd_body, const nd_character_settings *, nd_error *));
FUNCTION(bool, nd_character_get_state,
         (const nd_world *, nd_body, float, nd_character_state *, nd_error *));
FUNCTION(bool, nd_character_set_pose, (nd_world *, nd_body, nd_pose, nd_error *));
FUNCTION(bool, nd_character_drive, (nd_world *, nd_body, nd_character_controls, nd_error *));
FUNCTION(bool, nd_character_knockback, (nd_world *, nd_body, nd_vec3, nd_error *));

#endif
