// Adds models to a Lua state.
#include "animate.h"
#include "model.h"
#include "model_instances.h"
#include "pose_node.h"
#include "registration.h"
#include "rest_pose.h"
#include "visual.h"

void script_open_models(lua_State *L) {
    script_open_model_file(L);
    script_open_model(L);
    script_open_visual(L);
    script_open_animate(L);
    script_open_pose_node(L);
    script_open_model_instances(L);
    script_open_rest_pose(L);
}
