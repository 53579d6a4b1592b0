"""How long each feature takes through the command, the page and the API, on small and large inputs, in embedded mode.

A command's time includes its start-up. Pages and the API are asked over HTTP, of a real `insight serve`.
To time another feature, add a function to features.py.
"""

import argparse
import os
from pathlib import Path

from tests.benchmarks.scale.installation import embedded

SIZES = {  # in full, with --short, and what is counted
    "rows": (100_000, 2000, "made-up rows for the first step"),
    "real": (3000, 150, "real reviews in the large file, which is 15 times the small one"),
    "reviews": (20_000, 600, "made-up, coded reviews in the large study"),
    "tasks": (5000, 100, "studies in the lists"),
    "calls": (3000, 100, "traced calls in each of 40 studies"),
    "streams": (50, 5, "open progress streams"),
    "requests": (20, 5, "requests for each row"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--only", nargs="+", metavar="FEATURE", help="functions of features.py")
    parser.add_argument("--short", action="store_true", help="small sizes, to try the benchmark itself")
    for name, (full, _, counted) in SIZES.items():
        parser.add_argument(f"--{name}", type=int, metavar="N", help=f"{counted}; default: {full:,}")
    options = parser.parse_args()
    for name, sizes in SIZES.items():
        setattr(options, name, getattr(options, name) or sizes[options.short])
    with embedded() as site:
        os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="insight.settings")
        measure(site, options, parser)


def measure(site, options, parser):
    from insight.commands.project import prepare

    prepare()  # on the server's database, which this process fills
    from tests.benchmarks.speed.features import FEATURES
    from tests.benchmarks.speed.inputs import Inputs
    from tests.benchmarks.speed.timing import Clock

    if set(options.only or ()) - set(FEATURES):
        parser.error(f"--only takes {', '.join(FEATURES)}")
    clock, given = Clock(site, options.requests), Inputs(site, options)
    for name in options.only or FEATURES:
        FEATURES[name](clock, given)
    print(f"\n{clock.missed} of {clock.targets} targets missed.")


if __name__ == "__main__":
    main()
