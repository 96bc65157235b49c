// Creates triangle meshes: welds the vertices, finds each triangle's neighbours, and builds the
// SIMD packs and their tree.
#include "errors.h"
#include "hash.h"
#include "triangle_shape.h"

// An edge gets no neighbour if both of its ends are shared by more triangles than this. The limit
// keeps the build time linear.
#define MAX_VERTEX_TRIANGLES 32

// Adds the vertices to the mesh, merging those at the same position. remap[i] gets the mesh's index
// for input vertex i.
static bool weld(nd_mesh *mesh, const nd_vec3 *vertices, uint32_t count, uint32_t *remap) {
    size_t size = 2 * (size_t)count;
    // A hash table with open addressing. An entry is a vertex index plus one, or 0 if empty.
    uint32_t *table = nd_allocate(size * sizeof *table);
    if (!table || !nd_reserve(&mesh->vertices, count)) {
        nd_deallocate(table);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        size_t slot = nd_hash_vector(ND_HASH_SEED, vertices[i]) % size;
        while (table[slot] != 0 &&
               !nd_is_zero(nd_sub(mesh->vertices.items[table[slot] - 1], vertices[i]))) {
            slot = (slot + 1) % size;
        }
        if (table[slot] == 0) {
            nd_push(&mesh->vertices, vertices[i]);
            table[slot] = mesh->vertices.count;
        }
        remap[i] = table[slot] - 1;
    }
    nd_deallocate(table);
    return true;
}

// Computes a triangle's normal, in doubles because a long, thin triangle loses its normal in
// floats. Returns false if the triangle's area is lost in rounding.
static bool find_normal(nd_vec3 a, nd_vec3 b, nd_vec3 c, nd_vec3 *normal) {
    nd_point u = {(double)b.x - a.x, (double)b.y - a.y, (double)b.z - a.z};
    nd_point v = {(double)c.x - a.x, (double)c.y - a.y, (double)c.z - a.z};
    nd_point n = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    double area = sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
    double sides = u.x * u.x + u.y * u.y + u.z * u.z + v.x * v.x + v.y * v.y + v.z * v.z;
    if (area <= FLT_EPSILON * sides || area < 1e-12) {
        return false;
    }
    *normal = nd_to_vec3((nd_point){n.x / area, n.y / area, n.z / area});
    return true;
}

// Welds the vertices, and adds the triangles that have an area. Returns false if memory runs out.
static bool gather_triangles(nd_shape *shape, const nd_vec3 *vertices, uint32_t vertex_count,
                             const uint32_t *indices, uint32_t triangle_count) {
    nd_mesh *mesh = &shape->mesh;
    uint32_t *remap = nd_allocate(vertex_count * sizeof *remap);
    shape->given_indices = nd_allocate(triangle_count * sizeof *shape->given_indices);
    bool ok = remap && shape->given_indices && weld(mesh, vertices, vertex_count, remap) &&
              nd_reserve(&mesh->triangles, triangle_count);
    for (uint32_t i = 0; ok && i < triangle_count; i++, indices += 3) {
        nd_triangle triangle = {
            .corners = {remap[indices[0]], remap[indices[1]], remap[indices[2]]}};
        if (find_normal(vertices[indices[0]], vertices[indices[1]], vertices[indices[2]],
                        &triangle.normal)) {
            shape->given_indices[mesh->triangles.count] = i;
            nd_push(&mesh->triangles, triangle);
        }
    }
    if (mesh->triangles.count == triangle_count) {
        nd_deallocate(shape->given_indices);
        shape->given_indices = NULL;
    }
    nd_deallocate(remap);
    return ok;
}

