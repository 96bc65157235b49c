// Checks a body's settings against the table of properties.
#ifndef ND_BODY_SETTINGS_H
#define ND_BODY_SETTINGS_H

#include "nadir/body.h"

// Returns true if a body of this world may have these settings. Otherwise fills in the error.
bool nd_check_body_settings(const nd_world *world, const nd_body_settings *settings,
                            nd_error *error);

#endif
