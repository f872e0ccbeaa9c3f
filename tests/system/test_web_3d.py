"""The 3D view and the models of content, in real Chromium with software WebGL."""

import json
import math
import re

import pytest
from models import attached, block, edited, figure, png, quantised_block
from support import DATA, ROOT, cli, wait_until
from support.stack import write_content

pytest_plugins = ["browser"]

GREEN, MAGENTA = (0, 255, 0), (255, 0, 255)
FIELD = {"x": 1050, "z": 1050}
IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
# A quarter turn about z, at half size, and moved.
RELATIVE = [0, 0.5, 0, 0, -0.5, 0, 0, 0, 0, 0, 0.5, 0, 0.1, 0.2, 0.3, 1]
OWN_NODE = {
    "rotation": [0, 0, math.sqrt(0.5), math.sqrt(0.5)],
    "scale": [0.5] * 3,
    "translation": [0.1, 0.2, 0.3],
}
SYNONYMS = set(re.findall(r'{"(\w+)", "', (ROOT / "common/content/vocabulary.c").read_text()))
CLIPS = {
    "Rig|Idle": ("head", 0.1),
    "Walking_A": ("head", 0.2),
    "Running_A": ("head", 0.3),
    "Sword_Slash": ("head", 0.4),
    "Punch": ("head", 0.5),
    "Bow_Shot": ("head", 0.6),
    "Spellcast": ("head", 0.7),
    "Death_A": ("head", 0.8),
    "Prowl": ("head", 0.9),
}

# The names of the nodes that are each figure's right and left hand.
FIGURES = {
    "plain.glb": ("rightHand", "leftHand"),
    "zero.vrm": ("bone13", "bone7"),
    "one.vrm": ("bone13", "bone7"),
}
REAL_FIGURES = {
    "knight.glb": ("hand.r", "hand.l"),
    "goblin_rigged.glb": ("RightHand", "LeftHand"),
    "cryptovoxels.vrm": ("Right wrist", "Left wrist"),
    "vrm1-sample.vrm": ("hand.R", "hand.L"),
}
# Each is on this hand, and at RELATIVE from it.
WEAPONS = {"v1": 0, "v2": 0, "v2_baked": 0, "v2_left": 1}


def weapons_from(sword, bow, prefix):
    second = {"version": 2, "relativeMatrix": RELATIVE}
    return {
        f"{prefix}v1.glb": attached(
            sword, {"version": 1, "relativeMatrix": IDENTITY}, on="nodes", **OWN_NODE
        ),
        f"{prefix}v2.glb": attached(sword, second | {"vrmBoneName": "rightHand"}),
        f"{prefix}v2_baked.glb": attached(sword, second, name="EquipmentWrapper", **OWN_NODE),
        f"{prefix}v2_left.glb": attached(bow, second | {"vrmBoneName": "leftHand"}, key="hyperia"),
    }


def changed(path, value):
    """A block whose JSON has `value` at a path of keys."""

    def change(document):
        for key in path[:-1]:
            document = document[key]
        document[path[-1]] = value

    return edited(block(GREEN), change)


# Each with what the page says of it. No address here leads anywhere but to the test's own gateway.
UNUSABLE = {
    "cut.glb": (block(GREEN)[:100], "cut short"),
    "pointer.glb": (b"version https://git-lfs\noid sha256:00\n", "not valid JSON"),
    "picture.glb": (changed(["images", 0, "bufferView"], 1), "image in it is damaged"),
    "buffer.glb": (changed(["buffers", 0, "uri"], "/v1/worlds?leak"), "refers to another file"),
    "image.glb": (changed(["images", 0], {"uri": "icon.svg?leak"}), "refers to another file"),
    "loop.glb": (changed(["nodes", 0, "children"], [0]), "not a tree"),
    "hidden.glb": (block(GREEN) + changed(["nodes", 0, "children"], [0])[12:], "not a tree"),
    "draco.glb": (changed(["extensionsRequired"], ["KHR_draco_mesh_compression"]), "needs the extension"),
    "nodes.glb": (changed(["nodes"], [{"mesh": 0}] + [{}] * 2048), "over 2048 nodes"),
    "vertices.glb": (changed(["accessors", 0, "count"], 500_001), "over 500000 vertices"),
}

