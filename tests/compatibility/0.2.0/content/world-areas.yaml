- id: old_island
  name: Old island
  bounds: [492, 492, 511, 511]
  terrain: [[water, [492, 492, 493, 493]]]
  buildings: [{bounds: [505, 505, 509, 509], doors: [[505, 507]]}]
  stations: [[bank, [[498, 500]]], [old_well, [[496, 506]]]]
  resources: [[old_tree, [[496, 496]]]]
  npcs: [[old_trader, [500, 502]]]
  mobSpawns: [[old_dummy, [503, 500]]]
