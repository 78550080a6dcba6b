// What mlir-runner gives a program, for targets that it cannot run.

#include <inttypes.h>
#include <stdio.h>

void printI64(int64_t value) { printf("%" PRId64, value); }
void printU64(uint64_t value) { printf("%" PRIu64, value); }
void printF32(float value) { printf("%g", value); }
void printF64(double value) { printf("%g", value); }
void printString(const char *text) { fputs(text, stdout); }
void printNewline(void) { putchar('\n'); }

// The program's @main returns nothing.
void __real_main(void);

int __wrap_main(void) {
  __real_main();
  return 0;
}
