// Calls the object file made from dense.mlir, and checks it against plain
// loops.

#include <stdint.h>
#include <stdio.h>

enum { ROWS = 101, INPUTS = 256, OUTPUTS = 128 };

typedef struct {
  void *allocated, *aligned;
  int64_t offset, size, stride;
} Vector;

typedef struct {
  void *allocated, *aligned;
  int64_t offset, sizes[2], strides[2];
} Matrix;

void _mlir_ciface_dense(Matrix *input, Matrix *weights, Vector *bias,
                        Matrix *out);

static float input[ROWS][INPUTS], weights[INPUTS][OUTPUTS], bias[OUTPUTS];
static float out[ROWS][OUTPUTS];

int main(void) {
  for (int k = 0; k < INPUTS; ++k) {
    for (int i = 0; i < ROWS; ++i)
      input[i][k] = (float)(i * k % 17) / 7 - 1;
    for (int j = 0; j < OUTPUTS; ++j)
      weights[k][j] = (float)((j + 3 * k) % 23) / 11 - 1;
  }
  for (int j = 0; j < OUTPUTS; ++j)
    bias[j] = (float)j / 100;

  _mlir_ciface_dense(
      &(Matrix){input, input, 0, {ROWS, INPUTS}, {INPUTS, 1}},
      &(Matrix){weights, weights, 0, {INPUTS, OUTPUTS}, {OUTPUTS, 1}},
      &(Vector){bias, bias, 0, OUTPUTS, 1},
      &(Matrix){out, out, 0, {ROWS, OUTPUTS}, {OUTPUTS, 1}});

  int wrong = 0;
  for (int i = 0; i < ROWS; ++i) {
    for (int j = 0; j < OUTPUTS; ++j) {
      float sum = bias[j];
      for (int k = 0; k < INPUTS; ++k)
        sum += input[i][k] * weights[k][j];
      wrong += out[i][j] != (sum > 0 ? sum : 0);
    }
  }
  printf("%d of %d results differ\n", wrong, ROWS * OUTPUTS);
  return wrong != 0;
}
