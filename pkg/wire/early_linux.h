// The worker that was forked at start-up, with its descriptors. pid is 0 if there is none.
struct avril_early {
  int pid, noise, ring, jobs[2], doorbell[2];
};

extern struct avril_early avril_early;
