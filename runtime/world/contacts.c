// The public API that lists a body's contact points, which it reads from the contact graph.
#include "checks.h"
#include "contact_subshape.h"
#include "nadir/query.h"

bool nd_body_contacts(const nd_world *world, nd_body body, nd_body_contact *contacts,
                      uint32_t capacity, uint32_t *count, nd_error *error) {
    const nd_scene *scene = &world->state.scene;
    const nd_rigid_body *record = nd_find_body(world, body, error);
    if (!record) {
        return false;
    }
    *count = 0;
    for (uint32_t link = record->first_link; link != ND_NONE;
         link = scene->links.items[link].next) {
        for (uint32_t i = scene->pairs.items[link / 2].first_manifold; i != ND_NONE;
             i = scene->manifolds.items[i].next) {
            const nd_manifold *manifold = &scene->manifolds.items[i];
            for (int k = 0; k < nd_group_points(scene->groups.items[i]); k++) {
                if (manifold->impulses[k] > 0 && (*count)++ < capacity) {
                    contacts[*count - 1] = (nd_body_contact){
                        nd_handle_of(scene, nd_link_other(scene, link)),
                        nd_offset(scene->bodies.items[manifold->b].pose.position,
                                  manifold->points[k].position),
                        manifold->b == body.index ? manifold->normal : nd_negate(manifold->normal),
                        manifold->impulses[k] / scene->substep,
                        nd_subshape_at_contact(scene, i, k, nd_link_other(scene, link)),
                        nd_subshape_at_contact(scene, i, k, body.index)};
                }
            }
        }
    }
    return true;
}
