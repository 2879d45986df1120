"""Libraries that come with an extra."""

from importlib import import_module
from types import ModuleType


class MissingExtra(ImportError):
    """Its message is one line that says what to install."""


def need(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module.partition(".")[0]:
            raise
        advice = f'pip install "underfoot[{extra}]", or ".[{extra}]" in a checkout'
        raise MissingExtra(f"{module} is not installed; run: {advice}") from None
