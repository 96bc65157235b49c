// The nadir program.
#include "commands.h"

#include <stdio.h>

int main(int argc, char **argv) {
    // A line at a time, so that whoever reads through a pipe sees each print as it happens.
    setvbuf(stdout, NULL, _IOLBF, 0);

    host_options options;
    int status;
    if (!host_parse_options(argc, argv, &options, &status)) {
        return status;
    }
    return options.command == COMMAND_RUN   ? host_run_level(&options)
           : options.command == COMMAND_GYM ? host_run_gym(&options)
                                            : host_run_tests(&options);
}
