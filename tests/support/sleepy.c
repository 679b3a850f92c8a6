/* A slow sphere, as a plugin or as a program. Its argument is "LEAST MOST [TAIL]": a point takes
 * between so many milliseconds, by a hash of the point. With TAIL the time is capped at MOST, and
 * is Pareto with that index from LEAST, or if TAIL is negative log-normal with the median LEAST and
 * the sigma -TAIL. If SLEEPY_LOG names a file, each finished point adds a line to it: process,
 * start, end, value. While a file "stall" exists, a point takes a minute.
 *
 * The program is a worker or a command in 4 variables, and adds 1 to the value. Its second argument
 * says what it does at a stop signal: "die", "fail" with status 1, or "answer" 0 with status 0. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double least, most, tail;
static FILE* record;

static double seconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double milliseconds_for(double sum) {
  int exponent = 0;
  const double u = fmod(frexp(sum, &exponent) * 1e6, 1.0);
  if (tail == 0) return least + u * (most - least);
  const double normal = sqrt(-2 * log(1 - u)) * cos(1e4 * u);
  return fmin(most, least * (tail > 0 ? pow(1 - u, -1 / tail) : exp(-tail * normal)));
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

    const double ms = milliseconds_for(sum);
    const struct timespec pause = {(time_t)(ms / 1000), (long)(fmod(ms, 1000) * 1e6)};
    nanosleep(&pause, NULL);
    if (access("stall", F_OK) == 0) sleep(60);
    if (record == NULL) continue;
    fprintf(record, "%d %.6f %.6f %a\n", (int)getpid(), start, seconds(), sum);
    fflush(record);
  }
  return 0;
}

static void fail(int number) { _exit(number > 0); }

static void answer(int number) { _exit(write(STDOUT_FILENO, "0\n", 2) != 2 && number > 0); }

int main(int count, char** arguments) {
  if (count < 2 || skerry_open(arguments[1], 4) == NULL) return 2;
  const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU};
  for (size_t i = 0; i < sizeof signals / sizeof *signals && count > 2; ++i) {
    if (strcmp(arguments[2], "fail") == 0) signal(signals[i], fail);
    if (strcmp(arguments[2], "answer") == 0) signal(signals[i], answer);
  }
  for (double x[4], value = 0; scanf("%lf %lf %lf %lf", x, x + 1, x + 2, x + 3) == 4;) {
    skerry_evaluate(NULL, x, 1, 4, &value);
    printf("%.17g\n", 1 + value);
    fflush(stdout);
  }
  return 0;
}
