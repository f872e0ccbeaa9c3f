"""Records tests/recorded/tiled: one map as Tiled itself saves it in each form, and as our own JSON.

The JSON comes from Tiled's picture of the map, so it shares no arithmetic with the reader. Run this by hand, with
Debian's `tiled` installed."""

import base64
import gzip
import json
import os
import random
import shutil
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OUT = ROOT / "tests/recorded/tiled"
WIDTH, HEIGHT, PIXELS, ORIGIN = 21, 18, 16, (200, -7)
ROCK, WATER, WALL = (64, 60, 58), (64, 120, 190), (96, 52, 28)
# A flag for a colour at a place within a cell.
SIGNS = [
    (ROCK, (8, 8), 0x200000),
    (WATER, (8, 8), 0x800000),
    (WALL, (8, 1), 0x2),
    (WALL, (14, 8), 0x8),
    (WALL, (8, 14), 0x20),
    (WALL, (1, 8), 0x80),
]
BLOCKS_SIGHT = 0x2000000


def zstd(data):
    return subprocess.run(
        ["zstd", "-c", f"--stream-size={len(data)}"], input=data, capture_output=True, check=True
    ).stdout


def data_of(cells, encoding):
    """Tiled saves a map in the encoding in which it read it."""
    if encoding == "xml":
        return "<data>" + "".join(f'<tile gid="{cell}"/>' for cell in cells) + "</data>"
    if encoding == "csv":
        return f'<data encoding="csv">{",".join(map(str, cells))}</data>'
    pack = {"base64": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd}[encoding]
    text = base64.b64encode(pack(struct.pack(f"<{len(cells)}I", *cells))).decode()
    compression = "" if encoding == "base64" else f' compression="{encoding}"'
    return f'<data encoding="base64"{compression}>{text}</data>'


def source(ground, fog, encoding, infinite):
    size = f'width="{WIDTH}" height="{HEIGHT}"'
    return f"""<map orientation="orthogonal" {size} tilewidth="16" tileheight="16" infinite="{infinite:d}">
      <properties><property name="originX" type="int" value="{ORIGIN[0]}"/>
        <property name="originZ" type="int" value="{ORIGIN[1]}"/></properties>
      <tileset firstgid="1" source="dungeon.tsx"/>
      <layer name="Ground" {size}>{data_of(ground, encoding)}</layer>
      <group name="Air"><properties><property name="blocksSight" type="bool" value="true"/></properties>
        <layer name="Fog" visible="0" {size}>{data_of(fog, encoding)}</layer></group>
      <objectgroup name="Things"><object id="1" name="Goblin" type="spawn" x="24" y="40"><point/></object>
        <object id="2" name="Den" type="area" x="32" y="48" width="64" height="32"/></objectgroup></map>"""


def run(*command):
    subprocess.run(command, check=True, env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})


def read_picture(path, fog):
    pixels = path.read_bytes()[-WIDTH * HEIGHT * PIXELS * PIXELS * 3 :]
    tiles = []
    for row in reversed(range(HEIGHT)):
        for column in range(WIDTH):
            flags = BLOCKS_SIGHT if fog[row * WIDTH + column] else 0
            for colour, (x, y), flag in SIGNS:
                at = 3 * ((row * PIXELS + y) * WIDTH * PIXELS + column * PIXELS + x)
                flags |= flag if tuple(pixels[at : at + 3]) == colour else 0
            if flags:
                tiles.append([ORIGIN[0] + column, ORIGIN[1] + HEIGHT - 1 - row, flags])
    corners = (*ORIGIN, ORIGIN[0] + WIDTH - 1, ORIGIN[1] + HEIGHT - 1)
    return {"bounds": dict(zip(("minX", "minZ", "maxX", "maxZ"), corners, strict=True)), "tiles": tiles}


def main(work):
    dice = random.Random(1)
    ground = [
        dice.choices([1, 2, 3, 4], [10, 1, 1, 4])[0] | dice.randrange(8) << 29 for _ in range(WIDTH * HEIGHT)
    ]
    ground[2 * WIDTH + 1] = 1  # under the goblin
    fog = [int(dice.random() < 0.05) for _ in ground]
    shutil.copytree(ROOT / "templates/small-world/tilesets", work, dirs_exist_ok=True)
    for infinite in (False, True):
        for encoding in ("xml", "csv", "base64", "zlib", "gzip", "zstd"):
            (work / "source.xml").write_text(source(ground, fog, encoding, infinite))
            name = f"{'infinite' if infinite else 'finite'}-{encoding}"
            run("tiled", "--export-map", "tmx", work / "source.xml", work / f"{name}.tmx")
            if encoding != "xml":
                run("tiled", "--export-map", "json", work / f"{name}.tmx", work / f"{name}.tmj")
    for form, ending in (("tmx", "tmx"), ("json", "tmj")):
        run(
            "tiled",
            "--export-map",
            "--embed-tilesets",
            form,
            work / "finite-zlib.tmx",
            work / f"embedded.{ending}",
        )
    run("tiled", "--export-tileset", "json", work / "dungeon.tsx", work / "dungeon.tsj")
    (work / "source.xml").write_text((work / "finite-zlib.tmx").read_text().replace(".tsx", ".tsj"))
    run("tiled", "--export-map", "json", work / "source.xml", work / "json-tileset.tmj")
    run(
        "tmxrasterizer", "--hide-layer", "Things", "--no-smoothing", work / "finite-csv.tmx", work / "map.ppm"
    )

    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    for path in work.glob("*.t[ms][xj]"):
        shutil.copy(path, OUT)
    (OUT / "expected.json").write_text(json.dumps(read_picture(work / "map.ppm", fog)) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
