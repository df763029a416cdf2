/* dump LISTING TRACE...: prints the callbacks of one parse, in their order. */
#include "support.h"

#define ROW(name, ...)                                                          \
  do {                                                                          \
    const int64_t values[] = {__VA_ARGS__};                                     \
    printf(name);                                                               \
    for (size_t v = 0; v < sizeof values / 8; v++) printf(" %" PRId64, values[v]); \
    puts("");                                                                   \
  } while (0)
#define EACH(name, item, array, count) \
  for (const TYPE(name) *item = array; item < (const TYPE(name) *)array + count; item++)

static void print_wave(const TYPE(wave) *w) {
  ROW("wave", w->begin_time, w->end_time, w->cu, w->simd, w->wave_id, w->dispatcher, w->workgroup_id);
  EACH(inst, i, w->instructions_array, w->instructions_size)
    ROW("inst", i->category, i->time, i->stall, i->duration, i->pc.code_object_id, i->pc.address);
  EACH(wave_state, s, w->timeline_array, w->timeline_size) ROW("state", s->type, s->duration);
}

static Status print(RecordType type, void *records, uint64_t count, void *userdata) {
  CHECK(!userdata);
  ROW("call", type, count);
  if (type == RECORD(GFXIP)) ROW("gfxip", (intptr_t)records);
  if (type == RECORD(WAVE)) print_wave(records);
  if (type == RECORD(INFO)) ROW("info", *(TYPE(info) *)records);
  if (type == RECORD(RT_FREQUENCY)) ROW("frequency", *(uint64_t *)records);
  if (type == RECORD(OCCUPANCY))
    EACH(occupancy, o, records, count)
      ROW("occupancy", o->time, o->start, o->me_id, o->pipe_id, o->is_ext, o->workgroup_id,
          o->cluster_id, o->_rsvd, o->pc.code_object_id, o->pc.address);
  if (type == RECORD(SHADERDATA))
    EACH(shaderdata, s, records, count) ROW("shaderdata", s->time, s->value, s->wave_id, s->flags);
  if (type == RECORD(EVENT))
    EACH(event, e, records, count) ROW("event", e->type, e->flags, e->payload.raw, e->byte_offset);
  if (type == RECORD(DISPATCH))
    EACH(dispatch, d, records, count)
      ROW("dispatch", d->user_sgprs, d->flags, d->vgprs, d->sgprs, d->lds_size, d->thread_dim_x,
          d->thread_dim_y, d->thread_dim_z, d->entry_point.code_object_id, d->entry_point.address);
  /* A parse must go on regardless. */
  return ERROR;
}

static Status answer(char *text, uint64_t *memory_size, uint64_t *size, Pc pc, void *listing) {
  ROW("ask", pc.code_object_id, pc.address);
  return answer_from_listing(text, memory_size, size, pc, listing);
}

static uint64_t next_trace(uint8_t **buffer, uint64_t *size, void *userdata) {
  static Bytes last;
  char ***paths = userdata;
  CHECK(*buffer == last.data && *size == last.size);
  free(last.data);
  ROW("pull", **paths != NULL);
  if (!**paths) return 0;
  last = read_file(*(*paths)++);
  *buffer = last.data;
  *size = last.size;
  return 1;
}

int main(int argc, char **argv) {
  CHECK(argc > 2);
  Listing listing = read_listing(argv[1]);
  char **paths = argv + 2;
  Handle handle;
  OK(API(create_handle)(&handle));
  OK(API(set_isa_callback)(handle, answer, &listing));
  OK(API(set_se_data_callback)(handle, next_trace, &paths));
  ROW("status", API(parse)(handle, "ignored", 7, print, NULL));
  OK(API(destroy_handle)(handle));
  free(listing.lines);
}
