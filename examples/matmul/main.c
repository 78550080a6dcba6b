// Prints the best time of matmul.mlir in milliseconds, and a hash of its
// result.

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { N = 1000, RUNS = 3 };

typedef struct {
  double *allocated, *aligned;
  int64_t offset, sizes[2], strides[2];
} Matrix;

void _mlir_ciface_matmul(Matrix *a, Matrix *b, Matrix *c);

static double a[N * N], b[N * N], c[N * N];

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

int main(void) {
  for (int i = 0; i < N * N; ++i) {
    a[i] = sin(i);
    b[i] = cos(i);
  }
  Matrix left = {a, a, 0, {N, N}, {N, 1}};
  Matrix right = {b, b, 0, {N, N}, {N, 1}};
  Matrix product = {c, c, 0, {N, N}, {N, 1}};
  double best = INFINITY;
  for (int run = 0; run < RUNS; ++run) {
    double start = milliseconds();
    _mlir_ciface_matmul(&left, &right, &product);
    best = fmin(best, milliseconds() - start);
  }

  uint64_t hash = 0;
  for (int i = 0; i < N * N; ++i) {
    uint64_t bits;
    memcpy(&bits, &c[i], sizeof bits);
    hash = (hash ^ (hash >> 29)) * 1000003 + bits;
  }
  printf("%f %016" PRIx64 "\n", best, hash);
  return 0;
}
