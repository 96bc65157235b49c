// Builds a mesh for each shape that is drawn, and keeps the list of instances of each mesh.
#include "mesh_batch.h"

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

typedef struct vertex {
    vec3 position, normal;
    float hemisphere; // 1 on a sphere's upper half, -1 on its lower half, and 0 on other shapes.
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
                                    0}));
    }
    return true;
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

static bool add_instance(nd_mesh_batches *batches, uint64_t key, const nd_shape *shape,
                         const nd_instance *instance, bool visible) {
    nd_mesh_batch *batch = find_or_create_batch(batches, key, shape, instance->scale);
    if (!batch || !nd_reserve_more(&batch->instances, 1)) {
        return false;
    }
    batch->in_use = true;
    if (visible) {
        nd_push(&batch->instances, *instance);
    }
    return true;
}

bool nd_batches_add_sphere(nd_mesh_batches *batches, nd_instance instance) {
    return add_instance(batches, SPHERE_KEY, NULL, &instance, true);
}

bool nd_batches_add_cylinder(nd_mesh_batches *batches, nd_instance instance) {
    return add_instance(batches, CYLINDER_KEY, NULL, &instance, true);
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
    return add_instance(batches, key, shape, &instance, visible);
}

void nd_batches_clear(nd_mesh_batches *batches) {
    for (uint32_t i = 0; i < batches->count; i++) {
        batches->items[i].instances.count = 0;
        batches->items[i].in_use = false;
    }
}

void nd_batches_upload(nd_mesh_batches *batches) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < batches->count; i++) {
        nd_mesh_batch batch = batches->items[i];
        if (!batch.in_use) {
            destroy_batch(&batch);
            continue;
        }
        glBindBuffer(GL_ARRAY_BUFFER, batch.buffers[1]);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch.instances.count * sizeof(nd_instance)),
                     batch.instances.items, GL_STREAM_DRAW);
        batches->items[kept++] = batch;
    }
    batches->count = kept;
}

int nd_batches_draw(const nd_mesh_batches *batches) {
    int calls = 0;
    for (uint32_t i = 0; i < batches->count; i++) {
        const nd_mesh_batch *batch = &batches->items[i];
        if (batch->instances.count > 0) {
            glBindVertexArray(batch->vertex_array);
            glDrawArraysInstanced(GL_TRIANGLES, 0, batch->vertex_count,
                                  (GLsizei)batch->instances.count);
            calls++;
        }
    }
    return calls;
}

void nd_batches_free(nd_mesh_batches *batches) {
    for (uint32_t i = 0; i < batches->count; i++) {
        destroy_batch(&batches->items[i]);
    }
    nd_free(batches);
}
