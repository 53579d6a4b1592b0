"""Installs the product in a new environment, runs the sample there, and reads pages in both languages."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from zipfile import ZipFile

import httpx

ROOT = Path(__file__).parents[2]
PACKED = {"agents": "", "evaluation": "", "insight": "", "tools": "", "static": "insight/", "templates": "insight/"}
IMPORT_ALL = """
import importlib, pkgutil, sys
for package in map(importlib.import_module, ("insight", "evaluation", "agents", "tools")):
    assert package.__file__.startswith(sys.prefix), package.__file__
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not module.name.startswith(("tools.analysis.training.", "insight.tracing.otel")):  # PyTorch; an extra
            importlib.import_module(module.name)
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    [built] = folder.glob("*.whl")
    names = run("git", "ls-files", *PACKED, cwd=ROOT).splitlines()
    wanted = {PACKED[name.split("/")[0]] + name for name in names if (ROOT / name).exists()}
    assert not (missing := wanted - set(ZipFile(built).namelist())), f"the wheel lacks {sorted(missing)}"
    print(f"wheel: {built.stat().st_size / 1e6:.1f} MB, with all {len(wanted)} files")
    return built


def install(folder, source, newest):
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python"]
    pins = [] if newest else ["--constraint", ROOT / "requirements.lock"]
    run(*pip, "install", "--quiet", "--no-compile", *pins, source)
    return folder / "venv/bin/insight"


def read_styled(client, address, language):
    page = client.get(address, headers={"Accept-Language": language}).raise_for_status().text
    assets = re.findall(r'(?:href|src)="(/static/[^"]+)"', page)
    assert any(asset.endswith(".css") for asset in assets) or "<style" in page, f"{address} has no style"
    for asset in assets:
        assert client.get(asset).raise_for_status().content
    return page


def browse(link):
    with httpx.Client(base_url=link.split("/sign-in")[0], follow_redirects=True, timeout=60, trust_env=False) as client:
        study = re.search(r"/studies/[0-9a-f]{12}/", client.get(link).text)[0]
        for address in ("/", study, f"{study}evidence/", "/reports/", "/admin/"):
            english, chinese = (read_styled(client, address, language) for language in ("en", "zh-CN"))
            more = len(re.findall("[一-鿿]", chinese)) - len(re.findall("[一-鿿]", english))
            assert more > 20, f"{address} is not translated"
        assert "made-up" in read_styled(client, f"{study}report/", "en")
        assert "Kettle" in client.get("/reports/").text.title(), "the sample was not delivered"
        client.get("/readyz").raise_for_status()


def use(insight, folder):
    outside = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    stores = {"INSIGHT_HOME": str(folder / "home"), "DATABASE_URL": "", "REDIS_URL": ""}
    options = {"cwd": folder, "env": outside | stores}
    serve = [insight, "serve", "--sample", "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            browse(next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line))))
        finally:
            server.terminate()
    run(insight, "shell", "--no-imports", "-c", IMPORT_ALL, **options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used")
    parser.add_argument("--git", action="store_true", help="install the last commit, and not a wheel")
    parser.add_argument("--newest", action="store_true", help="the newest dependencies, and not the locked ones")
    arguments, began = parser.parse_args(), time.perf_counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        insight = install(folder, f"git+{ROOT.as_uri()}" if arguments.git else wheel(folder), arguments.newest)
        print(f"installed after {time.perf_counter() - began:.0f} s", flush=True)
        use(insight, folder)
    print(f"ran the sample and served both languages after {time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    main()
