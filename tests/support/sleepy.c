/* A slow sphere, as a plugin. Its argument is "LEAST MOST [TAIL]": a point takes between so many
 * milliseconds, by a hash of the point; with TAIL, the time is instead Pareto with that index, from
 * LEAST and capped at MOST. If SLEEPY_LOG names a file, each finished point adds a line to it:
 * process, start, end, first coordinate. While a file "stall" exists, a point takes a minute. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static double least, most, tail;
static FILE* record;

static double seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void* skerry_open(const char* argument, size_t dimension) {
  (void)dimension;
  if (sscanf(argument, "%lf %lf %lf", &least, &most, &tail) < 2) return NULL;
  if (getenv("SLEEPY_LOG") != NULL) record = fopen(getenv("SLEEPY_LOG"), "a");
  return &least;
}

int skerry_evaluate(void* state, const double* points, size_t count, size_t dimension,
                    double* outputs) {
  (void)state;
  for (const double* x = points; x < points + count * dimension; x += dimension) {
    const double start = seconds();
    double sum = 0.0;
    for (size_t i = 0; i < dimension; ++i) sum += (x[i] - 1) * (x[i] - 1);
    *outputs++ = sum;
    if (most == 0) continue;

    int exponent = 0;
    const double u = fmod(frexp(sum, &exponent) * 1e6, 1.0);
    const double ms =
        tail > 0 ? fmin(most, least * pow(1 - u, -1 / tail)) : least + u * (most - least);
    const struct timespec pause = {(time_t)(ms / 1000), (long)(fmod(ms, 1000) * 1e6)};
    nanosleep(&pause, NULL);
    if (access("stall", F_OK) == 0) sleep(60);
    if (record == NULL) continue;
    fprintf(record, "%d %.6f %.6f %a\n", (int)getpid(), start, seconds(), x[0]);
    fflush(record);
  }
  return 0;
}
