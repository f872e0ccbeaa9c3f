"""Small glTF, VRM and PNG files for the tests of the web pages."""

import json
import math
import struct
import zlib

FLOAT, SHORT, UNSIGNED_SHORT = 5126, 5122, 5123
FACES = [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3]  # fmt: skip

# Each bone's parent and its place in metres, for a figure that faces +z with its arms out.
SKELETON = {"hips": (None, (0, 0.9, 0)), "spine": ("hips", (0, 1.1, 0)), "head": ("spine", (0, 1.6, 0))} | {
    side + bone: (parent if parent in ("hips", "spine") else side + parent, (x * sign, y, 0))
    for side, sign in (("left", 1), ("right", -1))
    for bone, parent, x, y in (
        ("UpperArm", "spine", 0.2, 1.4),
        ("LowerArm", "UpperArm", 0.45, 1.4),
        ("Hand", "LowerArm", 0.7, 1.4),
        ("UpperLeg", "hips", 0.1, 0.85),
        ("LowerLeg", "UpperLeg", 0.1, 0.45),
        ("Foot", "LowerLeg", 0.1, 0.08),
    )
}


def pack(document, data=b""):
    text = json.dumps(document).encode()
    chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", data + b"\0" * (-len(data) % 4))]
    body = b"".join(struct.pack("<I", len(chunk)) + kind + chunk for kind, chunk in chunks)
    return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


def edited(model, change):
    """The same file, after `change` has altered its JSON."""
    (length,) = struct.unpack_from("<I", model, 12)
    document = json.loads(model[20 : 20 + length])
    change(document)
    return pack(document, model[28 + length :])


def attached(model, data, *, key="hyperscape", on="scenes", **node):
    """Gives a weapon attachment data, and its first node a transform of its own."""

    def change(document):
        document[on][0]["extras"] = {key: data}
        if node:
            document["nodes"][0].pop("matrix", None)
            document["nodes"][0] |= node

    return edited(model, change)


def png(red, green, blue):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    pixel = chunk(b"IDAT", zlib.compress(bytes([0, red, green, blue])))
    return b"\x89PNG\r\n\x1a\n" + header + pixel + chunk(b"IEND", b"")


class Builder:
    """One mesh, whose colour comes from a texture and glows, so that a test can find it in a picture."""

    def __init__(self, colour):
        self.data = b""
        self.document = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "accessors": [],
            "bufferViews": [],
        }
        surface = {"baseColorTexture": {"index": 0}}
        self.document |= {
            "images": [{"bufferView": self.view(png(*colour)), "mimeType": "image/png"}],
            "textures": [{"source": 0}],
            "materials": [
                {"pbrMetallicRoughness": surface, "emissiveFactor": [part / 255 for part in colour]}
            ],
        }

    def view(self, data):
        self.document["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        )
        self.data += data + b"\0" * (-len(data) % 4)
        return len(self.document["bufferViews"]) - 1

    def accessor(self, rows, component=FLOAT, **more):
        letter = {FLOAT: "f", SHORT: "h", UNSIGNED_SHORT: "H"}[component]
        kind = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(rows[0])]
        view = self.view(b"".join(struct.pack(f"<{len(row)}{letter}", *row) for row in rows))
        columns = list(zip(*rows, strict=True))
        extremes = {"min": [min(each) for each in columns], "max": [max(each) for each in columns]}
        shape = {"bufferView": view, "componentType": component, "type": kind, "count": len(rows)}
        self.document["accessors"].append(shape | extremes | more)
        return len(self.document["accessors"]) - 1

    def finish(self, attributes, boxes, **more):
        corners = [[8 * box + corner] for box in range(boxes) for corner in FACES]
        primitive = {
            "attributes": attributes,
            "indices": self.accessor(corners, UNSIGNED_SHORT),
            "material": 0,
        }
        whole = {"meshes": [{"primitives": [primitive]}], "buffers": [{"byteLength": len(self.data)}]}
        return pack(self.document | whole | more, self.data)


def corners_of(middle, half):
    signs = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
    return [[at + sign * reach for at, sign, reach in zip(middle, each, half, strict=True)] for each in signs]


def block(colour, half=(0.1, 0.1, 0.1)):
    """A box about the origin."""
    builder = Builder(colour)
    return builder.finish({"POSITION": builder.accessor(corners_of((0, 0, 0), half))}, 1, nodes=[{"mesh": 0}])


def quantised_block(colour, half):
    """A cube whose positions are whole numbers, and whose size is in its node."""
    builder = Builder(colour)
    positions = builder.accessor(corners_of((0, 0, 0), [32767] * 3), SHORT, normalized=True)
    nodes = [{"mesh": 0, "scale": [half] * 3}]
    return builder.finish(
        {"POSITION": positions}, 1, nodes=nodes, extensionsRequired=["KHR_mesh_quantization"]
    )


def figure(colour, *, vrm=None, clips=None):
    """A skinned figure with a box at each bone. Bones of a VRM one have numbers for names. A plain one is rigged
    in centimetres. Each of `clips` holds one bone turned about z, as {"Walk": ("rightUpperArm", radians)}."""
    builder, names = Builder(colour), list(SKELETON)
    units, facing = (100 if vrm is None else 1), (-1 if vrm == 0 else 1)
    places = {name: (x * facing, y, z) for name, (_, (x, y, z)) in SKELETON.items()}
    node_of = {name: 2 + i for i, name in enumerate(names)}
    nodes = [{"scale": [1 / units] * 3, "children": [1, 2]}, {"mesh": 0, "skin": 0}]
    for name, (parent, _) in SKELETON.items():
        offset = [
            (own - base) * units
            for own, base in zip(places[name], places.get(parent, (0, 0, 0)), strict=True)
        ]
        children = [node_of[child] for child in names if SKELETON[child][0] == name]
        label = name if vrm is None else f"bone{node_of[name]}"
        nodes.append({"name": label, "translation": offset, "children": children})
    attributes = {
        "POSITION": builder.accessor([at for name in names for at in corners_of(places[name], [0.08] * 3)]),
        "JOINTS_0": builder.accessor([[i // 8, 0, 0, 0] for i in range(8 * len(names))], UNSIGNED_SHORT),
        "WEIGHTS_0": builder.accessor([[1, 0, 0, 0]] * 8 * len(names)),
    }
    unbind = [
        [units, 0, 0, 0, 0, units, 0, 0, 0, 0, units, 0, *(-at * units for at in places[name]), 1]
        for name in names
    ]
    skin = {"joints": list(node_of.values()), "inverseBindMatrices": builder.accessor(unbind)}
    animations = [
        {
            "name": name,
            "channels": [{"sampler": 0, "target": {"node": node_of[bone], "path": "rotation"}}],
            "samplers": [
                {
                    "input": builder.accessor([[0], [1]]),
                    "output": builder.accessor([[0, 0, math.sin(angle / 2), math.cos(angle / 2)]] * 2),
                }
            ],
        }
        for name, (bone, angle) in (clips or {}).items()
    ]
    extensions = {
        None: {},
        0: {
            "VRM": {"humanoid": {"humanBones": [{"bone": name, "node": at} for name, at in node_of.items()]}}
        },
        1: {"VRMC_vrm": {"humanoid": {"humanBones": {name: {"node": at} for name, at in node_of.items()}}}},
    }[vrm]
    return builder.finish(
        attributes, len(names), nodes=nodes, skins=[skin], animations=animations, extensions=extensions
    )
