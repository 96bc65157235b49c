// Adding, removing and copying thrusters and rigs.
#include "thruster_store.h"

#include "digest.h"

// A default force goes by a weight under no less gravity than this.
#define LEAST_GRAVITY 9.81f

void nd_hangar_free(nd_thruster_store *hangar) {
    nd_free(&hangar->thrusters);
    nd_free(&hangar->rigs);
}

bool nd_hangar_reserve_copy(nd_thruster_store *to, const nd_thruster_store *from) {
    return nd_reserve(&to->thrusters, from->thrusters.count) &&
           nd_reserve(&to->rigs, from->rigs.count);
}

void nd_hangar_copy(nd_thruster_store *to, const nd_thruster_store *from) {
    to->totals = from->totals;
    nd_copy(&to->thrusters, &from->thrusters);
    nd_copy(&to->rigs, &from->rigs);
}

uint32_t nd_add_thruster(nd_thruster_store *hangar, nd_scene *scene, uint32_t body,
                         uint32_t generation) {
    uint32_t index = hangar->totals.free_thruster;
    if (index == ND_NONE) {
        index = hangar->thrusters.count++;
    } else {
        hangar->totals.free_thruster = hangar->thrusters.items[index].next;
    }
    hangar->thrusters.items[index] =
        (nd_thruster_record){generation, body, ND_NONE, .gap = INFINITY, .ground = ND_NONE};
    hangar->totals.thrusters++;
    scene->bodies.items[body].attachments++;
    return index;
}

uint32_t nd_add_rig(nd_thruster_store *hangar, nd_scene *scene, uint32_t body,
                    uint32_t generation) {
    uint32_t index = hangar->totals.free_rig;
    if (index == ND_NONE) {
        index = hangar->rigs.count++;
    } else {
        hangar->totals.free_rig = hangar->rigs.items[index].first;
    }
    nd_rigid_body *record = &scene->bodies.items[body];
    hangar->rigs.items[index] =
        (nd_hover_rig){generation, body, ND_NONE,
                       .state = {nd_handle_of(scene, body), .gap = INFINITY,
                                 .ground_normal = nd_rotate(record->pose.rotation, ND_UP)}};
    hangar->totals.rigs++;
    record->attachments++;
    return index;
}

void nd_remove_thruster(nd_thruster_store *hangar, nd_scene *scene, uint32_t index) {
    nd_thruster_record *thrusters = hangar->thrusters.items, *gone = &thrusters[index];
    if (gone->rig != ND_NONE) {
        nd_hover_rig *rig = &hangar->rigs.items[gone->rig];
        uint32_t *link = &rig->first;
        while (*link != index) {
            link = &thrusters[*link].next;
        }
        *link = gone->next;
        rig->count--;
    }
    scene->bodies.items[gone->body].attachments--;
    *gone = (nd_thruster_record){.next = hangar->totals.free_thruster};
    hangar->totals.free_thruster = index;
    hangar->totals.thrusters--;
}

void nd_remove_rig(nd_thruster_store *hangar, nd_scene *scene, uint32_t index) {
    nd_set_rig_thrusters(hangar, index, NULL, 0);
    scene->bodies.items[hangar->rigs.items[index].body].attachments--;
    hangar->rigs.items[index] = (nd_hover_rig){.first = hangar->totals.free_rig};
    hangar->totals.free_rig = index;
    hangar->totals.rigs--;
}

void nd_remove_mounted(nd_thruster_store *hangar, nd_scene *scene, uint32_t body) {
    const uint32_t *attachments = &scene->bodies.items[body].attachments;
    for (uint32_t i = 0; i<hangar->rigs.count && * attachments> 0; i++) {
        if (hangar->rigs.items[i].generation != 0 && hangar->rigs.items[i].body == body) {
            nd_remove_rig(hangar, scene, i);
        }
    }
    for (uint32_t i = 0; i<hangar->thrusters.count && * attachments> 0; i++) {
        if (hangar->thrusters.items[i].generation != 0 && hangar->thrusters.items[i].body == body) {
            nd_remove_thruster(hangar, scene, i);
        }
    }
}

void nd_set_rig_thrusters(nd_thruster_store *hangar, uint32_t rig, const nd_thruster *thrusters,
                          uint32_t count) {
    nd_hover_rig *record = &hangar->rigs.items[rig];
    nd_thruster_record *all = hangar->thrusters.items;
    for (uint32_t i = record->first; i != ND_NONE; i = all[i].next) {
        all[i].rig = all[i].ground = ND_NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        all[thrusters[i].index].rig = rig;
    }
    for (uint32_t i = record->first; i != ND_NONE; i = all[i].next) {
        if (all[i].rig == ND_NONE) {
            all[i].settings.throttle = 0;
            all[i].gap = INFINITY;
        }
    }
    record->count = count;
    record->first = ND_NONE;
    for (uint32_t i = count; i-- > 0;) {
        all[thrusters[i].index].next = record->first;
        record->first = thrusters[i].index;
    }
}

float nd_max_thrust(const nd_thruster_store *hangar, const nd_scene *scene,
                    const nd_thruster_record *thruster) {
    if (thruster->settings.max_force > 0) {
        return thruster->settings.max_force;
    }
    const nd_rigid_body *body = &scene->bodies.items[thruster->body];
    float weight =
        body->mass *
        nd_max(nd_length(body->gravity) * fabsf(body->settings.gravity_scale), LEAST_GRAVITY);
    if (thruster->rig == ND_NONE) {
        return weight;
    }
    const nd_hover_rig *rig = &hangar->rigs.items[thruster->rig];
    return rig->settings.strength * weight / (float)rig->count;
}

// What a rig sets for itself follows from the rest.
uint64_t nd_digest_hangar(uint64_t digest, const nd_thruster_store *hangar) {
    for (uint32_t i = 0; i < hangar->thrusters.count; i++) {
        const nd_thruster_record *t = &hangar->thrusters.items[i];
        if (t->generation != 0) {
            const double numbers[] = {t->body, t->rig, t->settings.max_force, t->settings.health,
                                      t->rig == ND_NONE ? t->settings.throttle : 0};
            digest = nd_digest_numbers(digest, numbers, sizeof numbers / sizeof *numbers);
            digest =
                nd_digest_vector(nd_digest_vector(digest, t->settings.at), t->settings.direction);
        }
    }
    return digest;
}
