// Builds a mesh for each shape that is drawn, and keeps the list of instances of each mesh.
#include "mesh_batch.h"

#include "camera_matrices.h"
#include "maths.h"
#include "shader_program.h"

#include <cglm/cglm.h>

// The keys of the shared meshes.
#define BOX_KEY 0
#define SPHERE_KEY 1
#define CYLINDER_KEY 2
#define LARGE_SPHERE_KEY 3

#define CYLINDER_SECTORS 32

// A sphere has this many bands from pole to pole, and twice as many sectors. One more band at its
// equator has no height until it is stretched into the side of a capsule.
#define SPHERE_BANDS 10
// A sphere of this radius or more, in metres, can be walked on. It gets more bands, or a
// character's feet would be seen to float above its faces.
#define LARGE_SPHERE_RADIUS 1.5f
#define LARGE_SPHERE_BANDS 48

// A hull or a mesh is a ball, such as an asteroid, if its nearest vertex is at least this fraction
// as far from its origin as its farthest one, which a cube's is not,
#define BALL_MIN_ROUNDNESS 0.62f
// and if no edge is longer than this fraction of its radius, so that it has no large flat faces.
#define BALL_MAX_EDGE 0.4f

typedef struct vertex {
    vec3 position, normal;
    // The radius for the round grid of body.frag, before scaling, or 0 on a flat face. It is
    // negative on a sphere's lower half.
    float radius;
} vertex;

typedef ND_ARRAY(vertex) vertex_list;

// Returns a vertex of a unit sphere. Rings count from the top, and the equator has two.
static vertex sphere_vertex(int ring, int sector, int bands) {
    bool upper = ring <= bands / 2;
    float polar_angle = GLM_PIf * (float)(upper ? ring : ring - 1) / (float)bands,
          azimuth = GLM_PIf * (float)sector / (float)bands;
    float x = sinf(polar_angle) * cosf(azimuth), y = cosf(polar_angle),
          z = sinf(polar_angle) * sinf(azimuth);
    return (vertex){{x, y, z}, {x, y, z}, upper ? 1 : -1};
}

static bool make_sphere(vertex_list *vertices, int bands) {
    // The two triangles of a quad, as offsets of ring and sector.
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {0, 1}, {1, 1}, {1, 0}};
    const int quads = (bands + 1) * 2 * bands;
    if (!nd_reserve(vertices, 6 * (size_t)quads)) {
        return false;
    }
    for (int i = 0; i < 6 * quads; i++) {
        int ring = i / 6 / (2 * bands), sector = i / 6 % (2 * bands);
        nd_push(vertices,
                sphere_vertex(ring + corners[i % 6][0], sector + corners[i % 6][1], bands));
    }
    return true;
}

// Builds a cylinder of radius 1, from -1 to 1 along Y. Each sector has one triangle of the top, two
// of the side and one of the bottom.
static bool make_cylinder(vertex_list *vertices) {
    // Each corner is: which of the sector's two edges, Y, and the distance from the axis.
    static const int corners[12][3] = {{0, 1, 0},  {1, 1, 1},  {0, 1, 1},  {0, 1, 1},
                                       {1, 1, 1},  {0, -1, 1}, {1, 1, 1},  {1, -1, 1},
                                       {0, -1, 1}, {0, -1, 0}, {0, -1, 1}, {1, -1, 1}};
    if (!nd_reserve(vertices, 12 * CYLINDER_SECTORS)) {
        return false;
    }
    for (int i = 0; i < 12 * CYLINDER_SECTORS; i++) {
        const int *corner = corners[i % 12];
        int edge = i / 12 + corner[0];
        float angle = 2 * GLM_PIf * (float)edge / CYLINDER_SECTORS, x = cosf(angle),
              y = (float)corner[1], z = sinf(angle);
        bool side = i % 12 >= 3 && i % 12 < 9;
        nd_push(vertices, ((vertex){{x * (float)corner[2], y, z * (float)corner[2]},
                                    {side ? x : 0, side ? 0 : y, side ? z : 0},
                                    side ? 1 : 0}));
    }
    return true;
}

// Returns the mean radius of triangles that form a large ball, or 0 if they form anything else.
static float ball_radius(const vertex_list *vertices) {
    float nearest = FLT_MAX, farthest = 0, longest_edge = 0;
    vec3 low = {0}, high = {0};
    for (uint32_t i = 0; i < vertices->count; i++) {
        float *at = vertices->items[i].position,
              *next = vertices->items[i - i % 3 + (i + 1) % 3].position;
        nearest = glm_min(nearest, glm_vec3_norm(at));
        farthest = glm_max(farthest, glm_vec3_norm(at));
        longest_edge = glm_max(longest_edge, glm_vec3_distance(at, next));
        glm_vec3_minv(low, at, low);
        glm_vec3_maxv(high, at, high);
    }
    float least_reach = glm_min(-glm_vec3_max(low), glm_vec3_min(high)); // Along the six axes.
    bool is_ball = glm_min(nearest, least_reach) >= BALL_MIN_ROUNDNESS * farthest &&
                   longest_edge <= BALL_MAX_EDGE * farthest && nearest >= LARGE_SPHERE_RADIUS;
    return is_ball ? (nearest + farthest) / 2 : 0;
}

