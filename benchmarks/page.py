"""Markdown for the results, and the marked places in the pages where it goes."""

import os
import platform
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
PAGES = (ROOT / "docs" / "benchmarks.md", ROOT / "docs" / "accuracy.md")
IMAGES = ROOT / "docs" / "images"


class Target(NamedTuple):
    wanted: str
    measured: str
    met: bool


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(f"{c:,}" if isinstance(c, int) else str(c) for c in cells) + " |"

    return "\n".join([line(head), "|" + "---|" * len(head), *map(line, rows)])


def targets(results: Iterable[Target]) -> str:
    rows = ((target.wanted, target.measured, "met" if target.met else "**missed**") for target in results)
    return table(("Target", "Measured", ""), rows)


class Machine:
    """Make it before measuring, and print it afterwards."""

    def __init__(self) -> None:
        self._ticks = _ticks()

    def __str__(self) -> str:
        # A Pi names itself under Model, and a PC its processor under model name.
        names = re.findall(r"(?m)^(?:model name|Model)\s*: (.*)", Path("/proc/cpuinfo").read_text())
        spent = [now - before for now, before in zip(_ticks(), self._ticks, strict=True)]
        return (
            f"Measured on {names[-1] if names else 'an unnamed processor'} ({platform.machine()}, "
            f"{os.cpu_count()} cores) with Python {platform.python_version()}. "
            f"Steal time: {spent[-1] / max(1, sum(spent)):.1%}."
        )


def _ticks() -> list[int]:
    """How the processors' time has gone. The last is what a virtual machine's host has kept from it."""
    return [int(count) for count in Path("/proc/stat").read_text().split()[1:9]]


def rewrite(sections: dict[str, str]) -> None:
    for name, content in sections.items():
        opening, closing = f"<!-- {name} -->", f"<!-- /{name} -->"
        page = next((page for page in PAGES if closing in page.read_text()), None)
        if not page:
            raise SystemExit(f"no page has a place for this table; add {opening} and {closing}")
        before, _, rest = page.read_text().partition(opening)
        page.write_text(f"{before}{opening}\n{content}\n{closing}{rest.partition(closing)[2]}")
