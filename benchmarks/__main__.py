"""Run every benchmark, or those named: ``make bench ARGS="descent sliders"``."""

import sys
from importlib import import_module

if __name__ == "__main__":
    for name in sys.argv[1:] or [
        "descent",
        "fit",
        "accuracy",
        "cluster",
        "tables",
        "report",
        "lessons",
        "homework",
        "sliders",
        "site",
    ]:
        print(f"\n## {name}")
        import_module(f"benchmarks.{name}").main()
