"""Importing this registers `underfoot/Rally-v0` with Gymnasium, for both `make` and `make_vec`."""

from underfoot.adapters.gym.single import RallyEnv
from underfoot.adapters.gym.vector import RallyVectorEnv
from underfoot.core.extras import need

__all__ = ["RallyEnv", "RallyVectorEnv"]

need("gymnasium", "rl").register(
    "underfoot/Rally-v0",
    entry_point="underfoot.gym:RallyEnv",
    vector_entry_point="underfoot.gym:RallyVectorEnv",
    max_episode_steps=2400,
)
