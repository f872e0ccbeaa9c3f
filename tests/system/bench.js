// A stage that test_web_3d.py fills and draws frame by frame, with counts of what it asks of WebGL.
async ([width, height]) => {
  const counts = { draws: 0, buffers: 0, textures: 0 };
  const steps = {
    drawElements: ["draws", 1],
    drawArrays: ["draws", 1],
    drawElementsInstanced: ["draws", 1],
    drawArraysInstanced: ["draws", 1],
    createBuffer: ["buffers", 1],
    deleteBuffer: ["buffers", -1],
    createTexture: ["textures", 1],
    deleteTexture: ["textures", -1],
  };
  for (const [name, [count, step]] of Object.entries(steps)) {
    const call = WebGL2RenderingContext.prototype[name];
    WebGL2RenderingContext.prototype[name] = function (...values) {
      counts[count] += step;
      // Counting needs no picture, and software WebGL is slow to make one.
      return count === "draws" && bench.blind ? undefined : call.apply(this, values);
    };
  }
  window.bench = { counts, blind: false };

  const { Content } = await import("/src/net/content.js");
  const { Stage } = await import("/src/scene/stage.js");
  const { Troupe } = await import("/src/render3d/troupe.js");
  const { THREE, placing } = await import("/src/render3d/three.js");
  const [frame, canvas] = ["div", "canvas"].map((tag) => document.createElement(tag));
  Object.assign(frame.style, { position: "relative", width: `${width}px`, height: `${height}px` });
  canvas.id = "stage";
  frame.append(canvas);
  document.body.replaceChildren(frame);
  const stage = new Stage(canvas, await Content.load(() => {}));
  await stage.ready;
  const { scene, camera, view } = stage;

  /** The matrix that each model was last drawn with. */
  const placed = new Map();
  const put = Troupe.prototype.put;
  Troupe.prototype.put = function (place, pose) {
    placed.set(this, place.clone().multiply(new THREE.Matrix4().fromArray(pose)));
    put.call(this, place, pose);
  };
  const troupeOf = (path) => view.troupes.get(scene.content.assetUrl(path), () => undefined);
  const usual = { kind: "KIND_NPC", name: "", contentId: "", gear: [], prayers: [], effects: [], x: 0, z: 0, hp: 1, maxHp: 1 };

  Object.assign(bench, {
    stage,
    THREE,
    troupeOf,
    placed: (path) => placed.get(troupeOf(path)),
    look(place, scale) {
      stage.resize();
      Object.assign(camera, { place, scale });
    },
    apply(entities, events = [], more = {}) {
      if (more.snapshot) scene.actors.clear();
      const whole = entities.map((entity) => ({ ...usual, ...scene.actors.get(entity.id)?.entity, ...entity }));
      scene.apply({ entities: whole, events, ...more });
    },
    /** Lets time pass and draws a frame. Returns its draw calls. */
    step(ms = 0) {
      for (let left = ms; left > 0; left -= 50) scene.advance(Math.min(left, 50));
      const before = counts.draws;
      stage.draw();
      return counts.draws - before;
    },
    /** Draws until the models and the ground have come. */
    async settle() {
      const { blind } = bench;
      bench.blind = true;
      do {
        bench.step();
        await Promise.all(view.troupes.values().map(({ loaded }) => loaded));
        await new Promise((resolve) => setTimeout(resolve, 20));
      } while (!view.terrain.finished);
      // A crowd takes a few frames to be posed again.
      for (let i = 0; i < 5; i++) bench.step();
      bench.blind = blind;
    },
    /** Where the node of this name is in the world, in metres, on the figure of its model that was drawn last. */
    bone(id, path, name) {
      const [actor, parts] = [scene.actors.get(id), [new THREE.Vector3(), new THREE.Quaternion(), new THREE.Vector3()]];
      let found;
      troupeOf(path).asset.scene.traverse((node) => {
        if (node.userData.name === name) found = node;
      });
      found.matrixWorld.decompose(...parts);
      const frame = new THREE.Matrix4().compose(parts[0], parts[1].normalize(), new THREE.Vector3(1, 1, 1));
      return placing(actor.place, actor.heading, actor.look.model.scale).multiply(frame);
    },
    /** Draws a frame, and gives the box about its pixels of a pure colour, such as [1, 0, 1]. */
    find(colour) {
      const { blind } = bench;
      bench.blind = false;
      bench.step();
      bench.blind = blind;
      const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
      pen.drawImage(view.canvas, 0, 0);
      const { data } = pen.getImageData(0, 0, width, height);
      const [xs, ys] = [[], []];
      for (let i = 0; i < width * height; i++)
        if (colour.every((full, part) => (full ? data[i * 4 + part] > 220 : data[i * 4 + part] < 130))) {
          xs.push(i % width);
          ys.push(Math.floor(i / width));
        }
      const [left, right, top, bottom] = [xs, ys].flatMap((all) => [Math.min(...all), Math.max(...all) + 1]);
      return xs.length ? { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top } : null;
    },
  });
};
