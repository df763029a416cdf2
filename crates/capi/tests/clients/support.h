/* What the test clients share, in the common subset of C11 and C++17. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <rocprof_trace_decoder/rocprof_trace_decoder.h>

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define API(name) rocprof_trace_decoder_##name
#define TYPE(name) rocprofiler_thread_trace_decoder_##name##_t
#define RECORD(name) ROCPROFILER_THREAD_TRACE_DECODER_RECORD_##name
#define FAILURE(name) ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR_##name
#define SUCCESS ROCPROFILER_THREAD_TRACE_DECODER_STATUS_SUCCESS
#define ERROR ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR
#define LOOK_UP(library, name) ((__typeof__(API(name)) *)dlsym(library, "rocprof_trace_decoder_" #name))

#define CHECK(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), _Exit(1)))
#define OK(call) CHECK((call) == SUCCESS)

typedef TYPE(status) Status;
typedef TYPE(record_type) RecordType;
typedef TYPE(pc) Pc;
typedef rocprof_trace_decoder_handle_t Handle;

typedef struct {
  uint8_t *data;
  uint64_t size;
} Bytes;

/* The block has no spare byte, so that valgrind sees any read past it. */
static inline Bytes read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  CHECK(file && !fseek(file, 0, SEEK_END));
  Bytes bytes = {NULL, (uint64_t)ftell(file)};
  bytes.data = (uint8_t *)malloc(bytes.size);
  rewind(file);
  CHECK(fread(bytes.data, 1, bytes.size, file) == bytes.size);
  fclose(file);
  return bytes;
}

static inline bool is_mapped(const char *name) {
  FILE *maps = fopen("/proc/self/maps", "r");
  bool found = false;
  for (char row[1024]; fgets(row, sizeof row, maps);) found |= strstr(row, name) != NULL;
  fclose(maps);
  return found;
}

typedef struct {
  Pc pc;
  uint64_t size;
  char text[256];
} Line;

typedef struct {
  Line *lines;
  size_t count;
} Listing;

static inline int by_pc(const void *left, const void *right) {
  const Pc *a = (const Pc *)left, *b = (const Pc *)right;
  if (a->code_object_id != b->code_object_id) return a->code_object_id < b->code_object_id ? -1 : 1;
  return (a->address > b->address) - (a->address < b->address);
}

/* Reads the first three columns of a stats file. A line reaches up to the next, if that is near. */
static inline Listing read_listing(const char *path) {
  FILE *file = fopen(path, "r");
  CHECK(file);
  Line line = {{0, 0}, 4, ""};
  Listing listing = {(Line *)malloc(sizeof line), 0};
  const char *format = "%" SCNu64 ",%" SCNu64 ",\"%255[^\"]";
  for (char row[8192]; fgets(row, sizeof row, file);) {
    if (sscanf(row, format, &line.pc.code_object_id, &line.pc.address, line.text) < 3) continue;
    if (line.text[0] == ';') continue;
    if (!(listing.count & (listing.count + 1)))
      listing.lines = (Line *)realloc(listing.lines, 2 * (listing.count + 1) * sizeof line);
    listing.lines[listing.count++] = line;
  }
  fclose(file);
  qsort(listing.lines, listing.count, sizeof line, by_pc);
  for (size_t i = 1; i < listing.count; i++) {
    uint64_t gap = listing.lines[i].pc.address - listing.lines[i - 1].pc.address;
    if (gap <= 20) listing.lines[i - 1].size = gap;
  }
  return listing;
}

static inline const Line *find_line(const Listing *listing, Pc pc) {
  return (const Line *)bsearch(&pc, listing->lines, listing->count, sizeof(Line), by_pc);
}

/* An ISA callback that keeps every rule. */
static inline Status answer_from_listing(char *text, uint64_t *memory_size, uint64_t *size, Pc pc,
                                         void *listing) {
  const Line *line = find_line((const Listing *)listing, pc);
  if (!line) return FAILURE(INVALID_ARGUMENT);
  uint64_t capacity = *size;
  *size = strlen(line->text);
  if (*size > capacity) return FAILURE(OUT_OF_RESOURCES);
  memcpy(text, line->text, *size);
  *memory_size = line->size;
  return SUCCESS;
}

/* Sums up waves. The digest leaves out when they began, and the order in which they came. */
typedef struct {
  uint64_t waves, instructions, unmatched, digest;
} Tally;

static inline Status tally_waves(RecordType type, void *records, uint64_t count, void *userdata) {
  if (type != RECORD(WAVE)) return SUCCESS;
  CHECK(count == 1);
  const TYPE(wave) *wave = (const TYPE(wave) *)records;
  Tally *tally = (Tally *)userdata;
  uint64_t digest = 0;
  for (uint64_t i = 0; i < wave->instructions_size; i++) {
    TYPE(inst) inst = wave->instructions_array[i];
    const uint64_t fields[] = {inst.category,   inst.stall, (uint64_t)inst.duration,
                               inst.pc.address, inst.pc.code_object_id,
                               (uint64_t)(inst.time - wave->begin_time)};
    for (int field = 0; field < 6; field++) digest = (digest ^ fields[field]) * 0x100000001b3;
    tally->unmatched += !inst.pc.address && !inst.pc.code_object_id;
  }
  tally->waves++;
  tally->instructions += wave->instructions_size;
  tally->digest += digest;
  return SUCCESS;
}

static inline bool same_waves(Tally a, Tally b) { return !memcmp(&a, &b, sizeof a); }

static inline void print_tally(Tally tally) {
  printf("%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", tally.waves, tally.instructions,
         tally.unmatched, tally.digest);
}

#endif