// Builds a mesh from a shape's own triangles, divided by `size`. It is flat shaded, so that what is
// drawn is exactly what collides.
static bool make_flat_shaded(const nd_shape *shape, nd_vec3 size, vertex_list *vertices) {
    size_t count = nd_shape_triangles(shape, NULL, 0);
    nd_vec3 *corners = nd_allocate(3 * count * sizeof *corners);
    bool ok = corners && nd_clear_and_resize(vertices, 3 * count);
    if (ok) {
        nd_shape_triangles(shape, corners, (uint32_t)count);
    }
    for (size_t first = 0; ok && first < 3 * count; first += 3) {
        vertex *v = &vertices->items[first];
        for (size_t k = 0; k < 3; k++) {
            nd_vec3 corner = corners[first + k];
            v[k] = (vertex){.position = {corner.x / size.x, corner.y / size.y, corner.z / size.z}};
        }
        vec3 edge1, edge2;
        glm_vec3_sub(v[1].position, v[0].position, edge1);
        glm_vec3_sub(v[2].position, v[0].position, edge2);
        for (size_t k = 0; k < 3; k++) {
            glm_vec3_crossn(edge1, edge2, v[k].normal);
        }
    }
    float radius = ok ? ball_radius(vertices) : 0;
    for (uint32_t i = 0; radius > 0 && i < vertices->count; i++) {
        vertices->items[i].radius = radius;
    }
    nd_deallocate(corners);
    return ok;
}

// Builds the mesh for `batch->key`, and creates the batch's OpenGL objects.
static bool create_batch(nd_mesh_batch *batch, const nd_shape *shape, nd_vec3 scale) {
    vertex_list vertices = {0};
    bool ok = batch->key == SPHERE_KEY         ? make_sphere(&vertices, SPHERE_BANDS)
              : batch->key == LARGE_SPHERE_KEY ? make_sphere(&vertices, LARGE_SPHERE_BANDS)
              : batch->key == CYLINDER_KEY     ? make_cylinder(&vertices)
                                               : make_flat_shaded(shape, scale, &vertices);
    if (ok) {
        batch->vertex_count = (GLsizei)vertices.count;
        glGenVertexArrays(1, &batch->vertex_array);
        glGenBuffers(2, batch->buffers);
        glBindVertexArray(batch->vertex_array);
        glBindBuffer(GL_ARRAY_BUFFER, batch->buffers[0]);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices.count * sizeof(vertex)), vertices.items,
                     GL_STATIC_DRAW);
        nd_set_vertex_attributes(0, 3, (int[]){3, 3, 1}, 0);
        glBindBuffer(GL_ARRAY_BUFFER, batch->buffers[1]);
        nd_set_vertex_attributes(3, 4, (int[]){3, 4, 4, 4}, 1);
    }
    nd_free(&vertices);
    return ok;
}

static void destroy_batch(nd_mesh_batch *batch) {
    glDeleteVertexArrays(1, &batch->vertex_array);
    glDeleteBuffers(2, batch->buffers);
    nd_free(&batch->instances);
    nd_free(&batch->translucent);
}

