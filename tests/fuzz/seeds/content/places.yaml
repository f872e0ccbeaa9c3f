models: [{assetPath: m, dimensions: {x: 2, z: 1}}]
stations: [{id: bank, name: B, model: m, scale: 1.5}]
npcs: [{id: n, name: N, size: 2}]
maps: [{id: m, bounds: [20, 20, 23, 23], tiles: [[21, 21, 2]]}]
areas: [{id: a, name: A, bounds: [0, 0, 9, 9], terrain: [[water, [1, 1, 2, 2]]], mobSpawns: [[n, [7, 7], 2, 1]],
         buildings: [{bounds: [4, 4, 6, 6], doors: [[4, 5]]}], stations: [{type: bank, position: [2, 7]}]}]
arenas: [{id: 2, center: [40, 40], size: 10}]
lobby: {center: [60, 60], size: [4, 4]}
starter: {spawn: [0, 0], worn: [shortbow]}
world: {terrain: {}}
