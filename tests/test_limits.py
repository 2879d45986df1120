"""Input beyond each limit is refused within a cap on memory."""

import base64
import hashlib
import struct
import sys
import zlib

import pytest
import zstandard
from helpers import python

HEADROOM = 2**30  # bytes of address space, beyond what the imports take
CAPPED = f"""
import itertools, os, resource, sys
import numpy as np, pandas, trimesh, underfoot as uf
car, vast = uf.Car(), np.broadcast_to(1.0, (10**10, 3))
os.chdir(sys.argv[1])
taken = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (taken + {HEADROOM},) * 2)
for call in sys.argv[2:]:
    try:
        print(repr(eval(call))[:50])
    except uf.InputError as error:
        print(error)
"""
CALLS = {
    "car.step(10.01)": "0 to 10 s",
    "uf.Surface('ice', itertools.repeat(('snow', 0.1)))": "16 layers",
    "uf.Fleet(count=4_000_001)": "4,000,000",
    "uf.Fleet(count=2).step(0.1, range(10**10))": "64,000,000",
    "uf.Mesh(np.eye(3), np.broadcast_to([0, 1, 2], (5_000_001, 3)), 'ice')": "5,000,000",
    "uf.Mesh(vast, [(0, 1, 2)], 'ice')": "64,000,000",
    "uf.Ground().paint(vast[:, :2], 'ice')": "64,000,000",
    "uf.contact('wood', 'ice', np.ones((10**5, 1)), np.ones(10**5))": "20,000,000",
    "uf.load_ground('sparse.tmx')": "256 MB",
    "uf.load_ground('sparse.toml')": "16 MB",
    "uf.tyre('sparse.tir')": "16 MB",
    "uf.load_ground('zstd.tmx')": "does not hold 2 by 2",
    "uf.load_ground('zlib.tmx')": "does not hold 2 by 2",
    "uf.load_ground('vast.tmx')": "20,000 by 20,000",
    "uf.load_ground('tags.tmx')": "6,000,000 parts",
    "uf.load_ground('wide.csv')": "line 2: it has over 1,000,000",
    "uf.load_weather('long.csv')": "5,000,000 rows",
    "uf.load_mesh('faces.obj')": "5,000,000 triangles",
    "uf.load_mesh('faces.stl')": "5,000,000 triangles",
    "uf.load('zeros.snapshot')": "256 MB",
}


def zeros(packer, size):
    return b"".join(packer.compress(bytes(2**24)) for _ in range(size >> 24)) + packer.flush()


def tiled(data, side=2, how=""):
    size = f'width="{side}" height="{side}"'
    return f'<map {size} tilewidth="8" tileheight="8"><layer {size}><data {how}>{data}</data></layer></map>'.encode()


def write_files(folder):
    packed = {"zlib": zeros(zlib.compressobj(1), 2**29), "zstd": zeros(zstandard.ZstdCompressor().compressobj(), 2**31)}
    contents = {
        f"{name}.tmx": tiled(base64.b64encode(packed[kind]).decode(), side, f'encoding="base64" compression="{kind}"')
        for name, kind, side in (("zlib", "zlib", 2), ("zstd", "zstd", 2), ("vast", "zstd", 20_000))
    }
    checksum = hashlib.sha256(packed["zlib"]).hexdigest()
    contents |= {
        "tags.tmx": tiled("<tile/>" * 6_000_001),
        "wide.csv": b"x,y,width\n" + b"1," * 10**7,
        "long.csv": b"time,air_temperature_c\n" + b"1,1\n" * 5_100_000,
        "faces.obj": b"v 0 0 0\n" * 3 + b"f 1 2 3\n" * 5_000_001,
        "faces.stl": bytes(80) + struct.pack("<I", 5_000_001),
        "zeros.snapshot": f"underfoot snapshot 1\n{checksum}\n".encode() + packed["zlib"],
    }
    sizes = {"faces.stl": 84 + 50 * 5_000_001, "sparse.tmx": 257 << 20, "sparse.toml": 17 << 20, "sparse.tir": 17 << 20}
    for name in contents | sizes:
        with (folder / name).open("wb") as file:
            file.write(contents.get(name, b""))
            file.truncate(sizes.get(name))


@pytest.mark.skipif(sys.platform != "linux", reason="the cap is set in Linux's way")
def test_each_limit_is_refused_within_a_cap_on_memory(tmp_path):
    write_files(tmp_path)
    said = python(CAPPED, tmp_path, *CALLS).stdout.splitlines()
    assert [line for line, wanted in zip(said, CALLS.values(), strict=True) if wanted not in line] == []
