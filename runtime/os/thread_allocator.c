// The allocator from which the simulation gets its memory.
#include "thread_allocator.h"

_Thread_local nd_allocator nd_thread_allocator;
