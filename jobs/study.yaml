# A paper's experiments: three bodies, three losses and ten seeds, with each rival tuned on a grid.
# docs/study.md has the commands that run it and make its figure and its table.
rounds: 10000
replicates: 10
record: {every: 1000, growth: 2}
domain: {dim: 10}
loss: {noise: 0.1}
sweep:
  domain.kind: [ball, box, simplex]
  loss.kind: [quadratic, absolute, linear]
  algorithm:
    - adabco-auto
    - kind: fkm
      baseline: mean
      sweep: {step_factor: [0.25, 1, 4, 16, 64], radius_factor: [0.03, 0.1, 0.3, 1, 3]}
    - kind: pbgd
      sweep: {step_factor: [0.01, 0.05, 0.25, 1.25], radius_factor: [0.1, 0.3, 1, 3]}
    - kind: online-newton
      sweep: {step_factor: [0.1, 0.3, 1, 3], radius_factor: [0.1, 0.3, 1, 3]}
    - kind: luo-zhang-zhao    # its radius is already the largest that it may have
      sweep: {step_factor: [0.03, 0.1, 0.3, 1, 3, 10]}
