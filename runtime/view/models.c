// Turning shapes into triangles, and keeping lists of their instances.
#include "models.h"

#include "program.h"

#include <cglm/cglm.h>

#define BOX_KEY 0
#define BALL_KEY 1
#define CYLINDER_KEY 2
#define GLOBE_KEY 3

#define CYLINDER_SECTORS 32

// A ball has this many bands from pole to pole, one more round its waist, and twice as many
// sectors.
#define BALL_BANDS 10
// One that is big enough to walk on needs more, or feet would be seen to float. In metres.
#define GLOBE_RADIUS 1.5f
#define GLOBE_BANDS 48

typedef struct vertex {
    vec3 position, normal;
    float side; // 1 on a ball's upper half and -1 on its lower. 0 on other shapes.
} vertex;

typedef ND_ARRAY(vertex) vertex_list;

static vertex ball_vertex(int ring, int sector, int bands) {
    bool upper = ring <= bands / 2;
    float down = GLM_PIf * (float)(upper ? ring : ring - 1) / (float)bands,
          round = GLM_PIf * (float)sector / (float)bands;
    float x = sinf(down) * cosf(round), y = cosf(down), z = sinf(down) * sinf(round);
    return (vertex){{x, y, z}, {x, y, z}, upper ? 1 : -1};
}

static bool make_ball(vertex_list *vertices, int bands) {
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {0, 1}, {1, 1}, {1, 0}};
    const int quads = (bands + 1) * 2 * bands;
    if (!nd_reserve(vertices, 6 * (size_t)quads)) {
        return false;
    }
    for (int i = 0; i < 6 * quads; i++) {
        int ring = i / 6 / (2 * bands), sector = i / 6 % (2 * bands);
        nd_push(vertices, ball_vertex(ring + corners[i % 6][0], sector + corners[i % 6][1], bands));
    }
    return true;
}

// Each sector is a slice of the top, two triangles of the side, and a slice of the bottom.
static bool make_cylinder(vertex_list *vertices) {
    static const int corners[12][3] = {{0, 1, 0},  {1, 1, 1},  {0, 1, 1},  {0, 1, 1},
                                       {1, 1, 1},  {0, -1, 1}, {1, 1, 1},  {1, -1, 1},
                                       {0, -1, 1}, {0, -1, 0}, {0, -1, 1}, {1, -1, 1}};
    if (!nd_reserve(vertices, 12 * CYLINDER_SECTORS)) {
        return false;
    }
    for (int i = 0; i < 12 * CYLINDER_SECTORS; i++) {
        const int *corner =
            corners[i % 12]; // Which edge of the sector, which end, and whether on the rim.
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

// Flat shaded: what is drawn is what collides.
static bool make_faceted(const nd_shape *shape, nd_vec3 size, vertex_list *vertices) {
    size_t count = nd_shape_triangles(shape, NULL, 0);
    nd_vec3 *corners = nd_allocate(3 * count * sizeof *corners);
    bool ok = corners && nd_refill(vertices, 3 * count);
    if (ok) {
        nd_shape_triangles(shape, corners, (uint32_t)count);
    }
    for (size_t first = 0; ok && first < 3 * count; first += 3) {
        vertex *v = &vertices->items[first];
        for (size_t k = 0; k < 3; k++) {
            nd_vec3 corner = corners[first + k];
            v[k] = (vertex){.position = {corner.x / size.x, corner.y / size.y, corner.z / size.z}};
        }
        vec3 along, across;
        glm_vec3_sub(v[1].position, v[0].position, along);
        glm_vec3_sub(v[2].position, v[0].position, across);
        for (size_t k = 0; k < 3; k++) {
            glm_vec3_crossn(along, across, v[k].normal);
        }
    }
    nd_deallocate(corners);
    return ok;
}

static bool create_model(nd_model *model, const nd_shape *shape, nd_vec3 scale) {
    vertex_list vertices = {0};
    bool ok = model->key == BALL_KEY       ? make_ball(&vertices, BALL_BANDS)
              : model->key == GLOBE_KEY    ? make_ball(&vertices, GLOBE_BANDS)
              : model->key == CYLINDER_KEY ? make_cylinder(&vertices)
                                           : make_faceted(shape, scale, &vertices);
    if (ok) {
        model->vertex_count = (GLsizei)vertices.count;
        glGenVertexArrays(1, &model->vertex_array);
        glGenBuffers(2, model->buffers);
        glBindVertexArray(model->vertex_array);
        glBindBuffer(GL_ARRAY_BUFFER, model->buffers[0]);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertices.count * sizeof(vertex)), vertices.items,
                     GL_STATIC_DRAW);
        nd_describe_attributes(0, 3, (int[]){3, 3, 1}, 0);
        glBindBuffer(GL_ARRAY_BUFFER, model->buffers[1]);
        nd_describe_attributes(3, 4, (int[]){3, 4, 4, 3}, 1);
    }
    nd_free(&vertices);
    return ok;
}