ASSETS = {
    "plain.glb": figure(GREEN),
    "zero.vrm": figure(GREEN, vrm=0),
    "one.vrm": figure(GREEN, vrm=1),
    "actor.glb": figure(GREEN, clips=CLIPS),
    "clips/sneak.glb": figure(GREEN, vrm=0, clips={"Layer0": ("head", -1.1)}),
    "blob.glb": block(GREEN, (0.5, 0.5, 0.5)),
    "stones/old stone #1.glb": quantised_block(MAGENTA, 0.5),
    "rod.glb": block(MAGENTA, (0.04, 0.1, 3)),
    "orb.glb": attached(block(MAGENTA), {"version": 2, "relativeMatrix": [*IDENTITY[:12], 0, 0, 0.3, 1]}),
    "icons/relic.png": png(*GREEN),
    "icons/damaged.png": png(*GREEN).replace(b"IHDR", b"none"),
    "most_nodes.glb": changed(["nodes"], [{"mesh": 0}] + [{}] * 2047),
    **weapons_from(block(MAGENTA), block(MAGENTA), ""),
    # The server would leave those files out, so their test swaps them in on the way to the page.
    **dict.fromkeys(UNUSABLE, block(GREEN)),
}
if DATA:
    ASSETS |= {path.name: path.read_bytes() for path in (DATA / "figures").iterdir()}
    ASSETS |= weapons_from((DATA / "models/sword-steel.glb").read_bytes(), ASSETS["bow-wood.glb"], "real_")


def npc(name, **appearance):
    return {"id": name, "name": name, "movement": {"type": "stationary"}, "appearance": appearance}


CONTENT = {
    "npcs.json": [
        *(
            npc(
                f"{model}-{weapon}", modelPath=f"asset://{model}", heldWeaponModel=f"{weapon}.glb", scale=1.25
            )
            for models, prefix in ((FIGURES, ""), (REAL_FIGURES, "real_"))
            for model in models
            for weapon in (prefix + each for each in WEAPONS)
        ),
        *(
            npc(path, modelPath=path)
            for path in [*UNUSABLE, "absent.glb", "most_nodes.glb", "actor.glb", "blob.glb"]
        ),
        npc("bearer", modelPath="one.vrm", heldWeaponModel="orb.glb", scale=1.5),
        npc("prowler", modelPath="actor.glb", clips={"walk": "prowl", "idle": "asset://clips/sneak.glb"}),
        npc("strider", modelPath="cryptovoxels.vrm", clips={"walk": "emote-walk.glb"}),
        npc("bowman", modelPath="plain.glb", weapon="bow"),
        npc("spider_queen", look="spider", scale=2, colors={"skin": "#102030"}),
    ],
    "items.json": [
        {
            "id": "rod",
            "name": "Rod",
            "equipSlot": "weapon",
            "weaponType": "sword",
            "modelPath": "asset://models/rod.glb",
        },
        {
            "id": "orb",
            "name": "Orb",
            "equipSlot": "weapon",
            "weaponType": "mace",
            "equippedModelPath": "orb.glb",
        },
        {"id": "relic", "name": "Relic", "iconPath": "asset://icons/relic.png", "modelPath": "orb.glb"},
        {"id": "shard", "name": "Shard", "iconPath": "icons/damaged.png", "modelPath": "orb.glb"},
        {
            "id": "tonic",
            "name": "Tonic",
            "look": "potion",
            "color": "#0000ff",
            "iconPath": "icons/absent.png",
        },
    ],
    "stations.json": [
        {"id": "stone", "name": "Stone", "modelPath": "stones/old stone #1.glb", "modelScale": 2}
    ],
    "agents.json": {"agents": [{"id": "ash", "extends": "ash", "appearance": {"modelPath": "one.vrm"}}]},
    "world-areas.json": [
        {
            "id": "field",
            "name": "Field",
            "bounds": [1000, 1000, 1099, 1099],
            "ground": "snow",
            "groundColor": "#404040",
        }
        | {"npcs": [["bearer", [1021, 1022]]]}
    ],
}


@pytest.fixture(scope="module")
def world(new_module_stack):
    stack = new_module_stack(env={"house_agents": 0})
    files = CONTENT | {f"models/{path}": data for path, data in ASSETS.items()}
    published = stack.cli("content", "publish", write_content(stack.folder / "mod", files))
    assert f"assets: {len(ASSETS)} added" in published.stdout, published.stderr
    return stack


