// What of a world a frame shows, as instances of models.
#ifndef ND_STAGING_H
#define ND_STAGING_H

#include "models.h"

#include <cglm/types.h>

// These list and upload, and fail only for lack of memory.

// Leaves out bodies that are not to be drawn, or are neither in the camera's view nor the sun's.
bool nd_stage_bodies(nd_models *models, const nd_frame *frame, mat4 to_clip, mat4 to_sun);
// A flame grows with its thruster's force, and turns from blue to red with damage.
bool nd_stage_flames(nd_models *models, const nd_frame *frame);

#endif