// Finds the batch for a key by binary search, or creates it. Returns NULL if there is no memory.
static nd_mesh_batch *find_or_create_batch(nd_mesh_batches *batches, uint64_t key,
                                           const nd_shape *shape, nd_vec3 scale) {
    uint32_t low = 0, high = batches->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (batches->items[middle].key == key) {
            return &batches->items[middle];
        }
        if (batches->items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    nd_mesh_batch batch = {.key = key};
    if (!nd_reserve_more(batches, 1) || !create_batch(&batch, shape, scale)) {
        return NULL;
    }
    memmove(batches->items + low + 1, batches->items + low,
            (batches->count++ - low) * sizeof batch);
    batches->items[low] = batch;
    return &batches->items[low];
}

static bool push_instance(nd_mesh_batch *batch, const nd_instance *instance) {
    if (!nd_reserve_more(&batch->instances, 1)) {
        return false;
    }
    nd_push(&batch->instances, *instance);
    return true;
}

// `center` is that of the shape's bounds, in the shape's own frame.
static bool add_instance(nd_mesh_batches *batches, uint64_t key, const nd_shape *shape,
                         nd_vec3 center, const nd_instance *instance, bool visible) {
    nd_mesh_batch *batch = find_or_create_batch(batches, key, shape, instance->scale);
    if (!batch) {
        return false;
    }
    batch->in_use = true;
    if (!visible || instance->color.alpha == 0) {
        return true;
    }
    if (instance->color.alpha == 1) {
        return push_instance(batch, instance);
    }
    float distance = nd_length(nd_add(instance->position, nd_rotate(instance->rotation, center)));
    if (!nd_reserve_more(&batch->translucent, 1)) {
        return false;
    }
    nd_push(&batch->translucent, ((nd_translucent_instance){*instance, distance}));
    return true;
}

bool nd_batches_add_sphere(nd_mesh_batches *batches, nd_instance instance) {
    return add_instance(batches, SPHERE_KEY, NULL, (nd_vec3){0}, &instance, true);
}

bool nd_batches_add_cylinder(nd_mesh_batches *batches, nd_instance instance) {
    return add_instance(batches, CYLINDER_KEY, NULL, (nd_vec3){0}, &instance, true);
}

bool nd_batches_add_shape(nd_mesh_batches *batches, const nd_shape *shape, nd_instance instance,
                          bool visible) {
    nd_shape_info info = nd_shape_describe(shape);
    uint64_t key = info.digest;
    instance.scale = (nd_vec3){1, 1, 1};
    if (info.kind == ND_SHAPE_BOX || info.kind == ND_SHAPE_CYLINDER) {
        key = info.kind == ND_SHAPE_BOX ? BOX_KEY : CYLINDER_KEY;
        instance.scale = info.high;
    } else if (info.kind == ND_SHAPE_SPHERE || info.kind == ND_SHAPE_CAPSULE) {
        key = info.high.x < LARGE_SPHERE_RADIUS ? SPHERE_KEY : LARGE_SPHERE_KEY;
        instance.scale = (nd_vec3){info.high.x, info.high.x, info.high.x};
        instance.capsule_half_length = info.high.y - info.high.x;
    }
    return add_instance(batches, key, shape, nd_lerp(info.low, info.high, 0.5f), &instance,
                        visible);
}

void nd_batches_clear(nd_mesh_batches *batches) {
    for (uint32_t i = 0; i < batches->count; i++) {
        batches->items[i].instances.count = batches->items[i].translucent.count = 0;
        batches->items[i].in_use = false;
    }
}

static void upload_instances(const nd_mesh_batch *batch, const nd_instance *instances,
                             uint32_t count) {
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffers[1]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *instances), instances,
                 GL_STREAM_DRAW);
}

static bool append_translucent_casters(nd_mesh_batch *batch) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < batch->translucent.count; i++) {
        const nd_instance *instance = &batch->translucent.items[i].instance;
        ok = instance->color.alpha < ND_SHADOW_ALPHA || push_instance(batch, instance);
    }
    return ok;
}

bool nd_batches_upload(nd_mesh_batches *batches) {
    uint32_t kept = 0;
    bool ok = true;
    for (uint32_t i = 0; i < batches->count; i++) {
        nd_mesh_batch batch = batches->items[i];
        if (!batch.in_use) {
            destroy_batch(&batch);
            continue;
        }
        batch.opaque_count = batch.instances.count;
        ok &= append_translucent_casters(&batch);
        upload_instances(&batch, batch.instances.items, batch.instances.count);
        batches->items[kept++] = batch;
    }
    batches->count = kept;
    return ok;
}

// Draws the first `count` uploaded instances, and returns the number of draw calls.
static int draw_uploaded(const nd_mesh_batch *batch, uint32_t count) {
    if (count == 0) {
        return 0;
    }
    glBindVertexArray(batch->vertex_array);
    glDrawArraysInstanced(GL_TRIANGLES, 0, batch->vertex_count, (GLsizei)count);
    return 1;
}

int nd_batches_draw_shadows(const nd_mesh_batches *batches) {
    int calls = 0;
    for (uint32_t i = 0; i < batches->count; i++) {
        calls += draw_uploaded(&batches->items[i], batches->items[i].instances.count);
    }
    return calls;
}

int nd_batches_draw_opaque(const nd_mesh_batches *batches) {
    int calls = 0;
    for (uint32_t i = 0; i < batches->count; i++) {
        calls += draw_uploaded(&batches->items[i], batches->items[i].opaque_count);
    }
    return calls;
}

void nd_batch_draw_instances(const nd_mesh_batch *batch, const nd_instance *instances,
                             uint32_t count) {
    upload_instances(batch, instances, count);
    draw_uploaded(batch, count);
}

void nd_batches_free(nd_mesh_batches *batches) {
    for (uint32_t i = 0; i < batches->count; i++) {
        destroy_batch(&batches->items[i]);
    }
    nd_free(batches);
}