// Lists the triangles that use each vertex, by a counting sort of the triangles' corners.
static bool build_vertex_triangles(nd_mesh *mesh) {
    if (!nd_clear_and_resize(&mesh->vertex_triangle_starts, mesh->vertices.count + 1) ||
        !nd_clear_and_resize(&mesh->vertex_triangles, 3 * (size_t)mesh->triangles.count)) {
        return false;
    }
    uint32_t *starts = memset(mesh->vertex_triangle_starts.items, 0,
                              mesh->vertex_triangle_starts.count * sizeof(uint32_t));
    for (uint32_t i = 0; i < mesh->vertex_triangles.count; i++) {
        starts[mesh->triangles.items[i / 3].corners[i % 3]]++;
    }
    for (uint32_t vertex = 1; vertex < mesh->vertex_triangle_starts.count; vertex++) {
        starts[vertex] += starts[vertex - 1];
    }
    for (uint32_t i = 0; i < mesh->vertex_triangles.count; i++) {
        mesh->vertex_triangles.items[--starts[mesh->triangles.items[i / 3].corners[i % 3]]] = i / 3;
    }
    return true;
}

static uint32_t triangles_at(const nd_mesh *mesh, uint32_t vertex) {
    return mesh->vertex_triangle_starts.items[vertex + 1] -
           mesh->vertex_triangle_starts.items[vertex];
}

// Returns one entry of nd_triangle_adjacency, for the edge from `start` to `end` of the triangle
// whose third vertex is `own_third`.
static nd_vec3 find_neighbour(const nd_shape *shape, uint32_t start, uint32_t end,
                              uint32_t own_third) {
    const nd_mesh *mesh = &shape->mesh;
    uint32_t pivot = triangles_at(mesh, start) < triangles_at(mesh, end) ? start : end,
             other_end = start + end - pivot, neighbours = 0, opposite = own_third, corners[3];
    for (uint32_t i = 0; triangles_at(mesh, pivot) <= MAX_VERTEX_TRIANGLES &&
                         nd_next_triangle_at_vertex(shape, pivot, &i, corners);) {
        uint32_t third = corners[0] + corners[1] + corners[2] - start - end;
        if ((corners[0] == other_end || corners[1] == other_end || corners[2] == other_end) &&
            third != own_third) {
            opposite = third;
            neighbours++;
        }
    }
    return neighbours == 1 ? nd_sub(mesh->vertices.items[opposite], mesh->vertices.items[start])
                           : ND_ZERO;
}

static bool build_adjacency(nd_shape *shape) {
    nd_mesh *mesh = &shape->mesh;
    if (!nd_clear_and_resize(&mesh->adjacency, mesh->triangles.count) ||
        !nd_clear_and_resize(&mesh->open_triangles, mesh->triangles.count / 32 + 1)) {
        return false;
    }
    memset(mesh->open_triangles.items, 0, nd_bytes(&mesh->open_triangles));
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        const uint32_t *corners = mesh->triangles.items[i].corners;
        for (int k = 0; k < 3; k++) {
            nd_vec3 to_opposite = mesh->adjacency.items[i].to_opposite[k] =
                find_neighbour(shape, corners[k], corners[(k + 1) % 3], corners[(k + 2) % 3]);
            mesh->open_triangles.items[i / 32] |= (uint32_t)nd_is_zero(to_opposite) << i % 32;
        }
    }
    return true;
}

typedef struct pack_builder {
    nd_shape *shape;
    bool failed;
} pack_builder;

static void add_pack(void *context, const nd_tree_item *items, uint32_t count) {
    pack_builder *builder = context;
    nd_mesh *mesh = &builder->shape->mesh;
    uint32_t indices[4] = {0};
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = items[i].child;
    }
    builder->failed = builder->failed || !nd_reserve_more(&mesh->packs, 1);
    if (!builder->failed) {
        nd_pack_triangles(builder->shape, indices, count, &mesh->packs.items[mesh->packs.count++]);
    }
}

