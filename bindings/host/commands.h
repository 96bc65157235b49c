// The program's commands. Each returns the status to exit with.
#ifndef HOST_COMMANDS_H
#define HOST_COMMANDS_H

#include "options.h"

int host_run_level(const host_options *options);
int host_run_tests(const host_options *options);
int host_run_gym(const host_options *options);

#endif
