/* unload LIBRARY TRACE [CODE_OBJECT]: three times over, uses the library on a thread that outlives
 * its unloading. A destructor left behind would keep it mapped, or crash that thread. */
#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>

#include "support.h"

static Bytes trace, image;
static pthread_barrier_t turn;

/* With "." and "..". */
static int count_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  int count = 0;
  while (readdir(tasks)) count++;
  closedir(tasks);
  return count;
}

static void *work(void *library) {
  const int threads = count_threads();
  Handle handle;
  Tally tally = {0};
  OK(LOOK_UP(library, create_handle)(&handle));
  if (image.data) OK(LOOK_UP(library, codeobj_load)(handle, 7, 0, 0, image.data, image.size));
  OK(LOOK_UP(library, parse)(handle, trace.data, trace.size, tally_waves, &tally));
  CHECK(tally.instructions > 0 && tally.unmatched == (image.data ? 0 : tally.instructions));
  OK(LOOK_UP(library, quick_scan)(handle, 0, trace.data, trace.size, tally_waves, &tally));
  OK(LOOK_UP(library, destroy_handle)(handle));
  CHECK(count_threads() <= threads);
  pthread_barrier_wait(&turn);
  pthread_barrier_wait(&turn);
  return NULL;
}

int main(int argc, char **argv) {
  trace = read_file(argv[2]);
  if (argc > 3) image = read_file(argv[3]);
  pthread_barrier_init(&turn, NULL, 2);
  for (int round = 0; round < 3; round++) {
    void *library = dlopen(argv[1], RTLD_LAZY | RTLD_LOCAL);
    pthread_t worker;
    CHECK(library && is_mapped("librocprof") && !pthread_create(&worker, NULL, work, library));
    pthread_barrier_wait(&turn);
    CHECK(!dlclose(library) && !is_mapped("librocprof"));
    pthread_barrier_wait(&turn);
    pthread_join(worker, NULL);
  }
  free(trace.data);
  free(image.data);
}
