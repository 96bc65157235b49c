// Sets the materials of models, and issues their draw calls.
#include "model_renderer.h"

#include "errors.h"
#include "shader_program.h"

// A blended pixel with less alpha than this changes no 8-bit colour, and so hides nothing.
#define MIN_VISIBLE_ALPHA (1.0f / 255)

typedef enum pass {
    SHADOW_PASS,
    OPAQUE_PASS,
    ONE_SURFACE_PASS, // A translucent instance.
    BLENDED_PASS,     // A blended primitive of an opaque instance.
} pass;

nd_model_program nd_locate_model_uniforms(GLuint program) {
#define LOCATE(name) .name = glGetUniformLocation(program, #name)
    return (nd_model_program){LOCATE(first_record), LOCATE(vertex_count), LOCATE(has_colors),
                              LOCATE(base_color),   LOCATE(emission),     LOCATE(alpha_cutoff),
                              LOCATE(blended),      LOCATE(unlit)};
#undef LOCATE
}

static void create_textures(nd_model_renderer *renderer) {
    static const uint8_t white[] = {255, 255, 255, 255};
    renderer->pose_table = nd_create_plain_texture();
    renderer->white_texture = nd_create_plain_texture();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, white);
}

bool nd_model_renderer_prepare(nd_model_renderer *renderer, const nd_frame *frame,
                               const nd_camera_matrices *camera, nd_error *error) {
    nd_model_draws *draws = &renderer->draws;
    if (!nd_collect_models(draws, &renderer->cache, frame, camera)) {
        return nd_out_of_memory(error);
    }
    if (draws->draws.count == 0) {
        return true;
    }
    // The table's links are floats, which count exactly to 2^24 texels, or this many rows.
    GLint max_rows = (1 << 24) / ND_TABLE_WIDTH, max_side;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
    GLint rows = (GLint)((draws->table.count + ND_TABLE_WIDTH - 1) / ND_TABLE_WIDTH);
    if (rows > max_rows || rows > max_side) {
        return nd_fail(error, ND_ERROR_LIMIT, "too many meshes and bones are in view: %u meshes",
                       draws->draws.count);
    }
    if (!renderer->pose_table) {
        create_textures(renderer);
    }
    glBindTexture(GL_TEXTURE_2D, renderer->pose_table);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, ND_TABLE_WIDTH, rows, 0, GL_RGBA, GL_FLOAT,
                 draws->table.items);
    nd_bind_texture(ND_POSE_TABLE_UNIT, renderer->pose_table);
    return true;
}

static GLuint find_or_create_sampler(nd_model_renderer *renderer, nd_model_texture texture) {
    static const GLint wraps[] = {[ND_WRAP_REPEAT] = GL_REPEAT,
                                  [ND_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [ND_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    GLuint *sampler =
        &renderer->samplers[texture.wrap_u][texture.wrap_v][texture.nearest][texture.mipmaps];
    if (!*sampler) {
        GLint filter = texture.nearest ? GL_NEAREST : GL_LINEAR;
        GLint mipmap_filter = texture.nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR;
        glGenSamplers(1, sampler);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[texture.wrap_u]);
        glSamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[texture.wrap_v]);
        glSamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, filter);
        glSamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER,
                            texture.mipmaps ? mipmap_filter : filter);
    }
    return *sampler;
}

static void bind_material_texture(nd_model_renderer *renderer, GLuint unit,
                                  const nd_model_draw *draw, nd_model_texture texture) {
    bool has_image = texture.image != ND_MODEL_NONE;
    nd_bind_texture(unit, has_image ? draw->textures[texture.image] : renderer->white_texture);
    glBindSampler(unit, has_image ? find_or_create_sampler(renderer, texture) : 0);
}

static float alpha_cutoff(const nd_model_material *material, pass current) {
    switch (material->alpha_mode) {
    case ND_ALPHA_OPAQUE:
        break;
    case ND_ALPHA_MASK:
        return material->alpha_cutoff;
    case ND_ALPHA_BLEND:
        return current == SHADOW_PASS   ? ND_SHADOW_ALPHA
               : current == OPAQUE_PASS ? ND_SOLID_ALPHA
                                        : MIN_VISIBLE_ALPHA;
    }
    return 0;
}

