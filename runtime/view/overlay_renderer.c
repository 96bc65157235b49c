// Draws an overlay. Its lines, text and panels are coloured vertices in one buffer, which one
// shader program draws with the font's atlas or with an image.
#include "overlay_renderer.h"

#include "errors.h"
#include "overlay_layout.h"
#include "shader_program.h"

#include <cglm/cglm.h>

// A line is moved towards the camera by this fraction of its distance, so that a line on a surface
// does not z-fight with it.
#define LINE_DEPTH_BIAS 0.002f

#define SEE_THROUGH_WIDTH 2.2f // The width of a line that shows through bodies, in UI units.

// If one overlay's glyphs overflow the atlas, its large text is magnified from smaller glyphs, but
// from none under this size, in pixels.
#define MIN_RASTER_SIZE 16

struct nd_overlay_renderer {
    GLuint vertex_array, buffer;
    nd_overlay_mesh mesh; // The lines in the world come first, and then triangles on the screen.
    uint32_t line_vertices;
    nd_overlay_textures textures;
    float alert_height;
};

nd_overlay_renderer *nd_overlay_renderer_create(nd_error *error) {
    nd_overlay_renderer *renderer = nd_allocate(sizeof *renderer);
    if (renderer) {
        renderer->mesh.font = nd_font_open();
    }
    if (!renderer || !renderer->mesh.font) {
        nd_overlay_renderer_destroy(renderer);
        nd_out_of_memory(error);
        return NULL;
    }
    glGenVertexArrays(1, &renderer->vertex_array);
    glGenBuffers(1, &renderer->buffer);
    glBindVertexArray(renderer->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->buffer);
    nd_set_vertex_attributes(0, 3, (int[]){3, 2, 4}, 0);
    return renderer;
}

void nd_overlay_renderer_destroy(nd_overlay_renderer *renderer) {
    if (renderer) {
        nd_font_close(renderer->mesh.font);
        nd_free(&renderer->mesh.vertices);
        nd_free(&renderer->mesh.image_runs);
        nd_overlay_textures_free(&renderer->textures);
        nd_deallocate(renderer);
    }
}

// Adds a line that shows through bodies, as a stroke on the screen. `ends` are in clip space. The
// line is first clipped to the four side planes of the frustum (Liang-Barsky).
static void add_see_through_line(nd_overlay_mesh *mesh, vec4 ends[2], nd_rgba color) {
    float range[2] = {0, 1}; // The part of the line that is left, as fractions of its length.
    for (int side = 0; side < 4; side++) {
        // `first` and `second` are the distances of the two ends from this plane, positive inside.
        float sign = side < 2 ? 1 : -1, first = ends[0][3] - sign * ends[0][side % 2],
              second = ends[1][3] - sign * ends[1][side % 2], crossing = first / (first - second);
        range[0] = first > 0 ? range[0] : second > 0 ? glm_max(range[0], crossing) : 1;
        range[1] = second > 0 ? range[1] : first > 0 ? glm_min(range[1], crossing) : 0;
    }
    if (!(range[0] < range[1])) {
        return;
    }
    float x[2], y[2];
    for (int i = 0; i < 2; i++) {
        vec4 at;
        glm_vec4_lerp(ends[0], ends[1], range[i], at);
        x[i] = mesh->width * (1 + at[0] / at[3]) / 2;
        y[i] = mesh->height * (1 - at[1] / at[3]) / 2;
    }
    nd_overlay_mesh_stroke(mesh, (nd_screen_box){x[0], y[0], x[1] - x[0], y[1] - y[0]},
                           SEE_THROUGH_WIDTH, color);
}

// Adds either the overlay's see-through lines or its ordinary lines, as `see_through` says.
static void add_lines(nd_overlay_mesh *mesh, const nd_frame *frame, bool see_through,
                      mat4 to_clip) {
    for (uint32_t i = 0; i < frame->overlay->lines.count; i++) {
        const nd_line *line = &frame->overlay->lines.items[i];
        vec4 ends[2];
        for (int k = 0; k < 2 && line->see_through == see_through; k++) {
            nd_point at = line->ends[k], camera = frame->camera.position;
            nd_overlay_vertex end = {
                {(float)(at.x - camera.x), (float)(at.y - camera.y), (float)(at.z - camera.z)},
                {-1, -1},
                line->color};
            glm_vec3_scale(end.position, 1 - LINE_DEPTH_BIAS, end.position);
            glm_vec4(end.position, 1, ends[k]);
            if (see_through) {
                glm_mat4_mulv(to_clip, ends[k], ends[k]);
            } else {
                nd_overlay_mesh_vertex(mesh, end);
            }
        }
        if (see_through && line->see_through) {
            add_see_through_line(mesh, ends, line->color);
        }
    }
}