@pytest.fixture(scope="module")
def _bench(new_visitor, world):
    visitor = new_visitor(world, webgl=True, size=(320, 240)).open("/console")
    visitor.page.evaluate((ROOT / "tests/system/bench.js").read_text().rstrip(";\n"), [320, 240])
    yield visitor
    visitor.page.close()


@pytest.fixture
def bench(_bench):
    """bench(script, argument) runs a script with the helpers of bench.js, on an empty stage that has no model."""

    def run(body, argument=None):
        prelude = "const { stage, THREE, apply, step, settle, look, find } = bench, { scene, camera, view } = stage;"
        return _bench.page.evaluate(f"async ([field, given]) => {{ {prelude} {body} }}", [FIELD, argument])

    run("""bench.blind = true;
        camera.reset();
        apply([], [], { snapshot: true });
        look(field, 50);
        await settle();
        step(21000);""")
    _bench.requests.clear()
    _bench.warnings.clear()
    run.fetched = lambda: [
        re.sub(r"^/v1/assets/|\?v=[0-9a-f]{64}$", "", url) for url in _bench.requests if "assets" in url
    ]
    run.visitor = _bench
    yield run
    errors, _bench.errors[:] = list(_bench.errors), []
    assert errors == []


def assert_weapon_follows(bench, model, hands, prefix):
    for weapon, hand in WEAPONS.items():
        samples = bench(
            """const [model, weapon, hand, relative] = given;
            const sample = (ms) => {
              step(ms);
              const { place, heading } = scene.actors.get(1);
              const bone = bench.bone(1, model, hand);
              const inFigure = new THREE.Vector3().setFromMatrixPosition(bone).sub(new THREE.Vector3(place.x, 0, -place.z));
              return {
                hand: inFigure.applyAxisAngle(new THREE.Vector3(0, 1, 0), heading).toArray(),
                wanted: bone.multiply(new THREE.Matrix4().fromArray(relative)).elements,
                drawn: bench.placed(`${weapon}.glb`).elements,
              };
            };
            apply([{ id: 1, contentId: `${model}-${weapon}`, ...field }], [], { snapshot: true });
            await settle();
            const idle = sample(0);
            apply([{ id: 1, x: field.x + 2, emote: "EMOTE_WALK" }]);
            const walk = [sample(250), sample(150), sample(150)];
            step(1000);
            apply([], [{ attack: { attackerId: 1, emote: "EMOTE_SWING" } }]);
            return { idle: [idle], walk, attack: [sample(140), sample(140), sample(140)] };""",
            [model, prefix + weapon, hands[hand], RELATIVE],
        )
        for action, frames in samples.items():
            for frame in frames:
                assert frame["drawn"] == pytest.approx(frame["wanted"], abs=1e-3), (weapon, action)
            moved = max(math.dist(a["hand"], b["hand"]) for a in frames for b in frames)
            assert moved > 0.04 or action == "idle", (weapon, action)
        # In three.js a figure that faces north has its right hand to the east.
        assert (samples["idle"][0]["hand"][0] > 0) == (hand == 0)


@pytest.mark.parametrize("model", FIGURES)
def test_a_weapon_follows_the_hand_by_either_version_of_its_data(bench, model):
    assert_weapon_follows(bench, model, FIGURES[model], "")


@pytest.mark.parametrize("model", REAL_FIGURES)
def test_real_figures_walk_and_attack_with_real_weapons(bench, data, model):
    assert_weapon_follows(bench, model, REAL_FIGURES[model], "real_")


def test_the_picture_has_the_figure_at_its_scale_and_the_weapon_in_its_hand(bench):
    frames = bench("""apply([{ id: 1, contentId: "bearer", ...field }]);
        look(field, 32);
        await settle();
        const sample = () => {
          const at = new THREE.Vector3(0, 0, 0.3).applyMatrix4(bench.bone(1, "one.vrm", "bone13"));
          return [find([1, 0, 1]), camera.project({ x: at.x, z: -at.z }, at.y)];
        };
        const frames = [sample()];
        const tall = [find([0, 1, 0]).height, camera.project(field).y - camera.project(field, 1.68 * 1.5).y];
        camera.turnBy(1, 0.1);
        apply([], [{ attack: { attackerId: 1, emote: "EMOTE_SWING" } }]);
        step(140);
        return [...frames, sample(), tall];""")
    drawn_height, wanted_height = frames.pop()
    assert drawn_height == pytest.approx(wanted_height, rel=0.12)
    for drawn, wanted in frames:
        assert math.dist((drawn["x"], drawn["y"]), (wanted["x"], wanted["y"])) < 4
    assert abs(frames[0][0]["y"] - frames[1][0]["y"]) > 20


