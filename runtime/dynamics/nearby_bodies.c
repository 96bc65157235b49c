// Lists the bodies whose boxes overlap a box.
#include "nearby_bodies.h"

void nd_find_nearby_bodies(nd_nearby_bodies *nearby, const nd_scene *scene, nd_bounds box,
                           uint32_t layers, uint32_t ignored) {
    nearby->box = box;
    nearby->count = 0;
    nd_body_search search;
    nd_body_search_begin(&search, scene, NULL, box);
    for (uint32_t body; nd_body_search_next(&search, &body);) {
        if (body == ignored || !(layers >> scene->bodies.items[body].settings.layer & 1)) {
            continue;
        }
        if (nearby->count == ND_MAX_NEARBY_BODIES) {
            nearby->box = ND_EMPTY_BOUNDS;
            return;
        }
        nearby->bodies[nearby->count++] = body;
    }
}
