// The public API of seat.
#include "checks.h"
