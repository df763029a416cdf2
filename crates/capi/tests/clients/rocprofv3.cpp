// rocprofv3 FOLDER LISTING TRACE...: loads, calls and unloads the decoder as rocprofv3 does, and
// fails wherever it or the viewer would abort or lose records. Prints a row for each trace.
#include <dlfcn.h>

#include "support.h"

namespace {

struct File {
  Listing *listing;
  Bytes unread;
  Tally tally{};
  uint64_t calls[RECORD(LAST)]{};
  uint64_t counter_samples = 0;
  RecordType last_type{};
};

uint64_t give_once(uint8_t **buffer, uint64_t *size, void *userdata) {
  Bytes &unread = static_cast<File *>(userdata)->unread;
  *buffer = unread.data;
  *size = unread.size;
  unread = {};
  return *size;
}

Status disassemble(char *text, uint64_t *memory_size, uint64_t *size, Pc pc, void *userdata) {
  return answer_from_listing(text, memory_size, size, pc, static_cast<File *>(userdata)->listing);
}

template <class Record> void check_sized(void *records, uint64_t count) {
  for (uint64_t i = 0; i < count; i++) CHECK(static_cast<Record *>(records)[i].size == sizeof(Record));
}

void check_wave(const TYPE(wave) &wave) {
  CHECK(wave.simd < 4 && wave.wave_id < 32 && wave.timeline_array && wave.instructions_array);
  for (uint64_t i = 0; i < wave.timeline_size; i++)
    CHECK(uint32_t(wave.timeline_array[i].type) < ROCPROFILER_THREAD_TRACE_DECODER_WSTATE_LAST);
  for (uint64_t i = 0; i < wave.instructions_size; i++)
    CHECK(wave.instructions_array[i].category < ROCPROFILER_THREAD_TRACE_DECODER_INST_LAST);
}

// Writing a record out makes valgrind report any byte of it that is not initialised.
void save(RecordType type, void *records, uint64_t count) {
  constexpr size_t sizes[] = {0, 32, 24, 64, 4, 40, 24, 24, 8, 24, 80};
  FILE *out = fopen("/dev/null", "w");
  CHECK(!count || fwrite(records, sizes[type], count, out) == count);
  fclose(out);
}

Status accept(RecordType type, void *records, uint64_t count, void *userdata) {
  File &file = *static_cast<File *>(userdata);
  CHECK(records && type < RECORD(LAST) && (count == 0) == (type == RECORD(GFXIP)));
  CHECK(file.last_type != RECORD(PERFEVENT));
  file.last_type = type;
  file.calls[type]++;
  CHECK(file.calls[RECORD(GFXIP)] == 1);
  save(type, records, count);
  switch (type) {
    case RECORD(EVENT): CHECK(count == 1); check_sized<TYPE(event)>(records, count); break;
    case RECORD(DISPATCH): CHECK(count == 1); check_sized<TYPE(dispatch)>(records, count); break;
    case RECORD(INST_OTHER_SIMD): check_sized<TYPE(inst_other_simd)>(records, count); break;
    // Each batch replaces the file of the one before.
    case RECORD(PERFEVENT): file.counter_samples = count; break;
    case RECORD(WAVE):
      check_sized<TYPE(wave)>(records, count);
      check_wave(*static_cast<TYPE(wave) *>(records));
      break;
    default: break;
  }
  return tally_waves(type, records, count, &file.tally);
}

} // namespace

int main(int argc, char **argv) {
  char path[4096];
  snprintf(path, sizeof path, "%s/librocprof-trace-decoder.so.0.2", argv[1]);
  void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  CHECK(library && LOOK_UP(library, get_info_string) && LOOK_UP(library, get_status_string));
  Listing listing = read_listing(argv[2]);
  for (int i = 3; i < argc; i++) {
    Bytes trace = read_file(argv[i]);
    File file{&listing, trace};
    Status status = LOOK_UP(library, parse_data)(give_once, accept, disassemble, &file);
    printf("%d %" PRIu64 " %" PRIu64 " ", status, file.calls[RECORD(DISPATCH)], file.counter_samples);
    print_tally(file.tally);
    free(trace.data);
  }
  free(listing.lines);
  CHECK(!dlclose(library));
}
