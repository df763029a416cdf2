/* statuses GFX9_TRACE GFX11_TRACE: checks what each function says to each wrong argument. */
#include <sys/mman.h>

#include "support.h"

#define INVALID(call) CHECK((call) == FAILURE(INVALID_ARGUMENT))
#define CATEGORY(text, gfxip, name) \
  CHECK(API(instruction_category)(text, gfxip) == ROCPROFILER_THREAD_TRACE_DECODER_INST_##name)

static Bytes gfx9, gfx11;
static Handle handle;
static int calls;
static uint8_t out[8192];
static const uint8_t junk[32] = "this is not any kind of trace";

/* Returns the status that `userdata` stands for. */
static Status count(RecordType type, void *records, uint64_t n, void *userdata) {
  calls++;
  return (Status)(uintptr_t)userdata;
}

static uint64_t no_trace(uint8_t **buffer, uint64_t *size, void *userdata) { return 1; }

static Status destroy_own_handle(RecordType type, void *records, uint64_t n, void *userdata) {
  if (type == RECORD(GFXIP)) OK(API(destroy_handle)(handle));
  return tally_waves(type, records, n, userdata);
}

static Status cut(Handle on, uint64_t chunk, Bytes trace, uint64_t begin, uint64_t end) {
  uint64_t size = sizeof out;
  return API(build_standalone)(on, chunk, trace.data, trace.size, begin, end, out, &size);
}

static void check_texts(void) {
  rocprof_trace_decoder_version_t version = {0};
  INVALID(API(get_version)(NULL));
  OK(API(get_version)(&version));
  CHECK(version.size == 24 && version.major == ROCPROF_TRACE_DECODER_VERSION_MAJOR);
  CHECK(version.minor == ROCPROF_TRACE_DECODER_VERSION_MINOR && version.minor == 2);
  CHECK(version.patch == ROCPROF_TRACE_DECODER_VERSION_PATCH && version.patch == 2);
  for (int info = 0; info < 6; info++) puts(API(get_info_string)(info));
  for (int status = 0; status < 8; status++) puts(API(get_status_string)(status));

  CATEGORY("s_cbranch_scc1 65500", 9, JUMP);
  CATEGORY("s_barrier", 9, IMMED);
  CATEGORY("s_barrier_wait -1", 12, IMMED);
  CATEGORY("v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], 0", 9, VALU);
  CATEGORY("ds_load_b32 v0, v1", 11, LDS);
  CATEGORY("s_delay_alu instid0(VALU_DEP_1)", 11, NONE);
  CATEGORY("\xff\xfe", -1, NONE);
  CATEGORY("", 10, NONE);
  CATEGORY(NULL, 10, NONE);
}

static void check_dead(Handle dead) {
  INVALID(API(destroy_handle)(dead));
  INVALID(API(set_isa_callback)(dead, NULL, NULL));
  INVALID(API(set_se_data_callback)(dead, NULL, NULL));
  INVALID(API(codeobj_load)(dead, 1, 0, 1, junk, sizeof junk));
  INVALID(API(codeobj_unload)(dead, 1));
  INVALID(API(parse)(dead, NULL, 0, count, NULL));
  INVALID(API(quick_scan)(dead, 0, gfx9.data, gfx9.size, count, NULL));
  INVALID(cut(dead, 0, gfx9, 8, 64));
  OK(API(quick_scan)(dead, 9, NULL, 9, NULL, NULL));
  OK(API(quick_scan)(dead, 9, junk, 0, NULL, NULL));
}

static void check_parses(void) {
  calls = 0;
  INVALID(API(parse_data)(NULL, count, answer_from_listing, NULL));
  INVALID(API(parse_data)(no_trace, NULL, answer_from_listing, NULL));
  INVALID(API(parse_data)(no_trace, count, NULL, NULL));
  OK(API(parse_data)(no_trace, count, answer_from_listing, NULL));
  INVALID(API(parse)(handle, NULL, 0, NULL, NULL));
  OK(API(parse)(handle, NULL, 99, count, NULL));
  OK(API(parse)(handle, junk, 0, count, NULL));
  CHECK(API(parse)(handle, junk, sizeof junk, count, NULL) == FAILURE(INVALID_SHADER_DATA));
  CHECK(API(parse)(handle, gfx11.data, 7, count, NULL) == FAILURE(INVALID_SHADER_DATA));
  CHECK(API(parse)(handle, gfx9.data, 8, count, NULL) == FAILURE(INVALID_SHADER_DATA));
  OK(API(set_se_data_callback)(handle, no_trace, NULL));
  OK(API(parse)(handle, gfx9.data, gfx9.size, count, NULL));
  OK(API(set_se_data_callback)(handle, NULL, NULL));
  CHECK(calls == 0);

  CHECK(API(codeobj_load)(handle, 1, 0, 1, junk, sizeof junk) == ERROR);
  CHECK(API(codeobj_load)(handle, 1, 0, 1, NULL, 9) == ERROR);
  CHECK(API(codeobj_unload)(handle, 1) == ERROR);
}

/* Every prefix of the trace, read-only, at every alignment, and with an unmapped page after it. */
static void check_bounds(Bytes trace) {
  enum { ROOM = 1 << 16 };
  uint8_t *room = mmap(NULL, 2 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (uint64_t size = 9; size <= trace.size; size++) {
    Bytes copy = {room + ROOM - size, size};
    CHECK(!mprotect(room, ROOM, PROT_READ | PROT_WRITE));
    memcpy(copy.data, trace.data, size);
    CHECK(!mprotect(room, ROOM, PROT_READ));
    OK(API(parse)(handle, copy.data, size, count, NULL));
    OK(API(quick_scan)(handle, 0, copy.data, size, count, NULL));
    CHECK(cut(handle, 0, copy, size - 9, size) != ERROR);
  }
  munmap(room, 2 * ROOM);
}

static void check_scans(void) {
  const Bytes rest = {gfx9.data + 8, gfx9.size - 8};
  INVALID(API(quick_scan)(handle, 0, gfx9.data, 7, count, NULL));
  INVALID(API(quick_scan)(handle, 0, gfx9.data, gfx9.size, NULL, NULL));
  CHECK(API(quick_scan)(handle, 1, rest.data, rest.size, NULL, NULL) == FAILURE(OUT_OF_RESOURCES));
  INVALID(cut(handle, 1, rest, 0, 64));
  OK(API(quick_scan)(handle, 0, gfx9.data, 8, NULL, NULL));

  calls = 0;
  CHECK(API(quick_scan)(handle, 1, rest.data, rest.size, count, (void *)ERROR) == ERROR);
  CHECK(calls == 1);
  for (uint64_t chunk = 2; chunk <= 1024; chunk++)
    OK(API(quick_scan)(handle, chunk, (uint8_t[8]){0}, 8, count, NULL));
  INVALID(cut(handle, 1, rest, 0, 64));
  OK(cut(handle, 2, rest, 0, 64));

  OK(API(quick_scan)(handle, 0, gfx11.data, gfx11.size, count, NULL));
  OK(API(quick_scan)(handle, 1, gfx11.data, gfx11.size, count, NULL));
  OK(API(quick_scan)(handle, 0, junk, sizeof junk, count, NULL));
  CHECK(calls == 1);
}

static void check_cuts(void) {
  uint64_t size = sizeof out;
  INVALID(API(build_standalone)(handle, 0, NULL, 64, 8, 64, out, &size));
  INVALID(API(build_standalone)(handle, 0, gfx9.data, 64, 8, 64, NULL, &size));
  INVALID(API(build_standalone)(handle, 0, gfx9.data, 64, 8, 64, out, NULL));
  INVALID(cut(handle, 0, gfx9, 8, 16));
  INVALID(cut(handle, 0, gfx9, UINT64_MAX - 3, 64));
  INVALID(cut(handle, 0, gfx9, 8, gfx9.size + 1));
  CHECK(cut(handle, 0, gfx11, 8, 64) == FAILURE(NOT_IMPLEMENTED));

  /* The header, six registers of six bytes each, and the cut less its part of the header. */
  const uint64_t needed = 8 + 36 + 56;
  memset(out, 0xee, sizeof out);
  size = needed - 1;
  CHECK(API(build_standalone)(handle, 0, gfx9.data, 64, 3, 64, out, &size) == FAILURE(OUT_OF_RESOURCES));
  CHECK(size == needed && out[0] == 0xee);
  OK(API(build_standalone)(handle, 0, gfx9.data, 64, 3, 64, out, &size));
  CHECK(size == needed && out[needed] == 0xee);
  CHECK(!memcmp(out, gfx9.data, 8) && !memcmp(out + 44, gfx9.data + 8, 56));
}

int main(int argc, char **argv) {
  gfx9 = read_file(argv[1]);
  gfx11 = read_file(argv[2]);
  check_texts();
  INVALID(API(create_handle)(NULL));
  check_dead((Handle){0});
  check_dead((Handle){1});
  OK(API(create_handle)(&handle));
  CHECK(handle.handle == 1);
  check_parses();
  check_scans();
  check_cuts();
  for (int i = 1; i < argc; i++) {
    Bytes trace = read_file(argv[i]);
    check_bounds(trace);
    free(trace.data);
  }

  Tally tally = {0};
  OK(API(parse)(handle, gfx9.data, gfx9.size, destroy_own_handle, &tally));
  CHECK(tally.waves > 0 && tally.unmatched == tally.instructions);
  check_dead(handle);
  OK(API(create_handle)(&handle));
  CHECK(handle.handle == 2);
  OK(API(destroy_handle)(handle));
  free(gfx9.data);
  free(gfx11.data);
}
