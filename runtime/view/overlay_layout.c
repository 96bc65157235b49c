// Finds the box of each item that has none of its own, and gives text a backing that it can be read
// on.
#include "overlay_layout.h"

#include "text_layout.h"

#include <cglm/cglm.h>
#include <stdio.h>

// Sizes in UI units, for text of the default size.
#define MARGIN 14
#define BAR_WIDTH 180
#define BAR_GAP 2 // Between a bar and the next row.
#define PADDING 5 // From the left edge of a bar or a backing to its text.

// On a screen smaller than this, in UI units, the column and alerts shrink in proportion. They stop
// at the smallest text that can be read. That is in UI units too, so a larger scale always enlarges
// them.
#define FULL_SIZE_WIDTH 640
#define FULL_SIZE_HEIGHT 480
#define MIN_ZOOM (11.0f / ND_DEFAULT_TEXT_SIZE)

#define MAX_ALERT_SHARE 0.6f // An alert shrinks until it takes no more of the screen's height.
#define DARK_TEXT_LUMA 0.25f // Darker text than this gets a light backing.
#define BACKING_ALPHA 0.6f

static const nd_rgba WHITE = {1, 1, 1, 1}, EMPTY_BAR = {0, 0, 0, 0.45f},
                     ALERT_PANEL = {0.55f, 0.07f, 0.07f, 0.92f}, DAMAGED_IMAGE = {1, 0, 1, 1};

typedef struct layout {
    nd_overlay_mesh *mesh;
    const stbtt_fontinfo *typeface;
    float zoom;         // Scales the column and alerts. At most 1.
    float column_top;   // Where the column's next row goes.
    float alert_bottom; // Where the next alert ends.
} layout;

// Adds text on a translucent backing. `box` is the text's own.
static void add_backed_text(layout *self, const char *text, nd_screen_box box, nd_text_style style,
                            float corner_radius) {
    nd_rgba color = style.color;
    float luma = 0.299f * color.red + 0.587f * color.green + 0.114f * color.blue, // Rec. 601.
        shade = luma < DARK_TEXT_LUMA ? 1 : 0.06f, gap = (ND_LINE_SPACING - 1) * style.size,
          padding = PADDING * style.size / ND_DEFAULT_TEXT_SIZE;
    if (box.width > 0) {
        nd_overlay_mesh_rect(self->mesh,
                             (nd_screen_box){box.x - padding, box.y - gap / 2,
                                             box.width + 2 * padding, box.height + gap},
                             corner_radius,
                             (nd_rgba){shade, shade, shade, BACKING_ALPHA * color.alpha});
    }
    style.shadow = false;
    nd_overlay_mesh_text(self->mesh, self->typeface, text, box, &style);
}

// Adds a row of text, or a bar, to the column at the top left.
static void add_row(layout *self, const nd_item *item, const char *text) {
    float margin = MARGIN * self->zoom, padding = PADDING * self->zoom;
    nd_text_style style = item->style;
    style.size *= self->zoom;
    style.wrap_width = fmaxf(self->mesh->width - 2 * (margin + padding), 1);
    nd_screen_box box = nd_measure_text(self->typeface, text, &style);
    float gap = (ND_LINE_SPACING - 1) * style.size;
    box.x = margin + padding;
    box.y = self->column_top + gap / 2;
    if (item->kind == ND_ITEM_BAR) {
        nd_screen_box bar = {margin, self->column_top, BAR_WIDTH * self->zoom,
                             style.size + gap - BAR_GAP * self->zoom};
        nd_overlay_mesh_rect(self->mesh, bar, 0, EMPTY_BAR);
        bar.width *= glm_clamp_zo(item->fill);
        nd_overlay_mesh_rect(self->mesh, bar, 0, style.color);
        style.color = WHITE;
        nd_overlay_mesh_text(self->mesh, self->typeface, text, box, &style);
    } else {
        add_backed_text(self, text, box, style, 0);
    }
    self->column_top += box.height + gap;
}

