// The public calls for thrusters and hover rigs: they check their arguments and pass them on.
#include "rigid_body.h"
#include "world_data.h"

#define MIN_FREQUENCY 0.01
#define MAX_FREQUENCY 1e3
#define MAX_DAMPING 1e2
#define MAX_STRENGTH 1e4
#define MAX_TILT 1.0 // Radians. Much beyond this, its rays would take the ground for a wall.

static nd_thruster_record *find_thruster(const nd_world *world, nd_thruster thruster,
                                         nd_error *error) {
    const nd_thruster_store *hangar = &world->hangar;
    if (thruster.generation != 0 && thruster.index < hangar->thrusters.count &&
        hangar->thrusters.items[thruster.index].generation == thruster.generation) {
        return &hangar->thrusters.items[thruster.index];
    }
    nd_set_error(error, ND_ERROR_STALE_HANDLE, "the thruster has been destroyed");
    return NULL;
}

static nd_hover_rig *find_rig(const nd_world *world, nd_hover hover, nd_error *error) {
    const nd_thruster_store *hangar = &world->hangar;
    if (hover.generation != 0 && hover.index < hangar->rigs.count &&
        hangar->rigs.items[hover.index].generation == hover.generation) {
        return &hangar->rigs.items[hover.index];
    }
    nd_set_error(error, ND_ERROR_STALE_HANDLE, "the hover rig has been destroyed");
    return NULL;
}

// A generation for something new on a body, or 0.
static uint32_t mount_on(nd_world *world, nd_body body, nd_error *error) {
    const nd_rigid_body *record = nd_find_body(world, body, error);
    if (record && !nd_is_dynamic(record)) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "only a dynamic body can be pushed by thrusters");
    }
    bool room = record && ((nd_reserve_more(&world->hangar.thrusters, 1) &&
                            nd_reserve_more(&world->hangar.rigs, 1)) ||
                           nd_out_of_memory(error));
    return room ? nd_take_generation(world, error) : 0;
}

nd_thruster_settings nd_thruster_defaults(void) {
    return (nd_thruster_settings){.direction = ND_UP, .health = 1};
}

static bool check_thruster(const nd_thruster_settings *s, nd_error *error) {
    return nd_check_vector("at", s->at, ND_MAX_SIZE, error) &&
           nd_check_vector("direction", s->direction, ND_MAX_SIZE, error) &&
           (!nd_is_zero(nd_normalize_or(s->direction, ND_ZERO)) ||
            nd_fail(error, ND_ERROR_ARGUMENT, "direction must not be zero")) &&
           nd_check_range("max_force", s->max_force, 0, ND_MAX_FORCE, error) &&
           nd_check_range("throttle", s->throttle, 0, 1, error) &&
           nd_check_range("health", s->health, 0, 1, error);
}

// A direction that has length 1 already is left to the bit, so that setting it back changes
// nothing.
static void adopt_thruster(nd_thruster_record *record, const nd_thruster_settings *settings) {
    record->settings = *settings;
    if (fabsf(nd_length_squared(settings->direction) - 1) > 4 * FLT_EPSILON) {
        record->settings.direction = nd_normalize_or(settings->direction, ND_UP);
    }
}

bool nd_thruster_create(nd_world *world, nd_body body, const nd_thruster_settings *settings,
                        nd_thruster *thruster, nd_error *error) {
    bool allowed =
        check_thruster(settings, error) &&
        nd_check_limit("thrusters", world->hangar.totals.thrusters, ND_MAX_THRUSTERS, error);
    uint32_t generation = allowed ? mount_on(world, body, error) : 0;
    if (generation != 0) {
        *thruster = (nd_thruster){
            nd_add_thruster(&world->hangar, &world->scene, body.index, generation), generation};
        adopt_thruster(&world->hangar.thrusters.items[thruster->index], settings);
    }
    return generation != 0;
}

bool nd_thruster_destroy(nd_world *world, nd_thruster thruster, nd_error *error) {
    if (!find_thruster(world, thruster, error)) {
        return false;
    }
    nd_remove_thruster(&world->hangar, &world->scene, thruster.index);
    return true;
}

bool nd_thruster_next(const nd_world *world, nd_thruster *thruster) {
    const nd_thruster_record *records = world->hangar.thrusters.items;
    uint32_t i = thruster->generation == 0 ? 0 : thruster->index + 1;
    while (i < world->hangar.thrusters.count && records[i].generation == 0) {
        i++;
    }
    if (i >= world->hangar.thrusters.count) {
        return false;
    }
    *thruster = (nd_thruster){i, records[i].generation};
    return true;
}

bool nd_thruster_get(const nd_world *world, nd_thruster thruster, nd_thruster_settings *settings,
                     nd_thruster_state *state, nd_error *error) {
    const nd_thruster_record *t = find_thruster(world, thruster, error);
    if (t && settings) {
        *settings = t->settings;
    }
    if (t && state) {
        nd_hover hover = t->rig == ND_NONE
                             ? (nd_hover){0}
                             : (nd_hover){t->rig, world->hangar.rigs.items[t->rig].generation};
        *state =
            (nd_thruster_state){nd_handle_of(&world->scene, t->body), hover,
                                nd_max_thrust(&world->hangar, &world->scene, t), t->force, t->gap};
    }
    return t != NULL;
}

bool nd_thruster_set(nd_world *world, nd_thruster thruster, const nd_thruster_settings *settings,
                     nd_error *error) {
    nd_thruster_record *record = find_thruster(world, thruster, error);
    if (!record || !check_thruster(settings, error)) {
        return false;
    }
    adopt_thruster(record, settings);
    return true;
}

