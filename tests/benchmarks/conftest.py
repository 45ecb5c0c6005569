"""The benchmarks are scripts that import their neighbours, so their folder goes on the path."""

import sys

from standins import ROOT

sys.path.append(str(ROOT / "benchmarks"))
