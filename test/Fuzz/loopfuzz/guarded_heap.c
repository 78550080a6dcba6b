// The heap of the programs under test. Each block ends at a page that faults,
// starts out as garbage, and faults once freed. Linked in with --wrap.

#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { PageSize = 4096, Garbage = 0x5b };

atomic_long liveBlocks;
int heapIsFull;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker fixes these names.

void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  if (heapIsFull)
    return NULL;
  size = (size + alignment - 1) / alignment * alignment;
  size_t length = (size / PageSize + 3) * PageSize;
  char *first = mmap(NULL, length, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (first == MAP_FAILED)
    return NULL;
  char *guard = first + length - PageSize;
  mprotect(guard, PageSize, PROT_NONE);
  memset(first, Garbage, length - PageSize);
  *(size_t *)first = length;
  ++liveBlocks;
  return guard - size;
}

void *__wrap_malloc(size_t size) { return __wrap_aligned_alloc(16, size); }

void __wrap_free(void *block) {
  if (!block)
    return;
  char *last = (char *)block - 1;
  char *first = last - (uintptr_t)last % PageSize - PageSize;
  munmap(first, *(size_t *)first);
  --liveBlocks;
}

// NOLINTEND(bugprone-reserved-identifier)
