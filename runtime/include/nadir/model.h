// Models: everything that a glTF, GLB, OBJ or STL file says about how something looks and moves.
// This header is part of the same library as nadir/assets.h.
//
// A model is immutable and reference-counted, and is read as plain arrays. The importer has checked
// that every index is in range and every number is finite, so readers need not. Axes and units are
// the file's own: +Y is up, and the front of a glTF model is +Z. Colours are linear, not sRGB.
#ifndef NADIR_MODEL_H
#define NADIR_MODEL_H

#include "nadir/assets.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MAX_MODEL_NODES 1000000    // Nodes in a model.
#define ND_MAX_MODEL_DEPTH 256        // Levels in a model's hierarchy of nodes.
#define ND_MAX_MODEL_VERTICES 8000000 // Vertices in a model, counted again for each morph target.
#define ND_MAX_MODEL_KEYS 16000000    // Numbers in all of a model's animation keys.
#define ND_MAX_MODEL_IMAGES 256       // Images in a model.
#define ND_MAX_TEXTURE_SIDE 8192      // Pixels along each side of an image.
#define ND_MAX_MODEL_PIXELS 268435456 // Pixels in all of a model's images: 1 GiB once decoded.
#define ND_MAX_SKIN_JOINTS 256        // Joints (bones) in a skin.
#define ND_MAX_MODEL_BYTES 2000000000 // Memory that a model's arrays take.
#define ND_MAX_MORPH_TARGETS 64       // Morph targets in a mesh.

#define ND_MODEL_NONE UINT32_MAX // An index that refers to nothing.

// An affine transform as a 4x4 matrix in column-major order, as in glTF and OpenGL. The translation
// is m[12], m[13] and m[14].
typedef struct nd_model_matrix {
    float m[16];
} nd_model_matrix;

typedef enum nd_json_kind {
    ND_JSON_NULL,
    ND_JSON_BOOLEAN,
    ND_JSON_NUMBER,
    ND_JSON_STRING,
    ND_JSON_LIST,
    ND_JSON_OBJECT,
} nd_json_kind;

// A custom property, from glTF's "extras". It is a JSON value.
typedef struct nd_model_property {
    nd_json_kind kind;
    const char *key;                       // Its name in its object, or NULL in a list.
    double number;                         // A number's value, or 0 or 1 for a boolean.
    const char *string;                    // A string's value.
    const struct nd_model_property *items; // The contents of a list or an object.
    uint32_t count;
} nd_model_property;

typedef struct nd_model_node {
    const char *name;     // "" if the file gives the node no name. Names need not be unique.
    uint32_t parent;      // Less than this node's own index, or ND_MODEL_NONE for a root.
    uint32_t descendants; // The number of nodes under this one. They come next in the list.
    // The rest pose, relative to the parent: scale, then rotation, then translation.
    nd_vec3 translation;
    nd_quat rotation;
    nd_vec3 scale;
    nd_model_matrix local; // The same pose as a matrix.
    nd_model_matrix rest; // The rest pose relative to the model: the parent's `rest` times `local`.
    uint32_t mesh;        // Or ND_MODEL_NONE.
    // Or ND_MODEL_NONE. With a skin, the mesh ignores this node's transform. A vertex is then at
    // the weighted sum of (the joint node's matrix in the model) * (its inverse bind matrix) *
    // position.
    uint32_t skin;
    // This node's morph weights, one for each target of its mesh, start here in nd_model.weights.
    uint32_t first_weight, weight_count;
    // The bounding box of this node's own mesh in the model, at rest, with its skin and morph
    // weights applied. `low` is above `high` if the node has no triangles.
    nd_vec3 low, high;
    bool is_joint;                   // Whether a skin uses this node as a bone.
    bool is_camera_or_light;         // Nadir reads nothing else of either.
    const nd_model_property *extras; // An object of custom properties, or NULL.
} nd_model_node;

// What a morph target adds to each vertex at a weight of 1. Either array may be NULL.
typedef struct nd_morph_target {
    const nd_vec3 *positions, *normals;
} nd_morph_target;

// Triangles that share one material. Each vertex array has `vertex_count` entries.
typedef struct nd_model_primitive {
    uint32_t vertex_count, triangle_count; // Neither is 0.
    const nd_vec3 *positions;
    const nd_vec3 *normals; // Never NULL: a file with no normals is given flat ones.
    const float *uvs;       // Two for each vertex, or NULL. (0, 0) is the image's top left corner.
    const float *colors;    // Four for each vertex, as linear RGBA, or NULL.
    const uint16_t *joints; // Four for each vertex, as indices into the skin's joints, or NULL.
    const float *weights;   // Four for each vertex, which sum to 1. NULL if `joints` is.
    // Three for each triangle, counter-clockwise as seen from the front. A node matrix with a
    // negative determinant reverses that order.
    const uint32_t *indices;
    const nd_morph_target *targets; // As many as the mesh's `target_count`.
    uint32_t material;              // Always valid: the importer adds a default material.
    bool has_colors; // Whether the file has vertex colours, which an nd_asset's model leaves out.
} nd_model_primitive;

