# From the paper's rule to this project's, one part at a time, on a noisy quadratic in 300
# dimensions. Standing still is `center`.
rounds: 20000
replicates: 3
domain: {kind: box, dim: 300}
loss: {kind: quadratic, center: 0.5, noise: 1}
sweep:
  algorithm:
    - {kind: center}
    - {kind: adabco-smooth}
    - {kind: adabco-smooth, baseline: mean}
    - {kind: adabco-smooth, baseline: mean, scale: measured}
    - {kind: adabco-smooth, baseline: mean, scale: measured, reach: body} # this is adabco-measured
    - {kind: adabco-smooth, baseline: mean, scale: measured, reach: body, directions: signs}
    - {kind: adabco-auto}
