// The terminal and Ctrl-C. These belong to the whole process, so only a program should use them. To
// use this header, link the CMake target nadir_process.
#ifndef ND_CONSOLE_H
#define ND_CONSOLE_H

#include <stdbool.h>

// Whether a file descriptor is a terminal: 1 is standard output, and 2 is standard error.
bool nd_is_terminal(int descriptor);

// From now on, the first Ctrl-C only sets the flag that nd_is_interrupted() reads, so that the
// program can finish its files. A second Ctrl-C ends the process at once.
void nd_catch_interrupt(void);
bool nd_is_interrupted(void);

// From now on, Ctrl-C has no effect on this process.
void nd_ignore_interrupt(void);

#endif