typedef struct nd_model_mesh {
    uint32_t first_primitive,
        primitive_count; // A range of nd_model.primitives, which may be empty.
    uint32_t target_count;
} nd_model_mesh;

typedef enum nd_texture_wrap {
    ND_WRAP_REPEAT,
    ND_WRAP_CLAMP,
    ND_WRAP_MIRROR,
} nd_texture_wrap;

// An sRGB image, and how to sample it.
typedef struct nd_model_texture {
    uint32_t image; // ND_MODEL_NONE if there is no texture.
    nd_texture_wrap wrap_u, wrap_v;
    bool nearest; // Whether a magnified image shows square pixels instead of being blended.
    bool mipmaps; // Whether a minified image uses mipmaps.
} nd_model_texture;

typedef enum nd_alpha_mode {
    ND_ALPHA_OPAQUE, // Alpha is ignored.
    ND_ALPHA_MASK, // A pixel is opaque if its alpha is at least `alpha_cutoff`, and else not drawn.
    ND_ALPHA_BLEND,
} nd_alpha_mode;

typedef struct nd_model_material {
    const char *name; // "" if it has none.
    float color[4];   // Linear RGBA. It is multiplied by `texture` and by the vertex colour.
    nd_model_texture texture;
    float emission[3]; // Linear RGB, which may exceed 1. It is multiplied by `emission_texture`.
    nd_model_texture emission_texture;
    nd_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    bool unlit;      // Whether the colour is shown as it is, with no lighting.
    bool is_default; // Whether the importer added it, for triangles that have no material.
    const nd_model_property *extras; // An object of custom properties, or NULL.
} nd_model_material;

// A PNG or JPEG file, still encoded. Only its header has been read.
typedef struct nd_model_image {
    const char *name; // Its path, or a description if it is embedded. For messages.
    nd_file_bytes file;
    uint32_t width, height;
} nd_model_image;

typedef struct nd_model_skin {
    uint32_t joint_count;
    const uint32_t *joints; // The node of each joint.
    const nd_model_matrix *inverse_binds;
} nd_model_skin;

typedef enum nd_channel_path {
    ND_CHANNEL_TRANSLATION,
    ND_CHANNEL_ROTATION,
    ND_CHANNEL_SCALE,
    ND_CHANNEL_WEIGHTS,
} nd_channel_path;

typedef enum nd_interpolation {
    ND_INTERPOLATION_STEP,
    ND_INTERPOLATION_LINEAR, // Spherical, for a rotation.
    ND_INTERPOLATION_CUBIC,  // A cubic Hermite spline, as in glTF's CUBICSPLINE.
} nd_interpolation;

// The keys of one property of one node.
typedef struct nd_model_channel {
    uint32_t node;
    nd_channel_path path;
    nd_interpolation interpolation;
    uint32_t key_count; // At least 1.
    uint32_t width;     // Floats in a value: 3, 4 (x, y, z, w), or the node's `weight_count`.
    const float *times; // In seconds. They never decrease, but two may be equal.
    // One value for each key. A cubic channel has three: in-tangent, value and out-tangent, with
    // the tangents per second.
    const float *values;
} nd_model_channel;

typedef struct nd_model_clip {
    const char *name; // The file's, or "clip1", "clip2" and so on if it gives none.
    float duration;   // The time of the last key, in seconds. It may be 0.
    uint32_t channel_count;
    const nd_model_channel *channels;
} nd_model_clip;

typedef struct nd_model {
    const nd_model_node *nodes; // In depth-first order, so a parent comes before its children.
    const nd_model_mesh *meshes;
    const nd_model_primitive *primitives;
    const nd_model_material *materials;
    const nd_model_image *images;
    const nd_model_skin *skins;
    const nd_model_clip *clips;
    const float *weights;     // The morph weights of all nodes, at rest.
    const char *const *files; // The paths of the other files that were read.
    uint32_t node_count, mesh_count, primitive_count, material_count, image_count, skin_count,
        clip_count, weight_count, file_count;
    nd_vec3 low, high; // The bounding box at rest. Both are zero if there are no triangles.
    uint64_t id;       // Different for every model that the process imports, and never 0.
} nd_model;

// Imports a model, and returns it with one reference, or NULL on failure. The arguments are those
// of nd_import_asset. The model keeps no pointer into `file` or into what `read` returns.
nd_model *nd_import_model(const char *path, nd_file_bytes file, nd_file_reader *read, void *context,
                          nd_error *error);

// These add and remove a reference, as nd_shape_retain and nd_shape_release do. Both accept NULL.
nd_model *nd_model_retain(const nd_model *model);
void nd_model_release(const nd_model *model);

// Decodes an image into `width` * `height` pixels of 8-bit sRGB and alpha, row by row from the top
// left. Returns NULL on failure. Release the pixels with free().
uint8_t *nd_model_decode_image(const nd_model_image *image, nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