// Binds a primitive with its material.
static void bind_draw(nd_model_renderer *renderer, const nd_model_program *program,
                      const nd_model_draw *draw, pass current) {
    const nd_model_material *material = draw->material;
    GLuint morph_table = draw->cached->morph_table;
    glBindVertexArray(draw->cached->vertex_array);
    glFrontFace(draw->mirrored ? GL_CW : GL_CCW);
    nd_bind_texture(ND_MORPH_TABLE_UNIT, morph_table ? morph_table : renderer->white_texture);
    bind_material_texture(renderer, ND_BASE_TEXTURE_UNIT, draw, material->texture);
    bind_material_texture(renderer, ND_EMISSION_TEXTURE_UNIT, draw, material->emission_texture);
    glUniform1i(program->vertex_count, (GLint)draw->primitive->vertex_count);
    glUniform1i(program->has_colors, draw->primitive->colors != NULL);
    glUniform4fv(program->base_color, 1, material->color);
    glUniform3fv(program->emission, 1, material->emission);
    glUniform1f(program->alpha_cutoff, alpha_cutoff(material, current));
    glUniform1i(program->blended, material->alpha_mode == ND_ALPHA_BLEND);
    glUniform1i(program->unlit, material->unlit);
}

static void draw_copies(const nd_model_draw *draw, uint32_t copies) {
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * draw->primitive->triangle_count),
                            GL_UNSIGNED_INT, NULL, (GLsizei)copies);
}

// Draws the sides of the bound primitive that its material has, and returns the number of calls.
static int draw_sides(const nd_model_draw *draw, uint32_t copies, pass current) {
    if (!draw->material->double_sided || current == SHADOW_PASS) {
        draw_copies(draw, copies);
        return 1;
    }
    if (current == BLENDED_PASS) { // The far side of a closed mesh must be blended first.
        glCullFace(GL_FRONT);
        draw_copies(draw, copies);
        glCullFace(GL_BACK);
        draw_copies(draw, copies);
        return 2;
    }
    glDisable(GL_CULL_FACE);
    draw_copies(draw, copies);
    glEnable(GL_CULL_FACE);
    return 1;
}

// Draws a list's entries from `first` to just before `end`. Returns the number of draw calls.
static int draw_entries(nd_model_renderer *renderer, const nd_draw_list *list, uint32_t first,
                        uint32_t end, pass current) {
    const nd_model_program *program =
        current == SHADOW_PASS ? &renderer->shadow_program : &renderer->lit_program;
    const nd_draw_entry *entries = list->entries.items;
    int calls = 0;
    while (first < end) {
        uint32_t next = first + 1;
        while (next < end && entries[next].key == entries[first].key) {
            next++;
        }
        const nd_model_draw *draw = &renderer->draws.draws.items[entries[first].draw];
        bind_draw(renderer, program, draw, current);
        glUniform1i(program->first_record, (GLint)(list->first_record + first * ND_RECORD_TEXELS));
        calls += draw_sides(draw, next - first, current);
        first = next;
    }
    glFrontFace(GL_CCW);
    return calls;
}

int nd_draw_model_shadows(nd_model_renderer *renderer) {
    const nd_draw_list *list = &renderer->draws.shadow;
    return draw_entries(renderer, list, 0, list->entries.count, SHADOW_PASS);
}

int nd_draw_opaque_models(nd_model_renderer *renderer) {
    const nd_draw_list *list = &renderer->draws.opaque;
    return draw_entries(renderer, list, 0, list->entries.count, OPAQUE_PASS);
}

// Finds the group's nearest depth at each pixel, and then blends only the surface at that depth.
// The offset hides a ghost wherever it coincides with its opaque original.
static int draw_nearest_surface(nd_model_renderer *renderer, uint32_t first, uint32_t end) {
    const nd_draw_list *list = &renderer->draws.translucent;
    glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1, 2);
    glDepthMask(GL_TRUE);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    int calls = draw_entries(renderer, list, first, end, ONE_SURFACE_PASS);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_FALSE);
    calls += draw_entries(renderer, list, first, end, ONE_SURFACE_PASS);
    glDisable(GL_POLYGON_OFFSET_FILL);
    return calls;
}

int nd_draw_translucent_group(nd_model_renderer *renderer, const nd_translucent_group *group) {
    uint32_t end = group->first + group->count;
    if (group->one_surface) {
        return draw_nearest_surface(renderer, group->first, end);
    }
    glDepthFunc(GL_LESS); // The opaque pass has drawn the primitive's solid pixels.
    int calls =
        draw_entries(renderer, &renderer->draws.translucent, group->first, end, BLENDED_PASS);
    glDepthFunc(GL_LEQUAL);
    return calls;
}

void nd_model_renderer_free(nd_model_renderer *renderer) {
    nd_model_cache_free(&renderer->cache);
    nd_model_draws_free(&renderer->draws);
}
