# AdaBCO on a dense polytope of 500 dimensions, each run spread over two ranks. It compares this
# project's two variants with the published rule, with SPSA tuned for this very job, and with never
# leaving the centre.
rounds: 10000
domain: {kind: random-polytope, dim: 500, facets: 1500}
barrier: {kind: log}
loss: {kind: quadratic, noise: 0.01}
geometry: {factor: eigen}
ranks_per_run: 2
sweep:
  algorithm:
    - adabco-auto
    - adabco-measured
    - adabco-smooth
    - {kind: spsa, step: 0.15, radius: 0.01}
    - center
