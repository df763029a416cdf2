/* Wavelens: the functions of librocprof-trace-decoder, at ABI level 0.2.2.
 * SPDX-License-Identifier: MIT
 *
 * Every function can be called from any thread, also before and after main. A null pointer where
 * one is needed, or a handle that is not alive, gives ERROR_INVALID_ARGUMENT.
 * Callbacks run on the calling thread. They must return: no exception or longjmp may leave them. */
#ifndef ROCPROF_TRACE_DECODER_H
#define ROCPROF_TRACE_DECODER_H

#include "trace_decoder_types.h"

#define ROCPROF_TRACE_DECODER_VERSION_MAJOR 0
#define ROCPROF_TRACE_DECODER_VERSION_MINOR 2
#define ROCPROF_TRACE_DECODER_VERSION_PATCH 2

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rocprof_trace_decoder_version_t {
  uint64_t size; /* of this struct; the library writes it */
  uint32_t major;
  uint32_t minor;
  uint32_t patch;
} rocprof_trace_decoder_version_t;

/* Never 0, and never given out twice. */
typedef struct rocprof_trace_decoder_handle_t {
  uint64_t handle;
} rocprof_trace_decoder_handle_t;

/* Points `*buffer` at the next trace, which is all of one shader engine's, and returns non-zero.
 * The memory is yours, is only read, and must last until the next call. Return 0 to finish. */
typedef uint64_t (*rocprof_trace_decoder_se_data_callback_t)(uint8_t **buffer,
                                                             uint64_t *buffer_size, void *userdata);

/* Takes `count` records, which are gone when it returns. Only a quick scan heeds its status. */
typedef rocprofiler_thread_trace_decoder_status_t (*rocprof_trace_decoder_trace_callback_t)(
    rocprofiler_thread_trace_decoder_record_type_t type, void *records, uint64_t count,
    void *userdata);

/* Writes the LLVM assembly at `address` to `instruction`, which has room for `*size` characters
 * and needs no NUL. Sets `*size` to their number and `*memory_size` to the instruction's bytes.
 * For more room, set `*size` and return ERROR_OUT_OF_RESOURCES: you are asked once more.
 * Any other error means that there is no instruction, and the parse goes on. */
typedef rocprofiler_thread_trace_decoder_status_t (*rocprof_trace_decoder_isa_callback_t)(
    char *instruction, uint64_t *memory_size, uint64_t *size,
    rocprofiler_thread_trace_decoder_pc_t address, void *userdata);

/* Decodes every trace that `se_data_callback` gives. One without a good header ends the call with
 * ERROR_INVALID_SHADER_DATA; damage after the header only gives an INFO record. */
rocprofiler_thread_trace_decoder_status_t rocprof_trace_decoder_parse_data(
    rocprof_trace_decoder_se_data_callback_t se_data_callback,
    rocprof_trace_decoder_trace_callback_t trace_callback,
    rocprof_trace_decoder_isa_callback_t isa_callback, void *userdata);

/* Static texts, never null. */
const char *rocprof_trace_decoder_get_info_string(rocprofiler_thread_trace_decoder_info_t info);
const char *rocprof_trace_decoder_get_status_string(
    rocprofiler_thread_trace_decoder_status_t status);

/* The ABI level, as in the macros above. */
rocprofiler_thread_trace_decoder_status_t rocprof_trace_decoder_get_version(
    rocprof_trace_decoder_version_t *version);

rocprofiler_thread_trace_decoder_status_t rocprof_trace_decoder_create_handle(
    rocprof_trace_decoder_handle_t *handle);

/* Calls that are already running on the handle go on to their end. */
rocprofiler_thread_trace_decoder_status_t rocprof_trace_decoder_destroy_handle(
    rocprof_trace_decoder_handle_t handle);

/* The next four wait for the handle's parses, so its own callbacks must not call them. */

/* Parses take all their code from `callback`, or from the loaded code objects if it is null. */
rocprofiler_thread_trace_decoder_status_t rocprof_trace_decoder_set_isa_callback(
    rocprof_trace_decoder_handle_t handle, rocprof_trace_decoder_isa_callback_t callback,
    void *userdata);

/* Parses take their traces from `callback`, or from their arguments if it is null. */
rocprofiler_thread_trace_decoder_status_t rocprof_trace_decoder_set_se_data_callback(
    rocprof_trace_decoder_handle_t handle, rocprof_trace_decoder_se_data_callback_t callback,
    void *userdata);

/* Copies an ELF image, in place of any with this id. `load_addr` and `load_size` matter only for
 * traces that announce no ids, and ranges may overlap. Gives ERROR for an image that cannot be
 * read, and ERROR_NOT_IMPLEMENTED where no installed comgr or LLVM library knows its GPU. */
rocprofiler_thread_trace_decoder_status_t rocprof_trace_decoder_codeobj_load(
    rocprof_trace_decoder_handle_t handle, uint64_t load_id, uint64_t load_addr, uint64_t load_size,
    const void *data, uint64_t data_size);

/* Gives ERROR for an id that is not loaded. */
rocprofiler_thread_trace_decoder_status_t rocprof_trace_decoder_codeobj_unload(
    rocprof_trace_decoder_handle_t handle, uint64_t load_id);

/* As parse_data, with the handle's sources. Many may run on one handle at once. */
rocprofiler_thread_trace_decoder_status_t rocprof_trace_decoder_parse(
    rocprof_trace_decoder_handle_t handle, const void *data, uint64_t data_size,
    rocprof_trace_decoder_trace_callback_t trace_callback, void *userdata);

/* Reports the dispatches and flushes in a chunk of the handle's one stream, of gfx9, gfx12 or
 * gfx1250. Chunk 0 has the header, and each later chunk starts on a token. A chunk waits for the
 * one before it, and gives ERROR_OUT_OF_RESOURCES if that does not come.
 * Without data it always succeeds. An error from the callback ends it and is returned. */
rocprofiler_thread_trace_decoder_status_t rocprof_trace_decoder_quick_scan(
    rocprof_trace_decoder_handle_t handle, uint64_t chunk_index, const void *data,
    uint64_t data_size, rocprof_trace_decoder_trace_callback_t trace_callback, void *userdata);

/* Makes a whole trace of the bytes between two offsets that the quick scan gave for one of the
 * last 1,024 chunks. `*size_out` goes in as the capacity of `data_out` and comes out as the length.
 * If that does not fit, the status is ERROR_OUT_OF_RESOURCES and no data is written.
 * A cut that ends with its chunk can be continued by appending the next chunk's bytes. */
rocprofiler_thread_trace_decoder_status_t rocprof_trace_decoder_build_standalone(
    rocprof_trace_decoder_handle_t handle, uint64_t chunk_index, const void *data,
    uint64_t data_size, uint64_t offset_begin, uint64_t offset_end, void *data_out,
    uint64_t *size_out);

/* Only Wavelens has this. The inst_category_t that a trace of `gfxip` (9 to 12) should show for
 * the NUL-terminated line `text`: JUMP for any branch, IMMED for a barrier, VALU for any vector
 * arithmetic, and NONE for a line that is unknown or never traced. */
int rocprof_trace_decoder_instruction_category(const char *text, int gfxip);

#ifdef __cplusplus
}
#endif

#endif
