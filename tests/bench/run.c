// Steps and reads a run's simulation, and gathers the description of its quality.
#include "run.h"

#include "timing.h"

#include <stdarg.h>
#include <string.h>

double bench_run_clock(const bench_run *run) {
    return run->threads == 1 ? bench_processor_milliseconds() : bench_milliseconds();
}

double bench_run_ticks(bench_run *run, int ticks) {
    double total = 0;
    for (int i = 0; i < ticks; i++, run->tick++) {
        run->engine->spawn(run->simulation);
        double start = bench_run_clock(run);
        run->engine->step(run->simulation);
        total += bench_run_clock(run) - start;
    }
    return total;
}

void bench_read(bench_run *run) {
    run->body_count = run->engine->read(run->simulation, run->outcomes);
}

void bench_note(bench_run *run, bool is_good, const char *format, ...) {
    char figure[96];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figure, sizeof figure, format, arguments);
    va_end(arguments);
    size_t used = strlen(run->quality);
    snprintf(run->quality + used, sizeof run->quality - used, "%s%s%s", used ? ", " : "", figure,
             is_good ? "" : BENCH_MISSED);
}
