"""The Pymunk adapter. Importing any part of it first checks that Pymunk 7 is there."""

from underfoot.core.extras import MissingExtra, need

_VERSION = need("pymunk", "games").version
if int(_VERSION.partition(".")[0]) < 7:
    raise MissingExtra(f'underfoot needs Pymunk 7, and this is {_VERSION}; run: pip install --upgrade "pymunk>=7"')
