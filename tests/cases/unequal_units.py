# usage: unequal_units.py W1 W2; the box is [0,W1] x [0,W2]; least (0) at (0.3 W1, 0.7 W2)
import sys

a, b = map(float, sys.argv[1:3])
for line in sys.stdin:
    x, y = map(float, line.split())
    print((x / a - 0.3) ** 2 + (y / b - 0.7) ** 2, flush=True)
