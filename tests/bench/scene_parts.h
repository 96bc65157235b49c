// The pieces that scenes are built from: shapes, floors, lattices and seeded random numbers.
#ifndef BENCH_SCENE_PARTS_H
#define BENCH_SCENE_PARTS_H

#include "scene.h"

#include <math.h>

#define BENCH_DEGREE ((float)M_PI / 180)
#define BENCH_UNTURNED ((bench_quat){0, 0, 0, 1})
#define BENCH_WALL_HEIGHT 30.0f

// Each of these advances `*state`, which starts as the seed.
float bench_random(uint64_t *state); // In [0, 1).
float bench_jitter(uint64_t *state); // An offset in [-0.2, 0.2) m.
bench_quat bench_random_rotation(uint64_t *state);

bench_vec3 bench_rotate(bench_quat rotation, bench_vec3 v);

// A square lattice that is centred in x and z. Distances are in metres.
typedef struct bench_lattice {
    int per_row, layers;
    float spacing;      // Between neighbours in a layer.
    float bottom, rise; // The height of the first layer, and of each over the last.
} bench_lattice;

// Returns the position of a lattice's point, with jitter in x and z.
bench_vec3 bench_lattice_point(bench_lattice lattice, int index, uint64_t *state);

// The functions that return an int return the index of the new shape.
int bench_scene_add_shape(bench_scene *scene, bench_shape shape);
int bench_scene_add_box(bench_scene *scene, float x, float y, float z);
// Starts a hull or a mesh. The next two calls add to the newest shape.
int bench_scene_start_shape(bench_scene *scene, bench_shape_kind kind);
void bench_scene_add_point(bench_scene *scene, bench_vec3 point);
// Adds two triangles. The quad's corners are given as two rows of two.
void bench_scene_add_quad(bench_scene *scene, uint32_t a, uint32_t b, uint32_t c, uint32_t d);
// Adds a mesh of square cells, centred on the origin. With no `height` function it is flat.
int bench_scene_add_grid(bench_scene *scene, uint32_t columns, uint32_t rows, float cell,
                         double (*height)(double x, double z));

// Adds an unturned dynamic body, and returns it for the caller to adjust.
bench_body *bench_scene_add_body(bench_scene *scene, int shape, bench_vec3 position);
// Adds a body at each point of a lattice. They take the scene's first `shapes` shapes by turns.
void bench_scene_add_lattice(bench_scene *scene, bench_lattice lattice, int shapes);
// Adds the mix's shapes, which must be the scene's first, and a lattice of them.
void bench_scene_add_mix(bench_scene *scene, bench_lattice lattice);

void bench_scene_add_ground(bench_scene *scene, int shape, bench_vec3 position);
// Adds a square floor whose top is at y = 0.
void bench_scene_add_floor(bench_scene *scene, float side);
// Adds four walls, around a square of this side.
void bench_scene_add_walls(bench_scene *scene, float side);

#endif