static void build_mesh(nd_overlay_renderer *renderer, const nd_frame *frame, mat4 to_clip) {
    nd_overlay_mesh *mesh = &renderer->mesh;
    mesh->vertices.count = mesh->image_runs.count = renderer->line_vertices = 0;
    mesh->out_of_memory = false;
    renderer->alert_height = 0;
    if (frame->overlay) {
        add_lines(mesh, frame, false, to_clip);
        renderer->line_vertices = mesh->vertices.count;
        add_lines(mesh, frame, true, to_clip);
        renderer->alert_height = nd_lay_out_overlay(mesh, &renderer->textures, frame, to_clip);
    }
}

bool nd_overlay_renderer_prepare(nd_overlay_renderer *renderer, const nd_frame *frame,
                                 mat4 world_to_clip, nd_viewport viewport) {
    nd_overlay_mesh *mesh = &renderer->mesh;
    mesh->scale = viewport.scale;
    mesh->width = (float)viewport.width / viewport.scale;
    mesh->height = (float)viewport.height / viewport.scale;
    mesh->max_raster_size = ND_MAX_RASTER_SIZE;
    nd_overlay_textures_age(&renderer->textures);
    build_mesh(renderer, frame, world_to_clip);
    // The atlas may have been full of earlier frames' glyphs, so the first retry is at full size.
    for (int size = ND_MAX_RASTER_SIZE;
         size >= MIN_RASTER_SIZE && nd_font_empty_if_full(mesh->font); size /= 2) {
        mesh->max_raster_size = (float)size;
        build_mesh(renderer, frame, world_to_clip);
    }
    glBindBuffer(GL_ARRAY_BUFFER, renderer->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)nd_bytes(&mesh->vertices), mesh->vertices.items,
                 GL_STREAM_DRAW);
    return !mesh->out_of_memory;
}

float nd_overlay_renderer_alert_height(const nd_overlay_renderer *renderer) {
    return renderer->alert_height;
}

// Draws the vertices from `first` up to `end`, with an image or, if `image` is 0, with the atlas.
// Returns the number of draw calls.
static int draw_run(const nd_overlay_renderer *renderer, GLuint program, GLenum primitive,
                    uint32_t first, uint32_t end, GLuint image) {
    if (first == end) {
        return 0;
    }
    glBindTexture(GL_TEXTURE_2D, image ? image : nd_font_atlas(renderer->mesh.font));
    glUniform1i(glGetUniformLocation(program, "is_image"), image != 0);
    glDrawArrays(primitive, (GLint)first, (GLsizei)(end - first));
    return 1;
}

int nd_overlay_renderer_draw(const nd_overlay_renderer *renderer, GLuint program,
                             mat4 world_to_clip, nd_viewport viewport) {
    const nd_overlay_mesh *mesh = &renderer->mesh;
    GLint to_clip = glGetUniformLocation(program, "to_clip");
    glUseProgram(program);
    glBindVertexArray(renderer->vertex_array);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glUniformMatrix4fv(to_clip, 1, GL_FALSE, world_to_clip[0]);
    uint32_t done = renderer->line_vertices;
    int calls = draw_run(renderer, program, GL_LINES, 0, done, 0);

    mat4 units_to_clip;
    glm_ortho(0, (float)viewport.width / viewport.scale, (float)viewport.height / viewport.scale, 0,
              -1, 1, units_to_clip);
    glUniformMatrix4fv(to_clip, 1, GL_FALSE, units_to_clip[0]);
    glDisable(GL_DEPTH_TEST);
    for (uint32_t i = 0; i < mesh->image_runs.count; i++) {
        nd_image_run run = mesh->image_runs.items[i];
        calls += draw_run(renderer, program, GL_TRIANGLES, done, run.first, 0);
        done = run.first + run.count;
        calls += draw_run(renderer, program, GL_TRIANGLES, run.first, done, run.texture);
    }
    calls += draw_run(renderer, program, GL_TRIANGLES, done, mesh->vertices.count, 0);
    glDisable(GL_BLEND);
    return calls;
}
