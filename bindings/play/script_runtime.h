// The script runtime's entry point. A host, such as the nadir program, opens the runtime in a Lua
// state of its own making, and then starts plays through the Lua module "nadir.play".
#ifndef SCRIPT_RUNTIME_H
#define SCRIPT_RUNTIME_H

#include "embedded.h"
#include "precompiled.h"
#include "script.h"

typedef struct script_runtime_def {
    // The folder of the shipped scripts, as an absolute path with no links or final slash.
    const char *script_folder;
    // If not NULL, the Lua library comes from these files, and not from `script_folder`.
    const script_embedded_file *embedded;
    // Bytecode of the Lua library, which makes start-up faster. May be NULL.
    const script_precompiled *precompiled;
    // Called between the ticks of a long `world:run`. It may raise to stop the run. May be NULL.
    void (*check_time)(lua_State *L);
} script_runtime_def;

// Opens Lua's standard libraries, the bindings and the Lua library's searcher in a new state.
// `context` must outlive the state. Raises a Lua error if memory runs out.
//
// The runtime has no global variables, so each of several states can run on its own thread.
void script_runtime_open(lua_State *L, script_context *context, const script_runtime_def *def);

#endif
