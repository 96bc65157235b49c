// The public API for the host's pointers on bodies.
#include "nadir/user_data.h"

#include "checks.h"

bool nd_body_set_user_data(nd_world *world, nd_body body, void *user_data, nd_error *error) {
    nd_user_pointers *pointers = &world->user_pointers;
    if (!nd_find_body(world, body, error)) {
        return false;
    }
    if (!nd_reserve(pointers, body.index + 1)) {
        return nd_out_of_memory(error);
    }
    while (pointers->count <= body.index) {
        nd_push(pointers, (nd_user_pointer){0});
    }
    pointers->items[body.index] = (nd_user_pointer){user_data, body.generation};
    return true;
}

void *nd_body_get_user_data(const nd_world *world, nd_body body) {
    const nd_user_pointers *pointers = &world->user_pointers;
    bool is_set =
        body.index < pointers->count && pointers->items[body.index].generation == body.generation;
    return is_set ? pointers->items[body.index].pointer : NULL;
}

void nd_restore_user_pointers(nd_user_pointers *pointers, const nd_user_pointers *saved,
                              const nd_scene *scene) {
    for (uint32_t i = 0; i < saved->count && i < scene->bodies.count; i++) {
        uint32_t generation = scene->bodies.items[i].generation;
        if (generation != 0 && pointers->items[i].generation != generation) {
            pointers->items[i] = saved->items[i];
        }
    }
}
