// Reads a joint's present position, speed and load.
#ifndef ND_JOINT_STATE_H
#define ND_JOINT_STATE_H

#include "scene.h"

nd_joint_state nd_measure_joint(const nd_scene *scene, const nd_joint_record *joint);

// Returns how far B's anchor is from the nearest place that the joint's locks and limits allow it.
nd_vec3 nd_joint_gap(const nd_scene *scene, const nd_joint_record *joint);

#endif
