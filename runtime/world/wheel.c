// The public API of wheel.
#include "checks.h"
