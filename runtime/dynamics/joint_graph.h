// Adding and removing joints. Arguments have been checked, and room reserved.
#ifndef ND_JOINT_GRAPH_H
#define ND_JOINT_GRAPH_H

#include "scene.h"

uint32_t nd_add_joint(nd_scene *scene, const nd_joint_def *def, uint32_t generation);
void nd_remove_joint(nd_scene *scene, uint32_t joint);

// Wakes the joint's bodies, and has them collided with each other afresh.
void nd_wake_joint_bodies(nd_scene *scene, uint32_t joint);

#endif
