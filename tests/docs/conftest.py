"""Put the folders of the scripts that write parts of the docs on the path."""

import sys

from standins import ROOT

sys.path += [str(ROOT / "benchmarks"), str(ROOT / "docs/scripts")]
