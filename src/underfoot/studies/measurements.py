"""The published figures that come with the package."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

PAIRS_FILE = Path(__file__).with_name("data") / "pairs.csv"


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(PAIRS_FILE.with_name("measurements.toml").read_text(encoding="utf-8"))


def measured(name: str) -> pd.DataFrame:
    return pd.DataFrame(_tables()[name]["rows"], columns=_tables()[name]["columns"])


def credit(name: str) -> str:
    return str(_tables()[name]["credit"])
