/* threads LISTING TRACE: eight parses on one handle, as the viewer runs them, while a ninth thread
 * keeps replacing the ISA callback and then destroys the handle. */
#include <pthread.h>
#include <stdatomic.h>

#include "support.h"

enum { THREADS = 8, REPLACEMENTS = 50 };

static Bytes trace;
static Handle handle;
static Tally expected;
static pthread_barrier_t all_inside;
static atomic_bool destroying;

/* Passes only if all the parses are under way at once. */
static Status meet(RecordType type, void *records, uint64_t count, void *tally) {
  if (type == RECORD(GFXIP)) pthread_barrier_wait(&all_inside);
  return tally_waves(type, records, count, tally);
}

static void *parse_until_destroyed(void *unused) {
  for (rocprof_trace_decoder_trace_callback_t callback = meet;; callback = tally_waves) {
    Tally tally = {0};
    Status status = API(parse)(handle, trace.data, trace.size, callback, &tally);
    if (status == FAILURE(INVALID_ARGUMENT) && destroying) return NULL;
    CHECK(status == SUCCESS && same_waves(tally, expected));
    sched_yield();
  }
}

/* Once the setter has returned, no parse may still use the old listing. */
static void replace_listing(const char *path) {
  static Listing listings[2];
  static int current;
  Listing *old = &listings[current], *new = &listings[current ^= 1];
  if (path) *new = read_listing(path);
  if (path) OK(API(set_isa_callback)(handle, answer_from_listing, new));
  free(old->lines);
  *old = (Listing){0};
}

int main(int argc, char **argv) {
  trace = read_file(argv[2]);
  OK(API(create_handle)(&handle));
  replace_listing(argv[1]);
  OK(API(parse)(handle, trace.data, trace.size, tally_waves, &expected));
  CHECK(expected.instructions > 0 && !expected.unmatched);

  pthread_t threads[THREADS];
  pthread_barrier_init(&all_inside, NULL, THREADS + 1);
  for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, parse_until_destroyed, NULL));
  pthread_barrier_wait(&all_inside);
  for (int i = 0; i < REPLACEMENTS; i++) replace_listing(argv[1]);
  destroying = true;
  OK(API(destroy_handle)(handle));
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  replace_listing(NULL);
  free(trace.data);
}
