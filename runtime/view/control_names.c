// Lists the names of the controls that actions can be bound to. This file does not need GLFW.
#include "control_table.h"
#include "nadir/view.h"

#include <stddef.h>

#define NAME(name, ...) name,

const char *nd_control_name(int index) {
    static const char *const names[] = {ND_EACH_KEY(NAME) ND_EACH_MOUSE_BUTTON(NAME) "mouse_x",
                                        "mouse_y", "mouse_wheel",
                                        ND_EACH_PAD_CONTROL(NAME) "escape"};
    return index >= 0 && (size_t)index < sizeof names / sizeof *names ? names[index] : NULL;
}
