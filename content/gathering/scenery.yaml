# yaml-language-server: $schema=../../schemas/gathering.schema.json
resources:
  - {id: tree_normal, name: Tree, type: tree, respawnTicks: 80, examine: Good to stand behind.}
  - {id: tree_oak, name: Oak, type: tree, footprint: [2, 2], respawnTicks: 14, examine: Older than the town.}
  - {id: tree_willow, name: Willow, type: tree, respawnTicks: 14, examine: It has its feet in the water.}
  - {id: tree_dead, name: Dead tree, type: tree, respawnTicks: 80, examine: Even the crows have left.}
  - {id: ore_copper, name: Copper rock, type: ore, respawnTicks: 4, examine: Streaked with green.}
  - {id: ore_iron, name: Iron rock, type: ore, respawnTicks: 9, examine: Streaked with rust.}
