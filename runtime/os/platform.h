// The clock and the processor count, in one include.
#ifndef ND_PLATFORM_H
#define ND_PLATFORM_H

#include "clock.h"
#include "processor.h"

#endif
