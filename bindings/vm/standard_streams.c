// Stands in for stdin, stdout and stderr in the objects taken from Lua's static library.
//
// Those objects are compiled for an executable, so they expect every variable to be in the same
// file as themselves. These three are the only ones that are not. With copies of them, the objects
// can be linked into a shared library too.
#include <stdio.h>

FILE *vm_stdin, *vm_stdout, *vm_stderr;

// The priority puts this before a host's own constructors, which may open a Lua state.
__attribute__((constructor(101))) static void copy_streams(void) {
    vm_stdin = stdin;
    vm_stdout = stdout;
    vm_stderr = stderr;
}
