// Links pairs to their bodies, and colours manifolds as they are added and removed.
#include "contact_graph.h"

#include "ignored_pairs.h"
#include "turning_wall.h"

static void insert_link(nd_scene *scene, uint32_t body_index, uint32_t link) {
    nd_rigid_body *body = &scene->bodies.items[body_index];
    scene->links.items[link] = (nd_link){ND_NONE, body->first_link};
    if (body->first_link != ND_NONE) {
        scene->links.items[body->first_link].previous = link;
    }
    body->first_link = link;
    body->pair_count++;
    if (scene->pairs.items[link / 2].has_wall) {
        body->wall_pair_count++;
        body->wall_links ^= link;
    }
}

static void remove_link(nd_scene *scene, uint32_t body_index, uint32_t link) {
    nd_rigid_body *body = &scene->bodies.items[body_index];
    nd_link old = scene->links.items[link];
    if (old.next != ND_NONE) {
        scene->links.items[old.next].previous = old.previous;
    }
    if (old.previous != ND_NONE) {
        scene->links.items[old.previous].next = old.next;
    } else {
        body->first_link = old.next;
    }
    body->pair_count--;
    if (scene->pairs.items[link / 2].has_wall) {
        body->wall_pair_count--;
        body->wall_links ^= link;
    }
}

// Whether `body` should be B in a pair with `other`: see nd_pair.
static bool should_be_body_b(const nd_rigid_body *body, const nd_rigid_body *other) {
    if (!nd_is_dynamic(body) && !nd_is_dynamic(other)) {
        return body->settings.sensor ||
               (!other->settings.sensor && nd_is_triangle_shape(other->settings.shape));
    }
    return nd_is_dynamic(body) &&
           (!nd_is_dynamic(other) || body->settings.shape->volume < other->settings.shape->volume);
}

// Fills in a pair that has no manifolds, puts it in both bodies' lists, and wakes it.
static void link_pair(nd_scene *scene, uint32_t index, uint32_t first, uint32_t second) {
    bool swap = should_be_body_b(&scene->bodies.items[first], &scene->bodies.items[second]);
    nd_pair pair = {swap ? second : first, swap ? first : second, .first_manifold = ND_NONE};
    const nd_rigid_body *a = &scene->bodies.items[pair.a], *b = &scene->bodies.items[pair.b];
    pair.has_wall = !nd_is_dynamic(a) || nd_is_much_wider(a, b) || nd_is_much_wider(b, a);
    scene->pairs.items[index] = pair;
    insert_link(scene, pair.a, 2 * index);
    insert_link(scene, pair.b, 2 * index + 1);
    nd_bitset_add(&scene->awake_pairs, index);
}

// Removes a pair's manifolds, and takes it out of both bodies' lists.
static void unlink_pair(nd_scene *scene, uint32_t index) {
    nd_set_manifold_count(scene, index, 0);
    remove_link(scene, scene->pairs.items[index].a, 2 * index);
    remove_link(scene, scene->pairs.items[index].b, 2 * index + 1);
}

void nd_add_pair(nd_scene *scene, uint32_t first, uint32_t second) {
    uint32_t index = scene->totals.free_pair;
    if (index == ND_NONE) {
        index = scene->pairs.count++;
        scene->touches.count++;
        scene->links.count += 2;
    } else {
        scene->totals.free_pair = scene->pairs.items[index].first_manifold;
    }
    scene->totals.pairs++;
    scene->touches.items[index] = (nd_touch_state){0};
    link_pair(scene, index, first, second);
}

void nd_renew_pair(nd_scene *scene, uint32_t pair) {
    uint32_t a = scene->pairs.items[pair].a, b = scene->pairs.items[pair].b;
    if (nd_is_triangle_shape(scene->bodies.items[a].settings.shape) &&
        nd_is_triangle_shape(scene->bodies.items[b].settings.shape)) {
        nd_remove_pair(scene, pair); // The distance between two meshes cannot be measured.
        return;
    }
    unlink_pair(scene, pair);
    link_pair(scene, pair, a, b);
}

nd_event nd_touch_event(const nd_scene *scene, uint32_t pair, bool begins) {
    uint32_t a = scene->pairs.items[pair].a, b = scene->pairs.items[pair].b;
    bool swap = scene->bodies.items[b].settings.sensor,
         sensed = swap || scene->bodies.items[a].settings.sensor;
    nd_event_kind kind = sensed ? (begins ? ND_EVENT_ENTER : ND_EVENT_LEAVE)
                                : (begins ? ND_EVENT_CONTACT : ND_EVENT_SEPARATE);
    return (nd_event){kind, nd_handle_of(scene, swap ? b : a),
                      .b = nd_handle_of(scene, swap ? a : b)};
}

