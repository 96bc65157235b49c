// Creates surfaces, and counts their references.
#include "errors.h"
#include "nadir/world.h"
#include "surface_map.h"

nd_surface_settings nd_surface_defaults(void) {
    return (nd_surface_settings){.friction = ND_DEFAULT_FRICTION};
}

static bool check_speed(float component, nd_error *error) {
    return nd_check_range("each component of velocity", component, -ND_MAX_SPEED, ND_MAX_SPEED,
                          error);
}

bool nd_surface_check(const nd_surface_settings *settings, nd_error *error) {
    return nd_check_range("friction", settings->friction, 0, ND_MAX_FRICTION, error) &&
           nd_check_range("restitution", settings->restitution, 0, 1, error) &&
           nd_check_range("rolling_resistance", settings->rolling_resistance, 0, ND_MAX_FRICTION,
                          error) &&
           check_speed(settings->velocity.x, error) && check_speed(settings->velocity.y, error) &&
           check_speed(settings->velocity.z, error) &&
           nd_check_range("friction_combine", settings->friction_combine, 0, ND_COMBINE_MAXIMUM,
                          error) &&
           nd_check_range("restitution_combine", settings->restitution_combine, 0,
                          ND_COMBINE_MAXIMUM, error);
}

nd_surface *nd_surface_create(const nd_surface_settings *settings, nd_error *error) {
    if (!nd_surface_check(settings, error)) {
        return NULL;
    }
    nd_surface *surface = nd_allocate(sizeof *surface);
    if (!surface) {
        nd_out_of_memory(error);
        return NULL;
    }
    surface->settings = *settings;
    atomic_init(&surface->references, 1);
    return surface;
}

nd_surface *nd_surface_retain(nd_surface *surface) {
    if (surface) {
        atomic_fetch_add_explicit(&surface->references, 1, memory_order_relaxed);
    }
    return surface;
}

void nd_surface_release(nd_surface *surface) {
    if (surface && atomic_fetch_sub(&surface->references, 1) == 1) {
        nd_deallocate(surface);
    }
}