// Groups nearby triangles into packs, and computes the shape's bounds and digest on the way.
static bool build_packs(nd_shape *shape) {
    nd_mesh *mesh = &shape->mesh;
    nd_tree_item *items = nd_allocate(mesh->triangles.count * sizeof *items);
    if (!items) {
        return false;
    }
    shape->bounds = ND_EMPTY_BOUNDS;
    shape->digest = nd_hash_word(ND_HASH_SEED, shape->kind);
    for (uint32_t i = 0; i < mesh->triangles.count; i++) {
        items[i] = (nd_tree_item){ND_EMPTY_BOUNDS, i};
        for (int k = 0; k < 3; k++) {
            nd_vec3 corner = mesh->vertices.items[mesh->triangles.items[i].corners[k]];
            items[i].bounds = nd_bounds_include(items[i].bounds, corner);
            shape->digest = nd_hash_vector(shape->digest, corner);
        }
        shape->bounds = nd_bounds_union(shape->bounds, items[i].bounds);
    }
    pack_builder builder = {shape, false};
    nd_tree_cluster(items, mesh->triangles.count, add_pack, &builder);
    nd_deallocate(items);
    return !builder.failed;
}

static bool build_tree(nd_shape *shape) {
    nd_mesh *mesh = &shape->mesh;
    if (!build_packs(shape) ||
        !nd_tree_reserve(&mesh->tree, mesh->packs.count, mesh->packs.count)) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->packs.count; i++) {
        nd_tree_stage_leaf(&mesh->tree, i, nd_pack_bounds(&mesh->packs.items[i]));
    }
    nd_tree_build_staged(&mesh->tree);
    nd_free(&mesh->tree.items); // Only edits need these two arrays.
    nd_free(&mesh->tree.leaf_slots);
    nd_shape_finish_triangles(shape);
    return true;
}

static bool check_mesh(const nd_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                       uint32_t triangle_count, nd_error *error) {
    if (triangle_count < 1 || triangle_count > ND_MAX_MESH_TRIANGLES) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "a mesh needs from 1 to %d triangles, got %u",
                       ND_MAX_MESH_TRIANGLES, triangle_count);
    }
    for (uint32_t i = 0; i < 3 * triangle_count; i++) {
        if (indices[i] >= vertex_count) {
            return nd_fail(error, ND_ERROR_ARGUMENT,
                           "triangle %u uses vertex %u, but there are only %u", i / 3, indices[i],
                           vertex_count);
        }
    }
    return nd_check_points("vertex", vertices, vertex_count, error);
}

static bool build(nd_shape *shape, nd_surface *const *surfaces, nd_error *error) {
    if (shape->mesh.triangles.count == 0) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "none of the triangles has any area");
    }
    if (!nd_surface_map_build(&shape->surfaces, surfaces, shape->given_indices,
                              shape->mesh.triangles.count, error)) {
        return false;
    }
    if (!build_vertex_triangles(&shape->mesh) || !build_adjacency(shape) || !build_tree(shape)) {
        return nd_out_of_memory(error);
    }
    shape->digest = nd_surface_map_hash(&shape->surfaces, shape->digest);
    return true;
}

nd_shape *nd_mesh_create_with_surfaces(const nd_vec3 *vertices, uint32_t vertex_count,
                                       const uint32_t *indices, nd_surface *const *surfaces,
                                       uint32_t triangle_count, nd_error *error) {
    if (!check_mesh(vertices, vertex_count, indices, triangle_count, error)) {
        return NULL;
    }
    nd_shape *shape = nd_shape_allocate(ND_SHAPE_MESH, 0, error);
    if (!shape) {
        return NULL;
    }
    shape->mesh = (nd_mesh){.tree = ND_EMPTY_TREE};
    if (!gather_triangles(shape, vertices, vertex_count, indices, triangle_count)) {
        nd_out_of_memory(error);
    } else if (build(shape, surfaces, error)) {
        return shape;
    }
    nd_shape_release(shape);
    return NULL;
}

nd_shape *nd_mesh_create(const nd_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                         uint32_t triangle_count, nd_error *error) {
    return nd_mesh_create_with_surfaces(vertices, vertex_count, indices, NULL, triangle_count,
                                        error);
}
