# The world is the tiles of these areas and of any maps; every other tile is blocked.
# Bounds are [minX, minZ, maxX, maxZ], inclusive. Where areas overlap, the smallest wins.
# A spawn is [NPC, position, count, radius].
- id: valley
  name: The valley
  bounds: [-16, -34, 36, 16]
  terrain:
    - [road, [11, -1, 30, 0]]
    - [road, [-1, -14, 0, -11]]
    - [water, [22, 8, 29, 12]]
  resources:
    - [apple_tree, [[15, 5], [18, -7], [31, -5], [-13, 12]]]
  mobSpawns:
    - [mill_rat, [24, -4], 4, 3]
  itemSpawns:
    - [oatcake, [16, 4]]

- id: village
  name: Millbrook
  safeZone: true
  bounds: [-10, -10, 10, 10]
  terrain:
    - [road, [-10, -1, 10, 0]]
    - [road, [-1, -10, 0, 10]]
  buildings:
    - {name: Counting house, bounds: [-8, 3, -3, 7], doors: [[-5, 3]]}
    - {name: Bakery, bounds: [3, 3, 8, 7], doors: [[5, 3]]}
  stations:
    - [strongbox, [[-6, 6]]]
  npcs:
    - [baker, [6, 5]]