def test_a_players_gear_is_held_and_a_model_without_data_is_fitted(bench):
    length, reach, orb = (
        bench("""apply([{ id: 1, kind: "KIND_PLAYER", name: "ada", gear: ["rod"], ...field }]);
        await settle();
        const ends = [-3, 3].map((z) => new THREE.Vector3(0, 0, z).applyMatrix4(bench.placed("rod.glb")));
        const hand = new THREE.Vector3(field.x - 0.38, 1.06, -field.z + 0.27);
        apply([{ id: 1, gear: ["orb"] }]);
        await settle();
        const orb = new THREE.Vector3().setFromMatrixPosition(bench.placed("orb.glb"));
        return [ends[0].distanceTo(ends[1]), Math.min(...ends.map((end) => end.distanceTo(hand))), orb.distanceTo(hand)];""")
    )
    assert length == pytest.approx(1.12, abs=0.01)
    assert reach == pytest.approx(0.16, abs=0.03)
    assert orb == pytest.approx(0.31, abs=0.03)


def test_each_action_plays_its_clip_or_the_one_that_content_names(bench):
    script = """const tilt = (ms) => {
          step(ms);
          return Number(bench.troupeOf("actor.glb").asset.bones.head.rotation.z.toFixed(2));
        };
        apply([{ id: 1, contentId: given, ...field }], [], { snapshot: true });
        await settle();
        const tilts = [tilt(0)];
        for (const [emote, x] of [["WALK", 1], ["RUN", 0]]) {
          apply([{ id: 1, x: field.x + x, emote: `EMOTE_${emote}` }]);
          tilts.push(tilt(600));
        }
        for (const emote of ["SWING", "COMBAT", "RANGE", "CAST"]) {
          step(1000);
          apply([], [{ attack: { attackerId: 1, emote: `EMOTE_${emote}` } }]);
          tilts.push(tilt(300));
        }
        apply([{ id: 1, dead: true }]);
        return [...tilts, tilt(5000)];"""
    assert bench(script, "actor.glb") == [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
    # The file that lends the first clip faces the other way, so the same tilt has the other sign.
    assert bench(script, "prowler")[:3] == [1.1, 0.9, 0.3]


def test_a_real_clip_from_another_file_moves_a_vrm_figure(bench, data):
    heights = bench("""apply([{ id: 1, contentId: "strider", ...field }]);
        await settle();
        apply([{ id: 1, x: field.x + 2, emote: "EMOTE_WALK" }]);
        step(500);
        const ahead = (file, name) => bench.troupeOf(file).asset.bones[name].getWorldPosition(new THREE.Vector3());
        return ["cryptovoxels.vrm", "emote-walk.glb"].map((file) =>
          ahead(file, "leftLowerLeg").sub(ahead(file, "leftUpperLeg")).normalize().toArray());""")
    assert heights[0] == pytest.approx(heights[1], abs=0.02)
    assert abs(heights[0][2]) > 0.05


def test_a_figure_without_bones_or_clips_hops_lunges_and_falls(bench):
    idle, walk, attack, dead = bench("""const middle = (ms) => {
          step(ms);
          const { place } = scene.actors.get(1), { matrixWorld } = bench.troupeOf("blob.glb").asset.scene;
          return [...new THREE.Vector3().setFromMatrixPosition(matrixWorld).toArray(), matrixWorld.elements[5]];
        };
        apply([{ id: 1, contentId: "blob.glb", ...field }]);
        await settle();
        const idle = middle(0);
        apply([{ id: 1, x: field.x + 2, emote: "EMOTE_WALK" }]);
        const walk = Math.max(...[300, 50, 50, 50].map((ms) => middle(ms)[1]));
        step(1000);
        apply([], [{ attack: { attackerId: 1, emote: "EMOTE_COMBAT" } }]);
        const attack = middle(240);
        apply([{ id: 1, dead: true }]);
        return [idle, walk, attack, middle(2000)];""")
    assert idle == pytest.approx([0, 0.5, 0, 1], abs=0.02)
    assert walk > 0.53
    assert attack[2] < -0.2
    assert dead[3] < 0.1


def test_an_object_stands_on_the_ground_at_its_scale(bench):
    drawn, foot, top = bench("""apply([{ id: 1, kind: "KIND_OBJECT", contentId: "stone", ...field }]);
        camera.yaw = 0;
        look(field, 30);
        await settle();
        return [find([1, 0, 1]), camera.project({ ...field, z: field.z - 1 }), camera.project({ ...field, z: field.z + 1 }, 2)];""")
    assert (drawn["y"] - drawn["height"] / 2, drawn["y"] + drawn["height"] / 2) == pytest.approx(
        (top["y"], foot["y"]), abs=2
    )
    assert bench.fetched() == ["stones/old%20stone%20%231.glb"]


CROWD = """const crowd = (count, choose) => Array.from({ length: count }, (_, i) =>
    ({ id: i + 1, x: field.x - 7 + (i % 15), z: field.z - 6 + Math.floor(i / 15), ...choose(i) }));
    look(field, 14);
    await settle();
    step(21000);"""


def test_fifty_holders_cause_one_fetch_share_its_geometry_and_free_it_on_leaving(bench):
    empty, one, fifty, left, copies = bench(
        CROWD
        + """const held = () => [bench.counts.buffers, bench.counts.textures];
        const holders = crowd(50, (i) => ({ contentId: "bearer" }));
        const counts = [held()];
        apply(holders);
        await settle();
        const [fifty, copies] = [held(), bench.troupeOf("orb.glb").group.children[0].geometry.instanceCount];
        apply([], [], { removed: holders.slice(1).map(({ id }) => id) });
        step(21000);
        counts.push(held(), fifty);
        apply([], [], { removed: [1] });
        step(21000);
        await settle();
        return [...counts, held(), copies];"""
    )
    assert sorted(bench.fetched()) == ["one.vrm", "orb.glb"]
    assert copies == 50
    assert one == fifty
    assert one[0] > empty[0] and one[1] > empty[1]
    assert left == empty


def draw_calls_for_200(bench, kinds):
    calls, posed = bench(
        CROWD
        + """apply(crowd(200, (i) => given[i % given.length]));
        await settle();
        return [step(50), [...scene.actors.values()].filter((actor) => view.figures.poseOf(actor)).length];""",
        kinds,
    )
    print(f"{calls} draw calls")
    assert posed == 200
    return calls


def test_200_figures_take_under_300_draw_calls(bench):
    gear = ["rod", "rune_platebody", "rune_kiteshield"]
    kinds = [{"contentId": f"{model}-{weapon}"} for model in FIGURES for weapon in WEAPONS]
    kinds += [{"contentId": name} for name in ("goblin", "wolf", "black_knight", "spider_queen")]
    calls = draw_calls_for_200(bench, [*kinds, {"kind": "KIND_PLAYER", "name": "ada", "gear": gear}])
    assert 10 < calls < 300


def test_200_real_figures_take_under_300_draw_calls(bench, data):
    calls = draw_calls_for_200(bench, [{"contentId": f"{model}-real_v2"} for model in REAL_FIGURES])
    assert 10 < calls < 300


def test_buffers_and_textures_are_flat_over_50_duels(bench):
    counts = bench("""const { castDuel } = await import("/src/duel/director.js");
        const { arenas, items } = scene.content.bundle;
        const weapons = items.filter(({ equipSlot, modelPath, equippedModelPath }) => equipSlot === "weapon" && !modelPath && !equippedModelPath);
        const counts = [];
        for (let duel = 0; duel < 50; duel++) {
          const { x, z } = arenas[duel % arenas.length].center;
          const fighters = [
            { id: duel * 2 + 1, name: "Ash", gear: [duel % 2 ? "rod" : "orb"], x },
            { id: duel * 2 + 2, name: `player${duel}`, gear: [weapons[duel % weapons.length].id], x: x + 1 },
          ];
          const [attackerId, targetId] = fighters.map(({ id }) => id);
          apply(fighters.map((fighter) => ({ ...fighter, kind: "KIND_PLAYER", z })), [], { snapshot: true });
          castDuel(stage, { fighters });
          camera.pitch = 1.3;
          look({ x, z }, 40);
          step();
          await Promise.all(view.troupes.values().map(({ loaded }) => loaded));
          const launch = { attackerId, targetId, projectileType: duel % 2 ? "arrow" : "fire", arrowId: "", delayMs: 0, landsInTicks: 1 };
          apply([], [{ projectileLaunched: launch }]);
          step(200);
          apply([{ id: targetId, dead: true }], [{ entityDamaged: { sourceId: attackerId, entityId: targetId, damage: 1 } }]);
          step(21000);
          await null;
          counts.push([bench.counts.buffers, bench.counts.textures]);
          if (duel < arenas.length) await settle();
        }
        castDuel(stage, undefined);
        return counts;""")
    # Six arenas take turns. The first round also fetches the land.
    assert counts[12:] == counts[6:-6]


def test_an_unusable_model_gets_the_built_in_look_and_fetches_nothing_else(bench):
    paths = [*UNUSABLE, "absent.glb", "most_nodes.glb"]
    for path, (model, _) in UNUSABLE.items():
        bench.visitor.page.route(
            f"**/v1/assets/{path}?*", lambda route, _, body=model: route.fulfill(body=body)
        )
    drawn = bench(
        """apply(given.map((contentId, i) => ({ id: i + 1, contentId, ...field })));
        await settle();
        return [...scene.actors.values()].map((actor) => view.figures.poseOf(actor).parts[0].url ? "model" : "built in");""",
        paths,
    )
    assert drawn == ["built in"] * (len(paths) - 1) + ["model"]
    assert sorted(bench.fetched()) == sorted(set(paths) - {"absent.glb"})
    assert not [url for url in bench.visitor.requests if "leak" in url]
    for path, (_, reason) in UNUSABLE.items():
        assert [line for line in bench.visitor.warnings if f"/{path}?" in line and reason in line], path


def test_a_model_over_32_mib_is_refused_and_a_busy_gateway_is_asked_again(bench):
    script = """const { loadGltf } = await import("/src/render3d/gltf.js"), real = window.fetch;
        const outcome = async (...answers) => {
          window.fetch = async () => answers.shift();
          return loadGltf("").then(() => "loaded", ({ message }) => message).finally(() => { window.fetch = real; });
        };
        const padded = (size) => new Response('{"asset": {"version": "2.0"}}'.padEnd(size));
        const refusal = (status) => new Response("", { status });
        return [await outcome(refusal(503), padded(given)), await outcome(padded(given + 1)), await outcome(refusal(404))];"""
    assert bench(script, 32 << 20) == ["loaded", "it is over 33554432 bytes", "the server answered 404"]


def test_an_arrow_leaves_from_the_bow_and_a_spell_lights_its_way(bench):
    start, bow, later, lit = (
        bench("""apply([{ id: 1, contentId: "bowman", ...field }, { id: 2, contentId: "bearer", ...field, x: field.x + 6 }]);
        apply([{ id: 1, target: 2 }]);
        look({ ...field, x: field.x + 3 }, 30);
        await settle();
        step(1000);
        const launch = (projectileType) => ({ projectileLaunched: { attackerId: 1, targetId: 2, projectileType, arrowId: "", delayMs: 400, landsInTicks: 2 } });
        apply([], [{ attack: { attackerId: 1, emote: "EMOTE_RANGE" } }, launch("arrow")]);
        step(399);
        const first = view.moving.vertices;
        const arrow = (ms) => {
          step(ms);
          return new THREE.Box3().setFromArray(view.moving.arrays.position.slice(first * 3, view.moving.vertices * 3)).getCenter(new THREE.Vector3()).toArray();
        };
        const places = [arrow(2), new THREE.Vector3().setFromMatrixPosition(bench.bone(1, "plain.glb", "leftHand")).toArray(), arrow(400)];
        step(2000);
        apply([], [launch("fire")]);
        step(800);
        return [...places, view.world.children.filter((each) => each.isPointLight && each.intensity).map(({ position }) => position.x - field.x)];""")
    )
    assert math.dist(start, bow) < 0.15
    assert later[0] - FIELD["x"] == pytest.approx(3.3, abs=0.3)
    assert lit == [pytest.approx(3.3, abs=0.5)]


def test_a_spell_glows_in_flight_and_bursts_on_its_target(bench):
    before, flying, landed, after = bench("""const { Sprites } = await import("/src/render3d/sprites.js");
        apply([{ id: 1, contentId: "bowman", ...field }, { id: 2, contentId: "bearer", ...field, x: field.x + 6 }]);
        look({ ...field, x: field.x + 3 }, 30);
        await settle();
        const put = Sprites.prototype.put;
        const placesAfter = (ms) => {
          step(ms - 1);
          const places = [];
          Sprites.prototype.put = function (...values) { places.push(values[1].x - field.x); put.apply(this, values); };
          step(1);
          Sprites.prototype.put = put;
          return places;
        };
        const idle = placesAfter(1000);
        apply([], [{ projectileLaunched: { attackerId: 1, targetId: 2, projectileType: "fire", arrowId: "", delayMs: 400, landsInTicks: 2 } }]);
        const flying = placesAfter(800);
        apply([], [{ entityDamaged: { entityId: 2, sourceId: 1, damage: 0, attackType: "ATTACK_TYPE_MAGIC" } }]);
        return [idle, flying, placesAfter(100), placesAfter(3000)];""")
    assert before == after == []
    assert len(flying) > 10
    assert 2 < max(flying) < 5
    assert len(landed) > 10
    assert min(landed) > 5


def test_strips_and_fans_become_triangles(bench):
    script = """const { cornersOf } = await import("/src/render3d/asset.js");
        return [THREE.TrianglesDrawMode, THREE.TriangleStripDrawMode, THREE.TriangleFanDrawMode].map((mode) => [...cornersOf(mode, 4)]);"""
    assert bench(script) == [[0, 1, 2, 3], [0, 1, 2, 2, 1, 3], [0, 1, 2, 0, 2, 3]]


def test_a_torch_lights_the_floor_of_its_arena(bench):
    near, far = bench("""const { minX, minZ } = scene.content.land.arenas[0];
        const warmth = async (place) => {
          look(place, 60);
          await settle();
          step(9000);
          find([1, 0, 1]);
          const pen = document.createElement("canvas").getContext("2d");
          pen.drawImage(view.canvas, 130, 110, 60, 40, 0, 0, 60, 40);
          return pen.getImageData(0, 0, 60, 40).data.reduce((sum, value, i) => sum + (i % 4 ? 0 : value), 0) / 2400;
        };
        return [await warmth({ x: minX + 2, z: minZ + 11 }), await warmth({ x: minX + 6, z: minZ + 6 })];""")
    assert near > far + 15


def test_an_icon_comes_from_its_file_or_else_the_model_or_else_the_look(bench):
    middles = bench("""const { pictureOfItem } = await import("/src/ui/icons.js");
        bench.blind = false;
        return Promise.all(["relic", "shard", "tonic"].map(async (id) => {
          const { image, finished } = pictureOfItem(scene.content.item(id), scene.content);
          await finished;
          return [...image.getContext("2d").getImageData(48, 60, 1, 1).data].slice(0, 3).map((value) => value > 110);
        }));""")
    assert middles == [[False, True, False], [True, False, True], [False, False, True]]
    assert sorted(bench.fetched()) == ["icons/damaged.png", "icons/relic.png", "orb.glb"]


def test_every_look_that_content_can_name_is_drawn_in_its_own_way(bench):
    def choices(file, section, *path):
        schema = json.loads((ROOT / f"schemas/{file}.schema.json").read_text())["definitions"][section]
        for key in path:
            schema = schema["properties"][key]
        return [name for name in schema["enum"] if name and name.islower() and name not in SYNONYMS]

    names = {
        "figure": choices("npcs", "npcs", "appearance", "look"),
        "weapon": choices("npcs", "npcs", "appearance", "weapon"),
        "item": choices("items", "items", "look"),
        "object": choices("stations", "stations", "look"),
        "ground": choices("world-areas", "areas", "ground"),
    }
    drawn = bench(
        """const [{ lookOfNpc }, { figureOf }, { modelOfItem }, { modelOfScenery }, { surfaceOf }] = await Promise.all(
          ["art/looks", "art/figure", "art/items", "art/scenery", "scene/surfaces"].map((name) => import(`/src/${name}.js`)));
        const figure = (appearance) => figureOf(lookOfNpc({ id: "x", appearance }, scene.content));
        const makers = {
          figure: (look, skin) => figure({ look, colors: { skin, shirt: skin } }),
          weapon: (weapon, colour) => figure({ weapon, colors: { shirt: colour } }),
          item: (look, color) => modelOfItem({ id: "x", look, color, equipSlot: /plate|chain|leather|robe/.test(look) ? "body" : undefined }),
          object: (id, colour) => modelOfScenery({ id, seed: 0, colour }),
          ground: (name, colour) => surfaceOf([name, colour].join(" ").trim()),
        };
        return Object.entries(given).map(([kind, names]) => names.map((name) =>
          [JSON.stringify(makers[kind](name)), JSON.stringify(makers[kind](name, "#123456")).includes("#123456")]));""",
        names,
    )
    for (kind, looks), models in zip(names.items(), drawn, strict=True):
        shapes = [shape for shape, _ in models]
        assert [look for look, shape in zip(looks, shapes, strict=True) if shapes.count(shape) > 1] == [], (
            kind
        )
        assert [look for look, (_, dyed) in zip(looks, models, strict=True) if not dyed] == [], kind


def test_content_chooses_a_look_with_its_colours_and_ground(bench):
    look, ground = bench("""apply([{ id: 1, contentId: "spider_queen", ...field }]);
        return [scene.actors.get(1).look, scene.content.land.surfaceAt(field.x, field.z)];""")
    assert (look["build"], look["skin"], look["scale"]) == ("spider", "#102030", 2)
    assert ground == "snow #404040"


def test_a_bad_look_or_colour_is_a_fault(tmp_path):
    write_content(
        tmp_path, {"npcs.json": [npc("queen", look="spidre", colors={"skin": "red", "hair": "#12345g"})]}
    )
    result = cli("content", "check", tmp_path, status=1)
    report = result.stdout + result.stderr
    assert 'did you mean "spider"?' in report
    assert report.count('expected a colour such as "#a8322e"') == 2


# Whole pages


# These tests look at no picture, and software WebGL takes about a second for each.
ONLY_FIRST_FRAMES = """
let drawsLeft = 40;
for (const name of ["drawElements", "drawElementsInstanced"]) {
  const draw = WebGL2RenderingContext.prototype[name];
  WebGL2RenderingContext.prototype[name] = function (...values) {
    if (drawsLeft-- > 0) draw.apply(this, values);
  };
}
"""


@pytest.fixture
def visit_in_3d(visit):
    def make(stack, size):
        visitor = visit(stack, webgl=True, size=size)
        visitor.page.add_init_script(ONLY_FIRST_FRAMES)
        return visitor

    return make


def view_of(visitor):
    return visitor.until("document.getElementById('stage').dataset.view")


def test_a_player_turns_the_camera_and_plays_on_when_webgl_is_lost(visit_in_3d, world):
    player = visit_in_3d(world, (400, 600)).register()
    assert view_of(player) == "3d"
    player.teleport(1020, 1020)
    player.on_stage("return [...stage.scene.actors.values()].some((actor) => actor.modelHeight > 2.5);")
    mouse = player.page.mouse
    mouse.move(350, 220)
    mouse.down()
    mouse.move(75, 220, steps=2)
    mouse.up()
    assert player.on_stage("return stage.camera.yaw;") == pytest.approx(math.pi / 2, abs=0.1)
    world.wait_ticks(5)
    assert (player.me["x"], player.me["z"]) == (1020, 1020)
    player.click_place(1018, 1019)
    player.entity(name=player.name, x=1018, z=1019)
    player.tap_key("KeyW")
    # Up the screen is now west.
    player.entity(name=player.name, x=1016, z=1019)
    mouse.wheel(0, -100)
    player.on_stage("return stage.camera.zoom > 1.1;")

    player.page.evaluate(
        "document.querySelector('.world').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()"
    )
    player.page.locator("#stage[data-view='2d']").wait_for()
    player.click_place(1015, 1021)
    player.entity(name=player.name, x=1015, z=1021)


def test_without_three_js_a_page_uses_the_canvas_painter(visit, world):
    player = visit(world, webgl=True)
    player.page.route("**/three/**", lambda route: route.fulfill(status=404))
    assert view_of(player.register()) == "2d"
    player.sees_drawn(player.name)
    player.excuse("status of 404")


def test_watching_the_stream_and_a_replay_are_in_3d(new_stack, visit_in_3d):
    arena = new_stack(
        content={"rules.json": {"duels": {"limitTicks": 40, "freeHouseAgents": 0}}}, env={"house_agents": 2}
    )
    duel = wait_until(lambda: arena.get("/v1/duels")["duels"], "a finished duel")[0]
    viewer = visit_in_3d(arena, (360, 400))
    for path, page in (("/", "watch"), ("/stream", "watch"), (f"/replay?duel={duel['id']}", "replay")):
        assert view_of(viewer.open(path)) == "3d"
        viewer.until(
            """async (page) => {
              const { view, scene } = (await import(`/src/${page}/main.js`)).stage;
              return [...scene.actors.values()].some((actor) => view.figures.poseOf(actor));
            }""",
            page,
        )
    assert view_of(viewer.open("/?view=2d")) == "2d"
