"""Prints the median seconds of one expression on a column-major file of doubles."""

import statistics
import sys
import time
import warnings

import numpy as np
import sklearn.cluster, sklearn.decomposition, sklearn.metrics, sklearn.mixture
import sklearn.neighbors, sklearn.preprocessing
from scipy.cluster import hierarchy
from scipy.spatial import distance

warnings.simplefilter("ignore")
path, rows, eps, expression = sys.argv[1:]
x = np.ascontiguousarray(np.fromfile(path).reshape((int(rows), -1), order="F"))
names = {"x": x, "eps": float(eps), "np": np, "hierarchy": hierarchy, "distance": distance}
for module in ("cluster", "decomposition", "metrics", "mixture", "neighbors", "preprocessing"):
    names[module] = getattr(sklearn, module)

seconds = []
for _ in range(3):
    np.random.seed(1)
    start = time.perf_counter()
    eval(expression, names)
    seconds.append(time.perf_counter() - start)
print(statistics.median(seconds))
