/* Wavelens: the records and constants of librocprof-trace-decoder, at ABI level 0.2.2.
 * SPDX-License-Identifier: MIT
 *
 * Times are shader clock cycles. Each trace buffer has its own origin.
 * On gfx9 a `cu` is the compute unit's number; later, see ROCPROFILER_TRACE_DECODER_CU_*. */
#ifndef ROCPROF_TRACE_DECODER_TYPES_H
#define ROCPROF_TRACE_DECODER_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* The shader array and the workgroup processor within a `cu` or `wgp` of gfx10 and later. */
#define ROCPROFILER_TRACE_DECODER_CU_SA_SHIFT 7
#define ROCPROFILER_TRACE_DECODER_CU_SA_MASK 0x80
#define ROCPROFILER_TRACE_DECODER_CU_WGP_SHIFT 0
#define ROCPROFILER_TRACE_DECODER_CU_WGP_MASK 0x7F

typedef enum rocprofiler_thread_trace_decoder_status_t {
  ROCPROFILER_THREAD_TRACE_DECODER_STATUS_SUCCESS = 0,
  ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR,
  ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR_OUT_OF_RESOURCES,
  ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR_INVALID_ARGUMENT,
  ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR_INVALID_SHADER_DATA,
  ROCPROFILER_THREAD_TRACE_DECODER_STATUS_ERROR_NOT_IMPLEMENTED,
  ROCPROFILER_THREAD_TRACE_DECODER_STATUS_LAST
} rocprofiler_thread_trace_decoder_status_t;

/* What the record callback's `records` points to. Ignore the types that you do not know. */
typedef enum rocprofiler_thread_trace_decoder_record_type_t {
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_GFXIP = 0,       /* nothing: the pointer is 9 to 12 */
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_OCCUPANCY,       /* occupancy_t[count] */
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_PERFEVENT,       /* perfevent_t[count], a buffer's all */
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_WAVE,            /* one wave_t */
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_INFO,            /* one info_t */
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_EVENT,           /* one event_t */
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_SHADERDATA,      /* shaderdata_t[count] */
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_REALTIME,        /* realtime_t[count] */
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_RT_FREQUENCY,    /* one uint64_t, in Hz */
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_INST_OTHER_SIMD, /* inst_other_simd_t[count] */
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_DISPATCH,        /* one dispatch_t */
  ROCPROFILER_THREAD_TRACE_DECODER_RECORD_LAST
} rocprofiler_thread_trace_decoder_record_type_t;

typedef enum rocprofiler_thread_trace_decoder_info_t {
  ROCPROFILER_THREAD_TRACE_DECODER_INFO_NONE = 0,
  ROCPROFILER_THREAD_TRACE_DECODER_INFO_DATA_LOST,         /* dropped packets, or damage */
  ROCPROFILER_THREAD_TRACE_DECODER_INFO_STITCH_INCOMPLETE, /* instructions without a pc */
  ROCPROFILER_THREAD_TRACE_DECODER_INFO_WAVE_INCOMPLETE,   /* a wave without an end */
  ROCPROFILER_THREAD_TRACE_DECODER_INFO_LAST
} rocprofiler_thread_trace_decoder_info_t;

typedef enum rocprofiler_thread_trace_decoder_wstate_type_t {
  ROCPROFILER_THREAD_TRACE_DECODER_WSTATE_EMPTY = 0,
  ROCPROFILER_THREAD_TRACE_DECODER_WSTATE_IDLE,
  ROCPROFILER_THREAD_TRACE_DECODER_WSTATE_EXEC,
  ROCPROFILER_THREAD_TRACE_DECODER_WSTATE_WAIT,
  ROCPROFILER_THREAD_TRACE_DECODER_WSTATE_STALL,
  ROCPROFILER_THREAD_TRACE_DECODER_WSTATE_LAST
} rocprofiler_thread_trace_decoder_wstate_type_t;

typedef enum rocprofiler_thread_trace_decoder_inst_category_t {
  ROCPROFILER_THREAD_TRACE_DECODER_INST_NONE = 0,
  ROCPROFILER_THREAD_TRACE_DECODER_INST_SMEM,
  ROCPROFILER_THREAD_TRACE_DECODER_INST_SALU,
  ROCPROFILER_THREAD_TRACE_DECODER_INST_VMEM,
  ROCPROFILER_THREAD_TRACE_DECODER_INST_FLAT,
  ROCPROFILER_THREAD_TRACE_DECODER_INST_LDS,
  ROCPROFILER_THREAD_TRACE_DECODER_INST_VALU,    /* matrix instructions too */
  ROCPROFILER_THREAD_TRACE_DECODER_INST_JUMP,    /* a branch that was taken */
  ROCPROFILER_THREAD_TRACE_DECODER_INST_NEXT,    /* a branch that was not */
  ROCPROFILER_THREAD_TRACE_DECODER_INST_IMMED,   /* waits and no-ops */
  ROCPROFILER_THREAD_TRACE_DECODER_INST_CONTEXT, /* a context switch */
  ROCPROFILER_THREAD_TRACE_DECODER_INST_MESSAGE,
  ROCPROFILER_THREAD_TRACE_DECODER_INST_BVH,
  ROCPROFILER_THREAD_TRACE_DECODER_INST_LAST
} rocprofiler_thread_trace_decoder_inst_category_t;

