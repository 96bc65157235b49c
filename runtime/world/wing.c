// The public API of wing.
#include "checks.h"
