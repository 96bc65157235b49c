// Polls the gamepads through GLFW, and reports what has changed.
#include "gamepads.h"

#include <stdio.h>
#include <string.h>

// clang-format off
#define EACH_FUNCTION(apply) \
    apply(glfwGetGamepadState) apply(glfwGetJoystickGUID) apply(glfwGetJoystickName) \
    apply(glfwUpdateGamepadMappings)
// clang-format on
ND_FUNCTION_TABLE(glfw, EACH_FUNCTION)

// Where the events of one slot go.
typedef struct event_target {
    nd_gamepad_handler *handler;
    void *context;
    int slot;
} event_target;

static void send_event(const event_target *target, nd_gamepad_event event) {
    event.slot = target->slot;
    target->handler(target->context, &event);
}

// An nd_control_handler whose context is an event_target.
static void send_control(void *target, const char *control, float value) {
    send_event(target,
               (nd_gamepad_event){.type = ND_GAMEPAD_CONTROL, .control = control, .value = value});
}

// Reports how a slot has changed. A device that gains a mapping is reported as connected anew.
static void report_slot(event_target *target, const nd_gamepad_slot *before,
                        const nd_gamepad_slot *now) {
    if (strcmp(before->guid, now->guid) == 0 && before->has_mapping == now->has_mapping) {
        nd_gamepad_report(&before->state, &now->state, send_control, target);
        return;
    }
    const nd_gamepad at_rest = {0};
    if (before->guid[0]) {
        nd_gamepad_report(&before->state, &at_rest, send_control, target);
        send_event(target, (nd_gamepad_event){.type = ND_GAMEPAD_DISCONNECTED});
    }
    if (now->guid[0]) {
        const char *name = glfw.glfwGetJoystickName(target->slot);
        send_event(target, (nd_gamepad_event){.type = ND_GAMEPAD_CONNECTED,
                                              .name = name ? name : "",
                                              .guid = now->guid,
                                              .has_mapping = now->has_mapping});
        nd_gamepad_report(&at_rest, &now->state, send_control, target);
    }
}

bool nd_gamepads_load(const char *file, nd_load_error *error) {
    return load_glfw(file, error);
}

// Every slot is polled, so that gamepads can be plugged in and out at any time.
void nd_gamepads_poll(nd_gamepads *gamepads, bool is_focused, nd_control_handler *handler,
                      void *context) {
    nd_gamepad merged = {0};
    for (int slot = 0; slot <= GLFW_JOYSTICK_LAST; slot++) {
        // The GUID is read last, so that a device that goes away in between does not seem to be
        // one with no mapping.
        GLFWgamepadstate state;
        nd_gamepad_slot now = {.has_mapping = glfw.glfwGetGamepadState(slot, &state)};
        const char *guid = glfw.glfwGetJoystickGUID(slot);
        snprintf(now.guid, sizeof now.guid, "%s", guid ? guid : "");
        if (guid && now.has_mapping && is_focused) {
            nd_gamepad_merge(&now.state, &state);
            nd_gamepad_merge(&merged, &state);
        }
        if (gamepads->handler) {
            event_target target = {gamepads->handler, context, slot};
            report_slot(&target, &gamepads->slots[slot], &now);
            gamepads->slots[slot] = now;
        }
    }
    if (!gamepads->handler) {
        nd_gamepad_report(&gamepads->merged, &merged, handler, context);
        gamepads->merged = merged;
    }
}

void nd_gamepads_add_mappings(const char *text) {
    glfw.glfwUpdateGamepadMappings(text);
}
