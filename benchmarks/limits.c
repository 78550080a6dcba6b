// Loops that run at the machine's limits of arithmetic and of reading memory.

#include <stddef.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

typedef double Vector __attribute__((vector_size(VECTOR_BYTES)));

// Enough independent chains to hide the latency, and few enough for 16
// registers.
enum { Chains = 12, Streams = 4 };

volatile Vector Opaque;

// Returns the bytes of vector lanes that were multiplied and added.
size_t multiplyAdd(size_t Steps) {
  Vector Sums[Chains];
  Vector Factor = Opaque;
  for (int C = 0; C < Chains; ++C)
    Sums[C] = Opaque;
  for (size_t S = 0; S < Steps; ++S)
    for (int C = 0; C < Chains; ++C)
      Sums[C] = Sums[C] * Factor + Factor;
  for (int C = 0; C < Chains; ++C)
    Opaque = Sums[C];
  return Steps * Chains * sizeof(Vector);
}

// Returns the bytes that were read. Several streams keep more misses in flight
// than one does.
size_t readMemory(const Vector *Data, size_t Bytes, size_t Passes) {
  size_t Length = Bytes / sizeof(Vector) / Streams;
  for (size_t P = 0; P < Passes; ++P) {
    Vector Sums[Streams] = {0};
    for (size_t I = 0; I < Length; ++I)
      for (int S = 0; S < Streams; ++S)
        Sums[S] += Data[S * Length + I];
    for (int S = 0; S < Streams; ++S)
      Opaque = Sums[S];
  }
  return Passes * Length * Streams * sizeof(Vector);
}
