// The names that actions are bound to, which a headless build needs too.
#include "control_table.h"
#include "nadir/view.h"

#include <stddef.h>

#define NAME(name, ...) name,

const char *nd_control_name(int index) {
    static const char *const names[] = {ND_EACH_KEY(NAME) ND_EACH_MOUSE_BUTTON(NAME) "mouse_x",
                                        "mouse_y", "mouse_wheel", ND_EACH_PAD_CONTROL(NAME)};
    return index >= 0 && (size_t)index < sizeof names / sizeof *names ? names[index] : NULL;
}
