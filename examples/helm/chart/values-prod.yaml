sweeps:
  warmup: {trials: 4}
  smoke: null
