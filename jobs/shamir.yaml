# The quadratics of Shamir (2013), Theorem 6: |x - e|^2/2 with Gaussian noise of deviation s, where
# each entry of e is (sqrt(s)/2) T^(-1/4) with a random sign. For T >= n^2, no algorithm that sees one
# value a round has a mean regret below 0.02 s n sqrt(T). To draw that bound:
#   adabco plot shamir.h5 --kind final --x rounds --log -o shamir.svg \
#     --reference 'lower bound=0.02*loss.noise*n*sqrt(T)'
domain: {kind: ball, dim: 5}
loss: {kind: quadratic, signs: 0.25, decay: 0.25, noise: 0.25, noise_law: gaussian}
replicates: 10
sweep:
  algorithm.kind: [adabco-auto, fkm, center]
  rounds: [100, 1000, 10000, 100000]
