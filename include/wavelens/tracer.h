/* The Wavelens tracer: records HIP calls and ROCTx ranges from any point in a program's life.
 *
 * Link libwavelens_tracer.so or load it with dlopen, before or after HIP. Any thread may call these
 * functions, but no signal handler. Problems are explained on standard error. */
#ifndef WAVELENS_TRACER_H
#define WAVELENS_TRACER_H

#ifdef __cplusplus
extern "C" {
#endif

/* Starts recording, or starts again after a stop. The trace is written when the program exits, to
 * $WAVELENS_TRACE_OUTPUT or else to wavelens-trace-<pid>.json. */
void late_start_init(void);

/* Stops recording and writes the trace. Returns 0, or -1 if it could not be written. */
int late_start_stop(void);

/* Writes the trace so far and goes on recording. Returns 0, or -1 if it could not be written. */
int late_start_flush(void);

#ifdef __cplusplus
}
#endif

#endif
