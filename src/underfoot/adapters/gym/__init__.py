"""A fleet on a road, as Gymnasium environments."""

from underfoot.core.extras import need

need("gymnasium", "rl")