/* Bit numbers, unlike the other flags: test `flags & (1 << FLAG)`. */
typedef enum rocprofiler_thread_trace_decoder_shaderdata_flags_t {
  ROCPROFILER_THREAD_TRACE_DECODER_SHADERDATA_FLAGS_IMM = 0, /* from s_ttracedata_imm */
  ROCPROFILER_THREAD_TRACE_DECODER_SHADERDATA_FLAGS_PRIV     /* from the trap handler */
} rocprofiler_thread_trace_decoder_shaderdata_flags_t;

typedef enum rocprofiler_thread_trace_decoder_event_type_t {
  ROCPROF_TRACE_DECODER_EVENT_NONE = 0,
  ROCPROF_TRACE_DECODER_EVENT_CS_PARTIAL_FLUSH,
  ROCPROF_TRACE_DECODER_EVENT_BOTTOM_OF_PIPE_TS,
  ROCPROF_TRACE_DECODER_EVENT_SAVE_CONTEXT,
  ROCPROF_TRACE_DECODER_EVENT_DISPATCH_END,
  ROCPROF_TRACE_DECODER_EVENT_CACHE_FLUSH,
  ROCPROF_TRACE_DECODER_EVENT_PACKET_LOSS,
  ROCPROF_TRACE_DECODER_EVENT_CODE_OBJECT_LOAD,
  ROCPROF_TRACE_DECODER_EVENT_CODE_OBJECT_UNLOAD,
  ROCPROF_TRACE_DECODER_EVENT_TT_STALL_BEGIN,
  ROCPROF_TRACE_DECODER_EVENT_TT_STALL_END,
  ROCPROF_TRACE_DECODER_EVENT_TT_FLUSH,
  ROCPROF_TRACE_DECODER_EVENT_DIDT_STALL_BEGIN,
  ROCPROF_TRACE_DECODER_EVENT_DIDT_STALL_END,
  ROCPROF_TRACE_DECODER_EVENT_CLUSTER_BARRIER,
  ROCPROF_TRACE_DECODER_EVENT_RESERVED,
  ROCPROF_TRACE_DECODER_EVENT_GC_RINSE,
  ROCPROF_TRACE_DECODER_EVENT_SPM_SAMPLE,
  ROCPROF_TRACE_DECODER_EVENT_LAST
} rocprofiler_thread_trace_decoder_event_type_t;

typedef enum rocprofiler_thread_trace_decoder_event_flags_t {
  ROCPROF_TRACE_DECODER_EVENT_FLAGS_NONE = 0,
  ROCPROF_TRACE_DECODER_EVENT_FLAGS_PER_PIPE = 1,
  ROCPROF_TRACE_DECODER_EVENT_FLAGS_BOP = 2, /* bottom of pipe */
  ROCPROF_TRACE_DECODER_EVENT_FLAGS_LAST = 2
} rocprofiler_thread_trace_decoder_event_flags_t;

typedef enum rocprofiler_thread_trace_decoder_dispatch_flags_t {
  ROCPROFILER_THREAD_TRACE_DECODER_DISPATCH_FLAGS_NONE = 0,
  ROCPROFILER_THREAD_TRACE_DECODER_DISPATCH_FLAGS_SCALAR_CACHE_INVALIDATE = 1,
  ROCPROFILER_THREAD_TRACE_DECODER_DISPATCH_FLAGS_VECTOR_CACHE_INVALIDATE = 2,
  ROCPROFILER_THREAD_TRACE_DECODER_DISPATCH_FLAGS_IS_CTX_RESTORE = 4,
  ROCPROFILER_THREAD_TRACE_DECODER_DISPATCH_FLAGS_SCRATCH_ENABLED = 8,
  ROCPROFILER_THREAD_TRACE_DECODER_DISPATCH_FLAGS_REALTIME_TS = 0x10, /* never set */
  ROCPROFILER_THREAD_TRACE_DECODER_DISPATCH_FLAGS_LAST = 0x10
} rocprofiler_thread_trace_decoder_dispatch_flags_t;

/* An ELF address in the code object that the trace announced under this id, or with id 0 a GPU
 * address. Both are 0 where it is not known. */
typedef struct rocprofiler_thread_trace_decoder_pc_t {
  uint64_t address;
  uint64_t code_object_id;
} rocprofiler_thread_trace_decoder_pc_t;

/* The start or end of a wave on any compute unit of the shader engine. */
typedef struct rocprofiler_thread_trace_decoder_occupancy_t {
  rocprofiler_thread_trace_decoder_pc_t pc; /* the kernel's entry */
  uint64_t time;
  uint8_t reserved;
  uint8_t cu;
  uint8_t simd;
  uint8_t wave_id; /* the slot in the SIMD */
  uint32_t start : 1;
  uint32_t me_id : 3;
  uint32_t pipe_id : 4;
  uint32_t is_ext : 1; /* whether workgroup_id is known */
  uint32_t workgroup_id : 7;
  uint32_t cluster_id : 5; /* 0 for none, and on ends */
  uint32_t _rsvd : 11;
} rocprofiler_thread_trace_decoder_occupancy_t;

