"""The table, and the three ways in."""

import resource
import statistics
import time
from contextlib import contextmanager
from itertools import cycle, islice

import httpx

from insight.accounts.links import sign_in_path
from insight.accounts.models import local_owner
from tests.benchmarks.scale.installation import BRIEFLY_KEPT
from tests.insight.program import Program

ANSWER_SECONDS = 0.1
LINE = "| {:<30} | {:<7} | {:<24} | {:>9} | {:>9} | {:>9} | {:>9} | {:<14} |"


def commands_cpu():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def shown(seconds):
    return "" if seconds is None else f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


class Clock:
    """A row of repeated requests is judged at P95. Its CPU is the server's mean, with what that does when idle."""

    def __init__(self, site, requests):
        self.site, self.requests, self.missed, self.targets = site, requests, 0, 0
        self.program = Program(site.home / "commands")
        self.browser = httpx.Client(
            base_url=f"http://127.0.0.1:{site.port}", timeout=300, trust_env=False, limits=BRIEFLY_KEPT
        )
        self.browser.get(sign_in_path(local_owner()))
        print(LINE.format("Feature", "Through", "Input", "First", "Median", "P95", "CPU", "Target"))
        print("|---" * 8 + "|")

    def command(self, feature, size, *arguments, target=None, program=None):
        with self.once(feature, "command", size, target, commands_cpu):
            (program or self.program).succeeds(*arguments)

    def page(self, feature, size, *addresses, target=ANSWER_SECONDS):
        self._repeat(self.browser, feature, "page", size, addresses, target)

    def api(self, feature, size, *addresses, target=ANSWER_SECONDS):
        self._repeat(self.site.api, feature, "API", size, addresses, target)

    @contextmanager
    def once(self, feature, way, size, target=None, cpu=None):
        cpu = cpu or self.site.cpu_seconds
        used, began = cpu(), time.perf_counter()
        yield
        self.row(feature, way, size, time.perf_counter() - began, cpu=cpu() - used, target=target)

    def row(self, feature, way, size, first, median=None, p95=None, *, cpu=None, target=None):
        missed = bool(target) and (p95 or first) > target
        self.missed, self.targets = self.missed + missed, self.targets + bool(target)
        times = map(shown, (first, median, p95, cpu))
        print(LINE.format(feature, way, size, *times, shown(target) + ", missed" * missed), flush=True)

    def _repeat(self, client, feature, way, size, addresses, target):
        """Each address is first asked once, and the slowest of those is shown apart."""

        def seconds(address):
            began = time.perf_counter()
            client.get(address).raise_for_status()
            return time.perf_counter() - began

        first, used = max(map(seconds, addresses)), self.site.cpu_seconds()
        times = [seconds(address) for address in islice(cycle(addresses), max(2, self.requests, len(addresses)))]
        cpu = (self.site.cpu_seconds() - used) / len(times)
        p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
        self.row(feature, way, size, first, statistics.median(times), p95, cpu=cpu, target=target)
