// Adds and removes joints. The caller has checked the arguments and reserved room.
#ifndef ND_JOINT_GRAPH_H
#define ND_JOINT_GRAPH_H

#include "scene.h"

uint32_t nd_add_joint(nd_scene *scene, const nd_joint_def *def, uint32_t generation);
void nd_remove_joint(nd_scene *scene, uint32_t joint);

// Wakes a joint's bodies, and makes the narrow phase collide them with each other again.
void nd_wake_joint_bodies(nd_scene *scene, uint32_t joint);

#endif
