"""The report as one HTML file that needs nothing else."""

import base64
import hashlib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from insight.language import speaking
from insight.reports.drawer import packed_drawer
from tools.language import Language
from tools.records import Evidence
from tools.report.tree import Report
from tools.report.wording import Wording

LARGEST_PAGE = 7_900_000  # bytes
DRAWER_PLACE = '<script type="application/gzip" id="evidence">'


def render_html(
    report: Report, evidence: Mapping[str, Evidence], language: Language, explorer_url: str | None = None
) -> str:
    wording = Wording(report.facts, language, report.currency)
    context = {
        "report": report,
        "evidence": evidence,
        "wording": wording,
        "explorer_url": explorer_url,
        "policy": content_security_policy(),
        "style": _static("report.css") + _static("print.css"),
        "scripts": _scripts(),
    }
    with speaking(language):
        page = render_to_string("reports/report.html", context)
        drawer = packed_drawer(report, evidence, wording.figures, room=LARGEST_PAGE - len(page.encode()))
    return page.replace(DRAWER_PLACE, DRAWER_PLACE + drawer, 1)


def content_security_policy() -> str:
    """Only the page's own scripts run, and nothing is fetched. Plotly needs inline styles."""
    digests = (base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in _scripts())
    hashes = " ".join(f"'sha256-{digest}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {hashes}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )


@cache
def _scripts() -> tuple[str, ...]:
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8")
    return _static("drawer.js"), _static("contents.js"), _static("feedback.js"), plotly, _static("charts.js")


def _static(name: str) -> str:
    return Path(str(finders.find(f"reports/{name}"))).read_text(encoding="utf-8")