static void destroy_model(nd_model *model) {
    glDeleteVertexArrays(1, &model->vertex_array);
    glDeleteBuffers(2, model->buffers);
    nd_free(&model->instances);
}

static nd_model *find_model(nd_models *models, uint64_t key, const nd_shape *shape, nd_vec3 scale) {
    uint32_t low = 0, high = models->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (models->items[middle].key == key) {
            return &models->items[middle];
        }
        if (models->items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    nd_model model = {.key = key};
    if (!nd_reserve_more(models, 1) || !create_model(&model, shape, scale)) {
        return NULL;
    }
    memmove(models->items + low + 1, models->items + low, (models->count++ - low) * sizeof model);
    models->items[low] = model;
    return &models->items[low];
}

static bool add_instance(nd_models *models, uint64_t key, const nd_shape *shape,
                         const nd_instance *instance, bool seen) {
    nd_model *model = find_model(models, key, shape, instance->scale);
    if (!model || !nd_reserve_more(&model->instances, 1)) {
        return false;
    }
    model->worn = true;
    if (seen) {
        nd_push(&model->instances, *instance);
    }
    return true;
}

bool nd_models_add_ball(nd_models *models, nd_instance instance) {
    return add_instance(models, BALL_KEY, NULL, &instance, true);
}

bool nd_models_add_shape(nd_models *models, const nd_shape *drawn, nd_instance instance,
                         bool seen) {
    nd_shape_info shape = nd_shape_describe(drawn);
    uint64_t key = shape.digest;
    instance.scale = (nd_vec3){1, 1, 1};
    if (shape.kind == ND_SHAPE_BOX || shape.kind == ND_SHAPE_CYLINDER) {
        key = shape.kind == ND_SHAPE_BOX ? BOX_KEY : CYLINDER_KEY;
        instance.scale = shape.high;
    } else if (shape.kind == ND_SHAPE_SPHERE || shape.kind == ND_SHAPE_CAPSULE) {
        key = shape.high.x < GLOBE_RADIUS ? BALL_KEY : GLOBE_KEY;
        instance.scale = (nd_vec3){shape.high.x, shape.high.x, shape.high.x};
        instance.stretch = shape.high.y - shape.high.x;
    }
    return add_instance(models, key, drawn, &instance, seen);
}

void nd_models_clear(nd_models *models) {
    for (uint32_t i = 0; i < models->count; i++) {
        models->items[i].instances.count = 0;
        models->items[i].worn = false;
    }
}

void nd_models_upload(nd_models *models) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < models->count; i++) {
        nd_model model = models->items[i];
        if (!model.worn) {
            destroy_model(&model);
            continue;
        }
        glBindBuffer(GL_ARRAY_BUFFER, model.buffers[1]);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(model.instances.count * sizeof(nd_instance)),
                     model.instances.items, GL_STREAM_DRAW);
        models->items[kept++] = model;
    }
    models->count = kept;
}

int nd_models_draw(const nd_models *models) {
    int calls = 0;
    for (uint32_t i = 0; i < models->count; i++) {
        const nd_model *model = &models->items[i];
        if (model->instances.count > 0) {
            glBindVertexArray(model->vertex_array);
            glDrawArraysInstanced(GL_TRIANGLES, 0, model->vertex_count,
                                  (GLsizei)model->instances.count);
            calls++;
        }
    }
    return calls;
}

void nd_models_free(nd_models *models) {
    for (uint32_t i = 0; i < models->count; i++) {
        destroy_model(&models->items[i]);
    }
    nd_free(models);
}
