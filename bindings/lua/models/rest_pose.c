// Lists a model's nodes with their places at rest, and finds which way a bone lies.
#include "rest_pose.h"

#include "functions.h"
#include "model.h"
#include "vec3.h"

static nd_point transform(const nd_model_matrix *matrix, nd_point p) {
    const float *m = matrix->m;
    return (nd_point){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12],
                      m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                      m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

// A weighted sum of points, in one node's own space.
typedef struct point_sum {
    nd_point total;
    double weight;
} point_sum;

// Adds each vertex of a node's primitive to the sums of the nodes that move it.
static void add_vertices(const nd_model *model, uint32_t node, const nd_model_primitive *primitive,
                         point_sum *sums) {
    uint32_t skin_index = primitive->joints ? model->nodes[node].skin : ND_MODEL_NONE;
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        nd_point p = script_widen(primitive->positions[i]);
        if (skin_index == ND_MODEL_NONE) {
            sums[node] =
                (point_sum){script_add_scaled(sums[node].total, p, 1), sums[node].weight + 1};
            continue;
        }
        const nd_model_skin *skin = &model->skins[skin_index];
        for (size_t k = 4 * i; k < 4 * i + 4; k++) {
            point_sum *sum = &sums[skin->joints[primitive->joints[k]]];
            nd_point local = transform(&skin->inverse_binds[primitive->joints[k]], p);
            sum->total = script_add_scaled(sum->total, local, primitive->weights[k]);
            sum->weight += primitive->weights[k];
        }
    }
}

// Takes a model, and returns a list of nadir.internal.RestNode.
static int rest_pose(lua_State *L) {
    const nd_placed_model *placed = &script_check_model(L, 1)->placed;
    const nd_model *model = placed->model;
    point_sum *sums = lua_newuserdatauv(L, model->node_count * sizeof *sums, 0);
    memset(sums, 0, model->node_count * sizeof *sums);
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t mesh = model->nodes[i].mesh;
        for (uint32_t k = 0; mesh != ND_MODEL_NONE && k < model->meshes[mesh].primitive_count;
             k++) {
            add_vertices(model, i, &model->primitives[model->meshes[mesh].first_primitive + k],
                         sums);
        }
    }
    lua_createtable(L, (int)model->node_count, 0);
    for (uint32_t i = 0; i < model->node_count; i++) {
        nd_model_matrix rest = nd_rest_matrix(placed, i);
        nd_point origin = {0, 0, 0};
        double scale = sums[i].weight > 0 ? 1 / sums[i].weight : 0;
        lua_createtable(L, 0, 4);
        lua_pushstring(L, model->nodes[i].name);
        lua_setfield(L, -2, "name");
        if (model->nodes[i].parent != ND_MODEL_NONE) {
            lua_rawgeti(L, -2, (lua_Integer)model->nodes[i].parent + 1);
            lua_setfield(L, -2, "parent");
        }
        script_push_vec3(L, transform(&rest, origin));
        lua_setfield(L, -2, "position");
        script_push_vec3(L, transform(&rest, script_add_scaled(origin, sums[i].total, scale)));
        lua_setfield(L, -2, "center");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void script_open_rest_pose(lua_State *L) {
    script_set_functions(L, (luaL_Reg[]){{"rest_pose", rest_pose}, {0}});
}