bool nd_should_collide(const nd_scene *scene, uint32_t first, uint32_t second) {
    const nd_rigid_body *a = &scene->bodies.items[first], *b = &scene->bodies.items[second];
    if (scene->totals.ignored_layers[a->settings.layer] >> b->settings.layer & 1 ||
        a->settings.intangible || b->settings.intangible ||
        ((nd_is_seated(a) || nd_is_seated(b)) && !nd_either_is_sensor(a, b)) ||
        nd_is_pair_ignored(scene, first, second)) {
        return false;
    }
    for (uint32_t end = a->first_joint == ND_NONE ? ND_NONE : b->first_joint; end != ND_NONE;
         end = nd_next_joint(scene, end)) {
        if (nd_joint_other(scene, end) == first && !scene->joints.items[end / 2].settings.collide) {
            return false;
        }
    }
    return true;
}

void nd_remove_pair(nd_scene *scene, uint32_t pair) {
    if (scene->touches.items[pair].touching) {
        scene->totals.touching_pairs--;
        nd_push(&scene->events, nd_touch_event(scene, pair, false));
    }
    unlink_pair(scene, pair);
    nd_bitset_remove(&scene->awake_pairs, pair);
    scene->pairs.items[pair].first_manifold = scene->totals.free_pair;
    scene->totals.free_pair = pair;
    scene->totals.pairs--;
}

uint32_t nd_find_link(const nd_scene *scene, uint32_t first, uint32_t second) {
    const nd_rigid_body *bodies = scene->bodies.items;
    bool from_first = bodies[first].pair_count <= bodies[second].pair_count;
    uint32_t link = bodies[from_first ? first : second].first_link;
    while (link != ND_NONE && nd_link_other(scene, link) != (from_first ? second : first)) {
        link = scene->links.items[link].next;
    }
    return link;
}

// Greedy graph colouring. A contact with a static or kinematic body takes the highest free colour,
// and is therefore solved last, so that the error left in a pile does not push a body into the
// floor.
static uint32_t take_color(nd_rigid_body *a, nd_rigid_body *b) {
    uint32_t unused = ~(a->colors | b->colors);
    if (unused == 0) {
        return ND_OVERFLOW_COLOR;
    }
    uint32_t color = (uint32_t)(nd_is_dynamic(a) ? __builtin_ctz(unused)
                                                 : ND_COLORS - 1 - __builtin_clz(unused));
    a->colors |= nd_is_dynamic(a) ? 1u << color : 0;
    b->colors |= 1u << color;
    return color;
}

static uint32_t add_manifold(nd_scene *scene, const nd_pair *pair) {
    uint32_t index = scene->totals.free_manifold;
    if (index == ND_NONE) {
        index = scene->manifolds.count++;
        scene->groups.count++;
    } else {
        scene->totals.free_manifold = scene->manifolds.items[index].next;
    }
    scene->totals.manifolds++;
    scene->manifolds.items[index].next = ND_NONE;
    scene->groups.items[index] =
        nd_group(take_color(&scene->bodies.items[pair->a], &scene->bodies.items[pair->b]), 1);
    nd_bitset_add(&scene->awake_manifolds, index);
    return index;
}

static void remove_manifold(nd_scene *scene, const nd_pair *pair, uint32_t index) {
    uint32_t color = nd_group_color(scene->groups.items[index]);
    if (color != ND_OVERFLOW_COLOR) {
        scene->bodies.items[pair->a].colors &= ~(1u << color);
        scene->bodies.items[pair->b].colors &= ~(1u << color);
    }
    nd_bitset_remove(&scene->awake_manifolds, index);
    scene->manifolds.items[index].next = scene->totals.free_manifold;
    scene->totals.free_manifold = index;
    scene->totals.manifolds--;
}

void nd_set_manifold_count(nd_scene *scene, uint32_t pair, int count) {
    nd_pair *record = &scene->pairs.items[pair];
    uint32_t *next = &record->first_manifold;
    for (int i = 0; i < count; i++) {
        if (*next == ND_NONE) {
            *next = add_manifold(scene, record);
        }
        next = &scene->manifolds.items[*next].next;
    }
    while (*next != ND_NONE) {
        uint32_t extra = *next;
        *next = scene->manifolds.items[extra].next;
        remove_manifold(scene, record, extra);
    }
}
