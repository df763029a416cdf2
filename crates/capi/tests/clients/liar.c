/* liar LISTING TRACE: parses with ISA callbacks that break the rules, one way after another. */
#include "support.h"

typedef enum {
  /* The decoder can see through these. */
  HONEST, OVERSTATES_LENGTH, LEAVES_LENGTH, ADDS_NULS, UNDERSTATES_BYTES, ALWAYS_WANTS_ROOM,
  /* These leave it without any code. */
  FAILS, INVENTS_STATUS, WANTS_ALL_MEMORY, NEVER_SATISFIED, SETS_NOTHING,
  /* These leave it the address of each entry. */
  OVERSTATES_BYTES, FALLS_SILENT, SAYS_NOTHING,
  /* This passes for code with unknown mnemonics. */
  WRITES_JUNK, LIES
} Lie;

static Listing listing;
static Lie lie;
static uint64_t calls, wanted;

static Status want(uint64_t *size, uint64_t room) {
  *size = wanted = room;
  return FAILURE(OUT_OF_RESOURCES);
}

static Status answer(char *text, uint64_t *memory_size, uint64_t *size, Pc pc, void *userdata) {
  const uint64_t capacity = *size, was_wanted = wanted;
  wanted = 0;
  CHECK(*memory_size == 0 && (calls++ || capacity == 64));
  switch (lie) {
    case FAILS: return ERROR;
    case INVENTS_STATUS: return (Status)-7;
    case WANTS_ALL_MEMORY: CHECK(capacity == 64); return want(size, UINT64_MAX);
    case NEVER_SATISFIED: memset(text, 'v', capacity); return want(size, capacity + 1);
    case SETS_NOTHING: return SUCCESS;
    case SAYS_NOTHING: *memory_size = 4; *size = 0; return SUCCESS;
    case WRITES_JUNK: *memory_size = 4; memset(text, 0xff, capacity); return SUCCESS;
    case FALLS_SILENT: if (calls > 1) return SUCCESS; break;
    case ALWAYS_WANTS_ROOM:
      if (!was_wanted) return want(size, capacity + 100);
      CHECK(capacity == was_wanted);
      memset(text, 'x', capacity);
      break;
    default: break;
  }
  Status status = answer_from_listing(text, memory_size, size, pc, &listing);
  if (status != SUCCESS) return status;
  if (lie == ADDS_NULS) memset(text + *size, 0, capacity - *size);
  if (lie == ADDS_NULS || lie == LEAVES_LENGTH) *size = capacity;
  if (lie == OVERSTATES_LENGTH) *size = UINT64_MAX;
  if (lie == UNDERSTATES_BYTES) *memory_size = 1;
  if (lie == OVERSTATES_BYTES) *memory_size = UINT64_MAX;
  return SUCCESS;
}

int main(int argc, char **argv) {
  listing = read_listing(argv[1]);
  Bytes trace = read_file(argv[2]);
  Handle handle;
  OK(API(create_handle)(&handle));
  OK(API(set_isa_callback)(handle, answer, NULL));
  Tally honest = {0};
  for (lie = HONEST; lie < LIES; lie++) {
    fprintf(stderr, "lie %d\n", lie);
    Tally tally = {0};
    calls = wanted = 0;
    OK(API(parse)(handle, trace.data, trace.size, tally_waves, &tally));
    if (lie == HONEST) honest = tally;
    CHECK(tally.waves > 0 && tally.instructions == honest.instructions && !honest.unmatched);
    if (lie < FAILS) CHECK(same_waves(tally, honest));
    else if (lie < OVERSTATES_BYTES) CHECK(tally.unmatched == tally.instructions);
    else if (lie < WRITES_JUNK) CHECK(tally.unmatched == tally.instructions - tally.waves);
  }
  OK(API(destroy_handle)(handle));
  free(trace.data);
  free(listing.lines);
}
