// The public API of surface.
#include "checks.h"