/* A sample of the counters 4 * bank to 4 * bank + 3, on gfx9. */
typedef struct rocprofiler_thread_trace_decoder_perfevent_t {
  int64_t time;
  uint16_t events0;
  uint16_t events1;
  uint16_t events2;
  uint16_t events3;
  uint8_t CU;
  uint8_t bank;
} rocprofiler_thread_trace_decoder_perfevent_t;

typedef struct rocprofiler_thread_trace_decoder_wave_state_t {
  int32_t type; /* a wstate_type_t */
  int32_t duration;
} rocprofiler_thread_trace_decoder_wave_state_t;

typedef struct rocprofiler_thread_trace_decoder_inst_t {
  uint32_t category : 8; /* an inst_category_t */
  uint32_t stall : 24;   /* from `time` until it issued */
  int32_t duration;      /* the stall, plus issuing (gfx9) or executing (later families) */
  int64_t time;          /* when it first tried to issue */
  rocprofiler_thread_trace_decoder_pc_t pc;
} rocprofiler_thread_trace_decoder_inst_t;

/* A wave of the traced compute unit. */
typedef struct rocprofiler_thread_trace_decoder_wave_t {
  uint8_t cu;
  uint8_t simd;
  uint8_t wave_id;
  uint8_t contexts;   /* how often it was saved or restored */
  uint8_t dispatcher; /* micro-engine << 4 | pipe */
  uint8_t workgroup_id;
  uint8_t cluster_id;
  uint8_t reserved;
  uint64_t size; /* of this struct */
  int64_t begin_time;
  int64_t end_time;
  uint64_t timeline_size;
  uint64_t instructions_size;
  rocprofiler_thread_trace_decoder_wave_state_t *timeline_array; /* back to back from begin_time */
  rocprofiler_thread_trace_decoder_inst_t *instructions_array;   /* in the order that they ran */
} rocprofiler_thread_trace_decoder_wave_t;

/* Both clocks at one moment. RECORD_RT_FREQUENCY gives the rate of the second. */
typedef struct rocprofiler_thread_trace_decoder_realtime_t {
  int64_t shader_clock;
  uint64_t realtime_clock;
  uint64_t reserved;
} rocprofiler_thread_trace_decoder_realtime_t;

/* What a wave on any compute unit wrote with s_ttracedata or s_ttracedata_imm. */
typedef struct rocprofiler_thread_trace_decoder_shaderdata_t {
  int64_t time;
  uint64_t value;
  uint8_t cu;
  uint8_t simd;
  uint8_t wave_id;
  uint8_t flags;
  uint32_t reserved;
} rocprofiler_thread_trace_decoder_shaderdata_t;

/* From gfx11 on: a memory instruction of the SIMD that shares its pipes with the traced one. */
typedef struct rocprofiler_thread_trace_decoder_inst_other_simd_t {
  uint64_t size; /* of this struct */
  int64_t time;
  uint16_t cycles;
  uint8_t wgp;
  uint8_t category;
} rocprofiler_thread_trace_decoder_inst_other_simd_t;

typedef struct rocprofiler_thread_trace_decoder_event_t {
  uint64_t size; /* of this struct */
  int64_t time;  /* 0 in a quick scan */
  rocprofiler_thread_trace_decoder_event_type_t type;
  uint8_t me_id;
  uint8_t pipe_id;
  uint16_t flags;
  union {
    uint64_t raw;
    uint64_t code_object_id; /* its low 32 bits, for a load or unload */
    struct {
      int32_t cluster_id;
      int32_t barrier_id;
    } cluster_barrier;
  } payload;
  uint64_t byte_offset; /* in the chunk of a quick scan; 0 in a parse */
} rocprofiler_thread_trace_decoder_event_t;

/* A kernel launch. The sizes follow the vendor's reading of the registers, which overstates
 * `vgprs` for wave64 on RDNA; the kernel descriptor has the exact ones. */
typedef struct rocprofiler_thread_trace_decoder_dispatch_t {
  uint64_t size; /* of this struct */
  int64_t time;  /* 0 in a quick scan */
  uint8_t me_id;
  uint8_t pipe_id;
  uint16_t user_sgprs;
  int32_t flags;
  uint32_t vgprs;
  uint32_t sgprs;
  uint32_t lds_size; /* in bytes */
  uint32_t thread_dim_x;
  uint32_t thread_dim_y;
  uint32_t thread_dim_z;
  uint64_t dispatch_pkt_addr; /* always 0 */
  uint64_t byte_offset;       /* in the chunk of a quick scan; 0 in a parse */
  rocprofiler_thread_trace_decoder_pc_t entry_point;
} rocprofiler_thread_trace_decoder_dispatch_t;

#endif
