image: docker.io/library/busybox:1.37
sweeps:
  warmup: {trials: 2}
  smoke: {trials: 1, hook: post-install}
