// Maintains the linked lists that connect joints to their bodies.
#include "joint_graph.h"

#include "island.h"
#include "joint_layout.h"

void nd_wake_joint_bodies(nd_scene *scene, uint32_t joint) {
    const uint32_t *ends = scene->joints.items[joint].bodies;
    for (int side = 0; side < 2; side++) {
        if (ends[side] != ND_NONE && nd_is_dynamic(&scene->bodies.items[ends[side]])) {
            nd_wake(scene, ends[side]);
            scene->bodies.items[ends[side]].rest_time = 0;
        }
    }
    for (uint32_t link = scene->bodies.items[ends[1]].first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        if (nd_link_other(scene, link) == ends[0]) {
            scene->pairs.items[link / 2].motion_budget = 0;
        }
    }
}

uint32_t nd_add_joint(nd_scene *scene, const nd_joint_def *def, uint32_t generation) {
    uint32_t index = scene->totals.free_joint;
    if (index == ND_NONE) {
        index = scene->joints.count++;
    } else {
        scene->totals.free_joint = scene->joints.items[index].next[0];
    }
    scene->totals.joints++;
    nd_joint_record *joint = &scene->joints.items[index];
    *joint = (nd_joint_record){generation,
                               {def->a.generation == 0 ? ND_NONE : def->a.index, def->b.index},
                               .frames = {def->frame_a, def->frame_b}};
    nd_store_joint_settings(joint, def->type, &def->settings);
    for (uint32_t side = joint->bodies[0] == ND_NONE; side < 2; side++) {
        nd_rigid_body *body = &scene->bodies.items[joint->bodies[side]];
        joint->next[side] = body->first_joint;
        body->first_joint = 2 * index + side;
    }
    nd_wake_joint_bodies(scene, index);
    return index;
}

void nd_remove_joint(nd_scene *scene, uint32_t joint) {
    nd_wake_joint_bodies(scene, joint);
    nd_joint_record *record = &scene->joints.items[joint];
    for (uint32_t side = record->bodies[0] == ND_NONE; side < 2; side++) {
        uint32_t *end = &scene->bodies.items[record->bodies[side]].first_joint;
        while (*end != 2 * joint + side) {
            end = &scene->joints.items[*end / 2].next[*end % 2];
        }
        *end = record->next[side];
    }
    *record = (nd_joint_record){.next = {scene->totals.free_joint}};
    scene->totals.free_joint = joint;
    scene->totals.joints--;
}
