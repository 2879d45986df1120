"""Triangle soups for tests and benchmarks."""

import numpy as np


def scatter(corners, seed, noise=1e-4):
    """Triangles' corners as a soup: shuffled, wound either way, and each off by up to `noise` on every axis."""
    random = np.random.default_rng(seed)
    corners = random.permutation(np.asarray(corners, float))
    turned = random.random(len(corners)) < 0.5
    corners[turned] = corners[turned, ::-1]
    vertices = corners.reshape(-1, 3)
    return vertices + random.uniform(-noise, noise, vertices.shape), np.arange(len(vertices)).reshape(-1, 3)


def quad(a, b, c, d):
    return np.array([(a, b, c), (a, c, d)], float)


def sheet(xs, ys, height=lambda x, y: 0 * x):
    """The corners of two triangles for each cell of a grid."""
    x, y = np.meshgrid(xs, ys, indexing="ij")
    p = np.stack([x, y, height(x, y)], axis=-1).astype(float)
    return quad(p[:-1, :-1], p[1:, :-1], p[1:, 1:], p[:-1, 1:]).transpose(0, 2, 3, 1, 4).reshape(-1, 3, 3)


def flat_soup(length, width, seed, noise=1e-4, cell=1.0):
    """A floor at z = 0, from x = 0 to `length` and centred on y = 0, with T-junctions and slivers."""
    random = np.random.default_rng([seed, 1])
    columns, rows = (max(round(each / cell), 1) + 1 for each in (length, width))
    corners = sheet(np.linspace(0, length, columns), np.linspace(-width / 2, width / 2, rows))
    for _ in range(2):
        turns = (np.arange(3) + random.integers(3, size=(len(corners), 1))) % 3
        corners = np.take_along_axis(corners, turns[:, :, None], axis=1)
        is_cut = random.random(len(corners)) < 0.25
        a, b, c = corners[is_cut].swapaxes(0, 1)
        thin, wide = 10 ** random.uniform(-4.5, -2, len(a)), random.uniform(0.1, 0.9, len(a))
        cut = a + np.where(random.random(len(a)) < 0.3, thin, wide)[:, None] * (b - a)
        corners = np.concatenate([corners[~is_cut], np.stack([a, cut, c], 1), np.stack([cut, b, c], 1)])
    return scatter(corners, seed, noise)
