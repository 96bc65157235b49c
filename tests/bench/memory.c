// Runs `pile` in a child process, and asks the system for that process's peak memory.
#include "memory.h"

#include "script.h"
#include "timing.h"

#include <sys/resource.h>

#define MAX_MEGABYTES 40

bool bench_memory(int lanes) {
    char program[] = PROGRAM_FOLDER "/nadir-scene", lanes_text[16];
    snprintf(lanes_text, sizeof lanes_text, "%d", lanes);
    printf("memory\n  ");
    struct rusage usage;
    return bench_run_program((char *[]){program, "pile", "--simd", lanes_text, NULL}, NULL) &&
           getrusage(RUSAGE_CHILDREN, &usage) == 0 &&
           bench_at_most("MB at the peak", (double)usage.ru_maxrss / 1024, MAX_MEGABYTES);
}
