// Morphs, skins and places one vertex of a model. For the shadow map, `to_clip` is the sun's matrix.

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in vec4 vertex_joints;
layout(location = 5) in vec4 vertex_weights;

uniform mat4 to_clip;
// Each instance's record, and the joints and morph weights that it points to: see model_draws.h.
uniform highp sampler2D pose_table;
uniform int first_record; // The texel at which the record of this call's first instance starts.
// For each target and then each vertex, what is added to the position and to the normal.
uniform highp sampler2D morph_table;
uniform int vertex_count;
uniform bool has_colors;

out vec3 position;
out vec3 normal;
out vec2 uv;
out vec4 color;
flat out float instance_alpha;

const int TABLE_WIDTH = 2048; // ND_TABLE_WIDTH in model_cache.h.
const int RECORD_TEXELS = 5;

vec4 read_table(highp sampler2D table, int texel) {
    return texelFetch(table, ivec2(texel % TABLE_WIDTH, texel / TABLE_WIDTH), 0);
}

// Reads an affine transform, which is stored as three rows.
mat3x4 read_rows(int texel) {
    return mat3x4(read_table(pose_table, texel), read_table(pose_table, texel + 1),
                  read_table(pose_table, texel + 2));
}

// A normal is transformed by the cofactor matrix, which keeps it square to a stretched surface.
void transform(mat3x4 rows, inout vec3 point, inout vec3 n) {
    vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
    point = vec4(point, 1.0) * rows;
    n = n * mat3(cross(y, z), cross(z, x), cross(x, y)) * (dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0);
}

void main() {
    int record = first_record + RECORD_TEXELS * gl_InstanceID;
    vec4 tint = read_table(pose_table, record + 3);
    ivec4 links = ivec4(read_table(pose_table, record + 4));
    int first_joint = links.x, first_morph = links.y, morph_count = links.z;

    vec3 point = vertex_position, n = vertex_normal;
    for (int i = 0; i < morph_count; i++) {
        vec2 morph = read_table(pose_table, first_morph + i).xy; // The target, and its weight.
        int texel = 2 * (int(morph.x) * vertex_count + gl_VertexID);
        point += morph.y * read_table(morph_table, texel).xyz;
        n += morph.y * read_table(morph_table, texel + 1).xyz;
    }
    if (first_joint >= 0) {
        ivec4 joints = first_joint + 3 * ivec4(vertex_joints);
        transform(vertex_weights.x * read_rows(joints.x) + vertex_weights.y * read_rows(joints.y) +
                      vertex_weights.z * read_rows(joints.z) + vertex_weights.w * read_rows(joints.w),
                  point, n);
    }
    transform(read_rows(record), point, n);

    position = point;
    normal = n * inversesqrt(max(dot(n, n), 1e-36));
    uv = vertex_uv;
    color = vec4(from_srgb(tint.rgb), 1.0) * (has_colors ? vertex_color : vec4(1.0));
    instance_alpha = tint.a;
    gl_Position = to_clip * vec4(point, 1.0);
}
