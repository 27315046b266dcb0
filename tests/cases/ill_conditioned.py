# usage: ill_conditioned.py WEIGHT; least (0) at (0.3, -0.5, 0.5)
import sys

weight = float(sys.argv[1])
for line in sys.stdin:
    x, y, z = map(float, line.split())
    print(weight * (x - 0.3) ** 2 + (y + 0.5) ** 2 + (z - 0.5) ** 2, flush=True)
