// Parses with built-in disassembly before main, in it, in a static destructor and on a thread started
// there. The folder that it runs in has kernel.hsaco, and announced.att and raw.att that ran it.
#include <pthread.h>

#include "support.h"

namespace {

constexpr uint64_t ID = 7, BASE = 0x7f0000000000, SIZE = 1 << 20;

bool matches(Handle handle, const char *path) {
  Bytes trace = read_file(path);
  Tally tally{};
  OK(API(parse)(handle, trace.data, trace.size, tally_waves, &tally));
  free(trace.data);
  CHECK(tally.instructions > 0 && (!tally.unmatched || tally.unmatched == tally.instructions));
  return !tally.unmatched;
}

void load(Handle handle, uint64_t id, uint64_t base) {
  Bytes image = read_file("kernel.hsaco");
  Status status = API(codeobj_load)(handle, id, base, SIZE, image.data, image.size);
  if (status == FAILURE(NOT_IMPLEMENTED)) {
    puts("no disassembler");
    fflush(stdout);
    _Exit(0);
  }
  OK(status);
  memset(image.data, 0, image.size);
  free(image.data);
}

Status no_code(char *, uint64_t *, uint64_t *, Pc, void *) { return ERROR; }

void *exercise(void * = nullptr) {
  Handle handle;
  OK(API(create_handle)(&handle));
  CHECK(!matches(handle, "announced.att"));
  // An id needs no true address, and ranges may coincide.
  load(handle, ID, 0);
  load(handle, ID + 1, 0);
  CHECK(matches(handle, "announced.att") && !matches(handle, "raw.att"));
  load(handle, ID + 1, BASE);
  CHECK(matches(handle, "raw.att"));
  OK(API(set_isa_callback)(handle, no_code, nullptr));
  CHECK(!matches(handle, "announced.att"));
  OK(API(set_isa_callback)(handle, nullptr, nullptr));
  CHECK(matches(handle, "announced.att"));
  OK(API(codeobj_unload)(handle, ID));
  CHECK(API(codeobj_unload)(handle, ID) == ERROR && !matches(handle, "announced.att"));
  OK(API(destroy_handle)(handle));
  return nullptr;
}

Handle lifelong;

// Made before the disassembler is loaded, and so destroyed after that library's own statics.
struct Late {
  ~Late() {
    CHECK(matches(lifelong, "announced.att"));
    OK(API(destroy_handle)(lifelong));
    exercise();
    pthread_t thread;
    CHECK(!pthread_create(&thread, nullptr, exercise, nullptr) && !pthread_join(thread, nullptr));
    puts("after main");
  }
} late;

struct Early {
  Early() {
    OK(API(create_handle)(&lifelong));
    load(lifelong, ID, BASE);
    exercise();
  }
} early;

} // namespace

int main() { exercise(); }
