"""Prompts are the Markdown files here. Each starts with `version: N`; raise N with every change of meaning."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from agents.levers import in_force


@dataclass(frozen=True)
class Prompt:
    name: str
    version: int
    text: str
    change: int = 0  # the lever that rewrote it

    def __str__(self) -> str:
        return f"{self.name} v{self.version}" + (f".{self.change}" if self.change else "")


def prompt(name: str) -> Prompt:
    """As the running agent's levers have it."""
    rewrite = in_force().prompts.get(name)
    return replace(shipped(name), text=rewrite.text, change=rewrite.change) if rewrite else shipped(name)


def prompt_names() -> list[str]:
    return sorted(path.stem for path in Path(__file__).parent.glob("*.md"))


@cache
def shipped(name: str) -> Prompt:
    """`name` is the file's path under this folder, without ".md"."""
    text = (Path(__file__).parent / f"{name}.md").read_text(encoding="utf-8")
    if not (parts := re.fullmatch(r"version: (\d+)\n(.+)", text, re.DOTALL)):
        raise ValueError(f"The prompt {name} must start with a line such as 'version: 1'.")
    return Prompt(name, int(parts[1]), parts[2].strip())
