/* tinygrad LIBRARY (LISTING TRACE)...: decodes the traces of several kernels as tinygrad does, in one
 * call on a second thread, and fails where it would throw. Prints a row for each trace. */
#include <dlfcn.h>
#include <pthread.h>

#include "support.h"

static char **arguments;
static Listing listing;
static Bytes trace;
static Tally tally;

static uint64_t next_trace(uint8_t **buffer, uint64_t *size, void *userdata) {
  CHECK(!userdata);
  if (trace.data) print_tally(tally);
  free(trace.data);
  free(listing.lines);
  if (!*arguments) return 0;
  listing = read_listing(*arguments++);
  trace = read_file(*arguments++);
  tally = (Tally){0};
  *buffer = trace.data;
  return *size = trace.size;
}

static Status accept(RecordType type, void *records, uint64_t count, void *userdata) {
  CHECK(!userdata);
  tally_waves(type, records, count, &tally);
  CHECK(!tally.unmatched);
  return SUCCESS;
}

/* Cuts a long text short, and gives s_endpgm no size. */
static Status look_up(char *text, uint64_t *memory_size, uint64_t *size, Pc pc, void *userdata) {
  const Line *line = find_line(&listing, (Pc){pc.address, 0});
  CHECK(line && !userdata);
  *memory_size = strcmp(line->text, "s_endpgm") ? line->size : 0;
  if (strlen(line->text) < *size) *size = strlen(line->text);
  memcpy(text, line->text, *size);
  return SUCCESS;
}

static void *work(void *library) {
  OK(LOOK_UP(library, parse_data)(next_trace, accept, look_up, NULL));
  return NULL;
}

int main(int argc, char **argv) {
  void *library = dlopen(argv[1], RTLD_NOW);
  CHECK(argc > 2 && library);
  arguments = argv + 2;
  pthread_t worker;
  CHECK(!pthread_create(&worker, NULL, work, library) && !pthread_join(worker, NULL));
  CHECK(!dlclose(library));
}
