// The public API for hover rigs.
#include "checks.h"
#include "hover_controller.h"
#include "thruster_checks.h"

// Limits of the settings. Frequencies are in Hz, and the strength is in multiples of the body's
// weight.
#define MIN_FREQUENCY 0.01
#define MAX_FREQUENCY 1e3
#define MAX_DAMPING 1e2
#define MAX_STRENGTH 1e4
// Radians. Much beyond this tilt, the rig's rays would take the ground for a wall.
#define MAX_TILT 1.0

static nd_hover_rig *find_rig(const nd_world *world, nd_hover hover, nd_error *error) {
    const nd_thruster_store *store = &world->state.thruster_store;
    if (hover.generation != 0 && hover.index < store->rigs.count &&
        store->rigs.items[hover.index].generation == hover.generation) {
        return &store->rigs.items[hover.index];
    }
    nd_set_error(error, ND_ERROR_STALE_HANDLE, "the hover rig has been destroyed");
    return NULL;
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

static bool check_hover(const nd_hover_settings *settings, nd_error *error) {
    return nd_check_range("mode", settings->mode, ND_HOVER_COORDINATED, ND_HOVER_INDEPENDENT,
                          error) &&
           nd_check_range("height", settings->height, ND_MIN_SIZE, ND_MAX_SIZE, error) &&
           nd_check_range("range", settings->range, ND_MIN_SIZE, ND_MAX_SIZE, error) &&
           (settings->range > settings->height ||
            nd_fail(error, ND_ERROR_ARGUMENT,
                    "range (%g) must be more than height (%g), or it would never see the ground",
                    settings->range, settings->height)) &&
           nd_check_range("frequency", settings->frequency, MIN_FREQUENCY, MAX_FREQUENCY, error) &&
           nd_check_range("damping", settings->damping, 0, MAX_DAMPING, error) &&
           nd_check_range("stabiliser", settings->stabiliser, 0, ND_MAX_GRAVITY, error) &&
           nd_check_range("magnetic", settings->magnet, 0, ND_MAX_GRAVITY, error) &&
           nd_check_range("downforce", settings->downforce, 0, ND_MAX_GRAVITY, error) &&
           nd_check_range("strength", settings->strength, 0, MAX_STRENGTH, error) &&
           nd_check_range("bank", settings->bank, -MAX_TILT, MAX_TILT, error) &&
           nd_check_range("pitch", settings->pitch, -MAX_TILT, MAX_TILT, error);
}

bool nd_hover_create(nd_world *world, nd_body body, const nd_hover_settings *settings,
                     nd_hover *hover, nd_error *error) {
    bool allowed =
        check_hover(settings, error) &&
        nd_check_limit("hover rigs", world->state.thruster_store.totals.rigs, ND_MAX_HOVERS, error);
    uint32_t generation = allowed ? nd_prepare_mount(world, body, error) : 0;
    if (generation != 0) {
        *hover = (nd_hover){
            nd_add_rig(&world->state.thruster_store, &world->state.scene, body.index, generation),
            generation};
    }
    return generation != 0 && nd_hover_set(world, *hover, settings, error);
}

bool nd_hover_destroy(nd_world *world, nd_hover hover, nd_error *error) {
    if (!find_rig(world, hover, error)) {
        return false;
    }
    nd_remove_rig(&world->state.thruster_store, &world->state.scene, hover.index);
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
        rig->gains = nd_hover_gains(&world->state.scene, settings);
    }
    rig->settings = *settings;
    return true;
}

bool nd_hover_set_thrusters(nd_world *world, nd_hover hover, const nd_thruster *thrusters,
                            uint32_t count, nd_error *error) {
    const nd_hover_rig *rig = find_rig(world, hover, error);
    nd_thruster_driver driver = {.rig = hover.index, .flight = ND_NONE};
    if (!rig || !nd_check_driven(world, rig->body, driver, thrusters, count, error)) {
        return false;
    }
    nd_set_driven_thrusters(&world->state.thruster_store, driver, thrusters, count);
    return true;
}

bool nd_hover_next_thruster(const nd_world *world, nd_hover hover, nd_thruster *thruster) {
    const nd_hover_rig *rig = find_rig(world, hover, NULL);
    return rig && nd_next_driven(world, (nd_thruster_driver){hover.index, ND_NONE},
                                 rig->first_thruster, thruster);
}