// Centres text above a point in the world, unless that is off the screen or behind the camera.
static void add_tag(layout *self, const nd_item *item, const char *text, nd_point camera,
                    mat4 to_clip) {
    nd_point at = item->place;
    vec4 clip = {(float)(at.x - camera.x), (float)(at.y - camera.y), (float)(at.z - camera.z), 1};
    glm_mat4_mulv(to_clip, clip, clip);
    if (!(fabsf(clip[0]) < clip[3] && fabsf(clip[1]) < clip[3])) {
        return;
    }
    nd_text_style style = item->style;
    style.size *= self->zoom;
    nd_screen_box box = nd_measure_text(self->typeface, text, &style);
    box.x = (self->mesh->width * (1 + clip[0] / clip[3]) - box.width) / 2;
    box.y = self->mesh->height * (1 - clip[1] / clip[3]) / 2 - box.height -
            (ND_LINE_SPACING - 1) * style.size;
    add_backed_text(self, text, box, style, PADDING * self->zoom);
}

// Adds a panel across the bottom of the screen, above any earlier ones.
static void add_alert(layout *self, const char *text) {
    nd_overlay_mesh *mesh = self->mesh;
    nd_text_style style = {.color = WHITE, .shadow = true};
    float zoom = self->zoom, margin, height;
    do {
        margin = MARGIN * zoom;
        style.size = ND_DEFAULT_TEXT_SIZE * zoom;
        style.wrap_width = fmaxf(mesh->width - 2 * margin, 1);
        height = nd_measure_text(self->typeface, text, &style).height + 2 * margin;
        zoom *= 0.9f;
    } while (height > MAX_ALERT_SHARE * mesh->height && zoom * mesh->scale >= MIN_ZOOM);
    float top = fmaxf(self->alert_bottom - height, 0);
    nd_overlay_mesh_rect(mesh, (nd_screen_box){0, top, mesh->width, self->alert_bottom - top}, 0,
                         ALERT_PANEL);
    nd_overlay_mesh_text(mesh, self->typeface, text, (nd_screen_box){margin, top + margin, 0, 0},
                         &style);
    self->alert_bottom = top;
}

static void add_image(layout *self, const nd_item *item, nd_overlay_textures *textures) {
    const nd_overlay_texture *entry = nd_overlay_textures_get(textures, item->image);
    if (!entry) {
        self->mesh->out_of_memory = true;
    } else if (entry->texture) {
        nd_overlay_mesh_image(self->mesh, item->box, entry->texture, item->style.color);
    } else {
        nd_overlay_mesh_rect(self->mesh, item->box, 0, DAMAGED_IMAGE);
    }
}

// Adds an alert for each image that this overlay shows and that could not be decoded.
static void report_damaged_images(layout *self, const nd_overlay_textures *textures) {
    for (uint32_t i = 0; i < textures->count; i++) {
        const nd_overlay_texture *entry = &textures->items[i];
        if (!entry->texture && entry->age == 0) {
            char text[sizeof entry->image->name + 100];
            snprintf(text, sizeof text, "%s: the image is damaged (%s)", entry->image->name,
                     entry->failure ? entry->failure : "no cause given");
            add_alert(self, text);
        }
    }
}

float nd_lay_out_overlay(nd_overlay_mesh *mesh, nd_overlay_textures *textures,
                         const nd_frame *frame, mat4 world_to_clip) {
    const nd_overlay *overlay = frame->overlay;
    float fit = fminf(mesh->width / FULL_SIZE_WIDTH, mesh->height / FULL_SIZE_HEIGHT),
          zoom = fminf(fmaxf(fit, MIN_ZOOM), 1);
    layout self = {mesh, &overlay->typeface, zoom, MARGIN * zoom, mesh->height};
    for (uint32_t i = 0; i < overlay->items.count; i++) {
        const nd_item *item = &overlay->items.items[i];
        const char *text = overlay->characters.items + item->text_offset;
        switch (item->kind) {
        case ND_ITEM_STROKE:
            nd_overlay_mesh_stroke(mesh, item->box, item->thickness, item->style.color);
            break;
        case ND_ITEM_RECT:
            nd_overlay_mesh_rect(mesh, item->box, item->corner_radius, item->style.color);
            break;
        case ND_ITEM_IMAGE:
            add_image(&self, item, textures);
            break;
        case ND_ITEM_TEXT:
            nd_overlay_mesh_text(mesh, self.typeface, text, item->box, &item->style);
            break;
        case ND_ITEM_STACKED:
        case ND_ITEM_BAR:
            add_row(&self, item, text);
            break;
        case ND_ITEM_TAG:
            add_tag(&self, item, text, frame->camera.position, world_to_clip);
            break;
        case ND_ITEM_ALERT:
            add_alert(&self, text);
            break;
        }
    }
    report_damaged_images(&self, textures);
    return mesh->height - self.alert_bottom;
}
