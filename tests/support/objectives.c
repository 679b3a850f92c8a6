/* Test objectives, chosen by name: a plugin (--plugin-argument NAME), or a worker or command
 * (./objectives NAME). Each call adds its point to the file named by CALLS, if that is set. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "skerry/plugin.h"

static int is(const char* name, const char* other) { return strcmp(name, other) == 0; }

static double squares(const double* x, size_t dimension, double centre) {
  double sum = 0;
  for (size_t i = 0; i < dimension; ++i) sum += (x[i] - centre) * (x[i] - centre);
  return sum;
}

static void note_call(const double* x, size_t dimension) {
  static FILE* calls;
  if (calls == NULL && getenv("CALLS") != NULL) calls = fopen(getenv("CALLS"), "a");
  if (calls == NULL) return;
  for (size_t i = 0; i < dimension; ++i) fprintf(calls, "%.17g ", x[i]);
  fputc('\n', calls);
  fflush(calls);
}

/* Returns the number of outputs, or 0 for a failure. */
static size_t evaluate(const char* name, const double* x, size_t dimension, double* out) {
  note_call(x, dimension);
  out[0] = squares(x, dimension, is(name, "off-grid") ? 2.4 : 0);
  if (is(name, "broken") || (is(name, "half") && x[0] < 0)) return 0;
  if (is(name, "slow")) usleep(10000);
  if (is(name, "chatty")) puts("solving");
  if (is(name, "sum")) out[0] = x[0] + x[1];
  if (is(name, "hill")) out[0] = 10 - squares(x, dimension, 1);
  if (is(name, "valley")) out[0] = squares(x, dimension, 1) - 10;
  if (!is(name, "line")) return 1;
  out[1] = 1 - x[0] - x[1];
  return 2;
}

void* skerry_open(const char* argument, size_t dimension) {
  (void)dimension;
  const char* rank = getenv("PMIX_RANK");
  return is(argument, "not-on-rank-1") && rank != NULL && is(rank, "1") ? NULL : strdup(argument);
}

int skerry_evaluate(void* state, const double* points, size_t count, size_t dimension,
                    double* outputs) {
  for (size_t i = 0; i < count; ++i) {
    const size_t width = evaluate(state, points + i * dimension, dimension, outputs);
    if (width == 0) return 7;
    outputs += width;
  }
  return 0;
}

void skerry_close(void* state) {
  if (is(state, "chatty")) puts("closing");
  free(state);
}

int main(int argc, char** argv) {
  char line[1024];
  while (argc > 1 && fgets(line, sizeof line, stdin) != NULL) {
    double x[16] = {0};
    double out[2];
    size_t dimension = 0;
    for (char* word = strtok(line, " \n"); word != NULL; word = strtok(NULL, " \n")) {
      x[dimension++] = strtod(word, NULL);
    }
    const size_t width = evaluate(argv[1], x, dimension, out);
    if (width == 0) {
      fputs("the mesh is tangled\n", stderr);
      return 7;
    }
    for (size_t i = 0; i < width; ++i) printf("%.17g ", out[i]);
    putchar('\n');
  }
  return 0;
}
