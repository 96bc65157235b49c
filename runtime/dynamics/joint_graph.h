// Adds and removes joints. The caller has checked the arguments and reserved room.
#ifndef ND_JOINT_GRAPH_H
#define ND_JOINT_GRAPH_H

#include "scene.h"

uint32_t nd_add_joint(nd_scene *scene, const nd_joint_def *def, uint32_t generation);
void nd_remove_joint(nd_scene *scene, uint32_t joint);

// Wakes a joint's bodies, and makes the narrow phase collide them with each other again.
void nd_wake_joint_bodies(nd_scene *scene, uint32_t joint);

// Whether the body at a joint's end is a dynamic character that rides on a heavier body. A
// character cannot be turned by a torque, so the joint does not hold its rotation.
static inline bool nd_is_passenger(const nd_scene *scene, uint32_t end) {
    const nd_rigid_body *bodies = scene->bodies.items,
                        *own = &bodies[scene->joints.items[end / 2].bodies[end % 2]];
    uint32_t other = nd_joint_other(scene, end);
    return own->character != ND_NONE && nd_is_dynamic(own) && other != ND_NONE &&
           bodies[other].mass > own->mass;
}

#endif
