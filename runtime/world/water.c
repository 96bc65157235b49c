// The public API of water.
#include "checks.h"
