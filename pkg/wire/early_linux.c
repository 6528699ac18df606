// Forks `avril test`'s first worker before the Go runtime starts, so that the two processes start up
// side by side and not one after the other. On any failure the runner just spawns one as usual.

#define _GNU_SOURCE
#include "early_linux.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct avril_early avril_early;

// Out of the way of the descriptors that a worker expects.
static int raised(int fd) {
  int high = fcntl(fd, F_DUPFD_CLOEXEC, 10);
  close(fd);
  return high;
}

// The priority puts this before V8's constructors, which start threads.
__attribute__((constructor(101))) static void fork_worker(int argc, char** argv) {
  if (argc < 2 || strcmp(argv[1], "test") != 0) return;
  int jobs[2] = {-1, -1}, doorbell[2] = {-1, -1};
  int ok = pipe(jobs) == 0 && pipe(doorbell) == 0;
  int noise = raised(memfd_create("avril-noise", 0)), ring = raised(memfd_create("avril-events", 0));
  enum { kNull, kNoise, kNoiseAgain, kJobsIn, kDoorbellOut, kRing, kWorkers, kJobsOut = kWorkers, kDoorbellIn, kAll };
  int fds[kAll] = {raised(open("/dev/null", O_RDONLY)), noise, noise, raised(jobs[0]), raised(doorbell[1]), ring,
                   raised(jobs[1]), raised(doorbell[0])};
  for (int i = 0; i < kAll; i++) ok = ok && fds[i] >= 0;
  pid_t pid = ok ? fork() : -1;
  if (pid >= 0) setpgid(pid, pid);
  if (pid > 0) {
    avril_early = (struct avril_early){pid, noise, ring, {fds[kJobsIn], fds[kJobsOut]}, {fds[kDoorbellIn], fds[kDoorbellOut]}};
    close(fds[kNull]);
    return;
  }
  if (pid == 0) {
    for (int i = 0; i < kWorkers; i++) dup2(fds[i], i);
    strcpy(argv[1], "+job");  // WorkerArg
  }
  for (int i = 0; i < kAll; i++) close(fds[i]);
}