nd_hover_settings nd_hover_defaults(void) {
    return (nd_hover_settings){.height = 1,
                               .range = 3,
                               .frequency = 2,
                               .damping = 1,
                               .stabiliser = 20,
                               .strength = 6,
                               .ground_layers = 1u << ND_LAYER_GROUND,
                               .enabled = true,
                               .push_ground = true};
}

static bool check_hover(const nd_hover_settings *s, nd_error *error) {
    return nd_check_range("mode", s->mode, ND_HOVER_COORDINATED, ND_HOVER_INDEPENDENT, error) &&
           nd_check_range("height", s->height, ND_MIN_SIZE, ND_MAX_SIZE, error) &&
           nd_check_range("range", s->range, ND_MIN_SIZE, ND_MAX_SIZE, error) &&
           (s->range > s->height ||
            nd_fail(error, ND_ERROR_ARGUMENT,
                    "range (%g) must be more than height (%g), or it would never see the ground",
                    s->range, s->height)) &&
           nd_check_range("frequency", s->frequency, MIN_FREQUENCY, MAX_FREQUENCY, error) &&
           nd_check_range("damping", s->damping, 0, MAX_DAMPING, error) &&
           nd_check_range("stabiliser", s->stabiliser, 0, ND_MAX_GRAVITY, error) &&
           nd_check_range("magnetic", s->magnet, 0, ND_MAX_GRAVITY, error) &&
           nd_check_range("downforce", s->downforce, 0, ND_MAX_GRAVITY, error) &&
           nd_check_range("strength", s->strength, 0, MAX_STRENGTH, error) &&
           nd_check_range("bank", s->bank, -MAX_TILT, MAX_TILT, error) &&
           nd_check_range("pitch", s->pitch, -MAX_TILT, MAX_TILT, error);
}

bool nd_hover_create(nd_world *world, nd_body body, const nd_hover_settings *settings,
                     nd_hover *hover, nd_error *error) {
    bool allowed = check_hover(settings, error) &&
                   nd_check_limit("hover rigs", world->hangar.totals.rigs, ND_MAX_HOVERS, error);
    uint32_t generation = allowed ? mount_on(world, body, error) : 0;
    if (generation != 0) {
        *hover = (nd_hover){nd_add_rig(&world->hangar, &world->scene, body.index, generation),
                            generation};
    }
    return generation != 0 && nd_hover_set(world, *hover, settings, error);
}

bool nd_hover_destroy(nd_world *world, nd_hover hover, nd_error *error) {
    if (!find_rig(world, hover, error)) {
        return false;
    }
    nd_remove_rig(&world->hangar, &world->scene, hover.index);
    return true;
}

bool nd_hover_get(const nd_world *world, nd_hover hover, nd_hover_settings *settings,
                  nd_hover_state *state, nd_error *error) {
    const nd_hover_rig *rig = find_rig(world, hover, error);
    if (rig && settings) {
        *settings = rig->settings;
    }
    if (rig && state) {
        *state = rig->state;
        state->ground = nd_body_is_valid(world, state->ground) ? state->ground : (nd_body){0};
    }
    return rig != NULL;
}

bool nd_hover_set(nd_world *world, nd_hover hover, const nd_hover_settings *settings,
                  nd_error *error) {
    nd_hover_rig *rig = find_rig(world, hover, error);
    if (!rig || !check_hover(settings, error)) {
        return false;
    }
    if (settings->frequency != rig->settings.frequency ||
        settings->damping != rig->settings.damping) {
        rig->gains = nd_hover_gains(&world->scene, settings);
    }
    rig->settings = *settings;
    return true;
}

bool nd_hover_set_thrusters(nd_world *world, nd_hover hover, const nd_thruster *thrusters,
                            uint32_t count, nd_error *error) {
    if (count > ND_MAX_HOVER_THRUSTERS) {
        return nd_fail(error, ND_ERROR_ARGUMENT,
                       "a hover rig can drive at most %d thrusters, got %u", ND_MAX_HOVER_THRUSTERS,
                       count);
    }
    const nd_hover_rig *rig = find_rig(world, hover, error);
    for (uint32_t i = 0; rig && i < count; i++) {
        const nd_thruster_record *t = find_thruster(world, thrusters[i], error);
        if (!t) {
            return false;
        }
        const char *fault = t->body != rig->body ? "is on another body"
                            : t->rig != ND_NONE && t->rig != hover.index
                                ? "is driven by another rig"
                                : NULL;
        for (uint32_t k = 0; k < i; k++) {
            fault = thrusters[k].index == thrusters[i].index ? "is listed twice" : fault;
        }
        if (fault) {
            return nd_fail(error, ND_ERROR_ARGUMENT, "thruster %u %s", i + 1, fault);
        }
    }
    if (rig) {
        nd_set_rig_thrusters(&world->hangar, hover.index, thrusters, count);
    }
    return rig != NULL;
}

bool nd_hover_next_thruster(const nd_world *world, nd_hover hover, nd_thruster *thruster) {
    const nd_hover_rig *rig = find_rig(world, hover, NULL);
    const nd_thruster_record *last = find_thruster(world, *thruster, NULL);
    uint32_t next = !rig                               ? ND_NONE
                    : thruster->generation == 0        ? rig->first
                    : last && last->rig == hover.index ? last->next
                                                       : ND_NONE;
    if (next != ND_NONE) {
        *thruster = (nd_thruster){next, world->hangar.thrusters.items[next].generation};
    }
    return next != ND_NONE;
}
