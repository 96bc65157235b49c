// A character's metrics: the numbers, such as height and run speed, that say how it moves.
#ifndef SCRIPT_METRICS_H
#define SCRIPT_METRICS_H

#include "context.h"

// Reads the value at stack position `index` into `metrics`. A table changes only the metrics that
// it names, and those that must fit them. Another character's `metrics` replaces them all.
void script_read_metrics(lua_State *L, int index, nd_metrics *metrics);

// Pushes a proxy that reads and sets the metrics of the character at stack position `index`.
void script_push_metrics(lua_State *L, int index);

#endif
