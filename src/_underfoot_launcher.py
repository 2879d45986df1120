"""Starts the `underfoot` command. It stands outside the package so as to hear Ctrl-C while that is imported."""

import os
import signal


def main() -> None:
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        signal.signal(signal.SIGINT, lambda number, _: os._exit(128 + number))  # nothing has been written yet
    from underfoot.cli.main import as_process

    signal.signal(signal.SIGINT, usual)
    as_process()
