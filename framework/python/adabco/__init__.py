"""Experiments in bandit convex optimisation. docs/python.md is the manual."""
from .campaign import check, extend, resume, run, verify
from .learner import Learner
from .modules.algorithm import Algorithm
from .modules.barrier import Barrier, Body
from .modules.loss import Loss
from .optimize import minimize
from .ranks import rank
from .study import Figure, Study, load
from .views.explorer import Estimator, Explorer
from .views.geometry import Leader, Metric, Mirror
from .views.matrix import Matrix

__all__ = [
    "Algorithm",
    "Barrier",
    "Body",
    "Estimator",
    "Explorer",
    "Figure",
    "Leader",
    "Learner",
    "Loss",
    "Matrix",
    "Metric",
    "Mirror",
    "Study",
    "check",
    "extend",
    "load",
    "minimize",
    "rank",
    "resume",
    "run",
    "verify",
]
