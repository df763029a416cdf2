/* stream LISTING TRACE OFFSET...: treats the trace as a live stream whose chunks end at the offsets,
 * as rocprofv3 --att-no-intercept does. Prints the waves of the whole trace, and then of a cut for
 * each dispatch, which reaches to the last flush before the next dispatch or else to the end. */
#include <pthread.h>
#include <semaphore.h>

#include "support.h"

typedef struct Chunk {
  uint64_t index, begin, size;
  pthread_t thread;
  sem_t done;
  bool has_turn;
} Chunk;

typedef struct {
  const Chunk *chunk;
  uint64_t begin, end; /* in the stream */
} Cut;

static Handle handle;
static Bytes trace;
static Cut cuts[4096];
static size_t cut_count;

static void wait_for_earlier(Chunk *chunk) {
  if (chunk->index > 0 && !chunk->has_turn) sem_wait(&chunk[-1].done);
  chunk->has_turn = true;
}

static Status found(RecordType type, void *record, uint64_t count, void *userdata) {
  Chunk *chunk = userdata;
  wait_for_earlier(chunk);
  const TYPE(dispatch) *dispatch = record;
  const TYPE(event) *event = record;
  CHECK(count == 1 && event->time == 0 && (type == RECORD(EVENT) || type == RECORD(DISPATCH)));
  if (type == RECORD(DISPATCH))
    cuts[cut_count++] = (Cut){chunk, chunk->begin + dispatch->byte_offset, trace.size};
  else if (cut_count && event->type == ROCPROF_TRACE_DECODER_EVENT_CS_PARTIAL_FLUSH)
    cuts[cut_count - 1].end = chunk->begin + event->byte_offset;
  return SUCCESS;
}

static void *scan(void *userdata) {
  Chunk *chunk = userdata;
  Status status;
  /* On a busy machine, the thread of the chunk before may start too late. */
  do status = API(quick_scan)(handle, chunk->index, trace.data + chunk->begin, chunk->size, found, chunk);
  while (status == FAILURE(OUT_OF_RESOURCES));
  OK(status);
  wait_for_earlier(chunk);
  sem_post(&chunk->done);
  return NULL;
}

static Status print_wave(RecordType type, void *records, uint64_t count, void *userdata) {
  Tally tally = {0};
  tally_waves(type, records, count, &tally);
  if (tally.waves) print_tally(tally);
  return SUCCESS;
}

static void parse_cut(Cut cut) {
  const Chunk *chunk = cut.chunk;
  const uint64_t chunk_end = chunk->begin + chunk->size;
  const uint64_t end = cut.end < chunk_end ? cut.end : chunk_end;
  uint64_t size = end - cut.begin + 4096;
  uint8_t *out = malloc(size + cut.end - end);
  OK(API(build_standalone)(handle, chunk->index, trace.data + chunk->begin, chunk->size,
                           cut.begin - chunk->begin, end - chunk->begin, out, &size));
  memcpy(out + size, trace.data + end, cut.end - end);
  puts("cut");
  OK(API(parse)(handle, out, size + cut.end - end, print_wave, NULL));
  free(out);
}

int main(int argc, char **argv) {
  Listing listing = read_listing(argv[1]);
  trace = read_file(argv[2]);
  OK(API(quick_scan)((Handle){0}, 0, NULL, 0, NULL, NULL));
  OK(API(create_handle)(&handle));
  OK(API(set_isa_callback)(handle, answer_from_listing, &listing));
  OK(API(parse)(handle, trace.data, trace.size, print_wave, NULL));

  const int count = argc - 2;
  Chunk *chunks = calloc(count, sizeof *chunks);
  for (int i = 0; i < count; i++) {
    uint64_t begin = i ? strtoull(argv[i + 2], NULL, 10) : 0;
    uint64_t end = i + 1 < count ? strtoull(argv[i + 3], NULL, 10) : trace.size;
    chunks[i] = (Chunk){.index = i, .begin = begin, .size = end - begin};
    sem_init(&chunks[i].done, 0, 0);
  }
  for (int i = count; i--;) CHECK(!pthread_create(&chunks[i].thread, NULL, scan, &chunks[i]));
  for (int i = 0; i < count; i++) pthread_join(chunks[i].thread, NULL);
  for (size_t i = 0; i < cut_count; i++) parse_cut(cuts[i]);

  OK(API(destroy_handle)(handle));
  free(chunks);
  free(trace.data);
  free(listing.lines);
}
