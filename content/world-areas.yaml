# yaml-language-server: $schema=../schemas/world-areas.schema.json
# East is +x and north is +z. A position is [x, z], and bounds are [minX, minZ, maxX, maxZ], inclusive.
# A spawn is [NPC, position, count, radius]. Where areas overlap, the smallest wins.
#
#                    The Scar (wilderness)
#        Howling Wood      ridge      Raider Camp
#        Stone Circle    Stonewick    Goblin Fields    Giants' Hollow
#                       Duel Grounds

areas:
  - id: heartland
    name: The Heartland
    biomeType: plains
    bounds: [-72, -28, 79, 63]
    terrain:
      - [road, [-1, 16, 1, 63]]
      - [road, [-1, -28, 1, -17]]
      - [road, [16, -1, 60, 1]]
      - [road, [-44, -1, -17, 1]]
      # The river, with a bridge on the west road and a ford upstream.
      - [water, [-27, -28, -25, -2]]
      - [water, [-27, 2, -25, 20]]
      - [water, [-26, 21, -23, 30]]
      - [sand, [-25, 31, -21, 33]]
      - [water, [-24, 34, -21, 48]]
      - [water, [-28, 49, -14, 55]]
      - [water, [-25, 56, -17, 57]]
      # The ridge, with three passes.
      - [slope, [-72, 61, -46, 63]]
      - [slope, [-39, 61, -5, 63]]
      - [slope, [5, 61, 48, 63]]
      - [slope, [55, 61, 79, 63]]
    buildings:
      - {name: Hen run, bounds: [6, 20, 12, 25], doors: [[6, 22]]}
      - {name: Paddock, bounds: [-18, 20, -6, 30], doors: [[-6, 24]]}
      - {name: Graveyard, bounds: [12, 38, 27, 50], doors: [[12, 43], [12, 44], [20, 38]]}
    stations:
      - [tombstone, [[15, 41], [18, 41], [24, 41], [15, 47], [18, 47], [21, 47], [24, 47]]]
    resources:
      - [tree_willow, [[-23, -14], [-23, 8], [-29, 12], [-29, -7], [-19, 40], [-12, 52]]]
      - [tree_oak, [[-8, 38], [7, 32], [20, 22], [-12, -22], [12, -24], [34, 28]]]
      - [tree_normal, [[4, 18], [-4, 34], [5, 44], [-5, 48], [6, 55], [26, 18], [30, 56], [38, 20], [20, -20],
                       [30, -24], [-19, -20], [-34, 6], [-38, -20], [-36, 14], [46, 16]]]
    mobSpawns:
      - [chicken, [9, 22], 4, 2]
      - [cow, [-12, 25], 3, 3]
      - [giant_rat, [36, -22], 3, 3]
      - [zombie, [18, 44], 3, 2]
      - [skeleton, [24, 44], 2, 1]

  - id: stonewick
    name: Stonewick
    description: A market town at a crossroads. Nothing starts a fight here.
    biomeType: starter_town
    safeZone: true
    bounds: [-16, -16, 15, 15]
    terrain:
      - [road, [-16, -1, 15, 1]]
      - [road, [-1, -16, 1, 15]]
      - [road, [-3, -3, 3, 3]]
      - [water, [-15, 12, -11, 14]]
    buildings:
      - {name: Bank, bounds: [4, -10, 11, -4], doors: [[7, -4], [8, -4], [4, -7]]}
      - {name: General store, bounds: [-10, -9, -4, -4], doors: [[-7, -4], [-4, -7]]}
      - {name: Chapel, bounds: [-13, 3, -6, 8], doors: [[-6, 5], [-6, 6]]}
      - {name: Armoury, bounds: [9, 3, 14, 8], doors: [[11, 3]]}
      - {name: Bowyer, bounds: [-9, -15, -4, -12], doors: [[-4, -13]]}
    stations:
      - [bank, [[6, -9], [9, -9]]]
      - [altar, [[-11, 6]]]
      - [fountain, [[5, 13]]]
    resources:
      - [tree_normal, [[-14, -4], [-14, -12], [14, -14], [6, -14], [-5, 13], [13, 13]]]
      - [tree_willow, [[-9, 13]]]
    npcs:
      - [guide, [-3, 3]]
      - [bank_clerk, [8, -8]]
      - {id: shopkeeper, position: [-7, -7], storeId: general_store}
      - [armorer, [12, 6]]
      - [bowyer, [-7, -14]]
      - [apothecary, [9, 11]]
      - {id: guard, position: [1, 12], waypoints: [[1, 12], [1, 6], [1, 15]]}

  - id: goblin_fields
    name: Goblin Fields
    biomeType: plains
    bounds: [20, -12, 44, 12]
    stations:
      - [campfire, [[34, 6]]]
    resources:
      - [tree_normal, [[24, 5], [25, -6], [31, -9], [38, -4], [41, 9], [29, 10]]]
    mobSpawns:
      - [goblin, [27, 3], 3, 3]
      - [goblin, [30, -5], 3, 3]
      - [goblin, [38, 4], 4, 4]

  - id: stone_circle
    name: Stone Circle
    biomeType: moor
    bounds: [-66, -22, -44, -2]
    stations:
      - [standing_stone, [[-55, -6], [-51, -8], [-49, -12], [-51, -16], [-55, -18], [-59, -16], [-61, -12],
                          [-59, -8]]]
      - [altar, [[-55, -12]]]
    mobSpawns:
      - [dark_wizard, [-53, -10], 4, 3]
      - [elder_dark_wizard, [-58, -13], 2, 2]

  - id: howling_wood
    name: Howling Wood
    biomeType: forest
    bounds: [-72, 18, -34, 58]
    resources:
      - [tree_oak, [[-66, 24], [-50, 27], [-41, 44], [-62, 52], [-47, 54], [-69, 40]]]
      - [tree_normal, [[-60, 21], [-55, 23], [-44, 21], [-38, 25], [-63, 30], [-57, 31], [-45, 32], [-37, 35],
                       [-65, 35], [-52, 35], [-48, 39], [-61, 44], [-53, 46], [-37, 50], [-68, 48], [-55, 55]]]
    mobSpawns:
      - [wolf, [-56, 40], 4, 3]
      - [moss_giant, [-66, 55], 2, 2]
      - [poison_spider, [-42, 54], 3, 2]

  - id: raider_camp
    name: Raider Camp
    biomeType: plains
    bounds: [50, 26, 77, 54]
    buildings:
      - {name: Stockade, bounds: [58, 34, 72, 47], doors: [[58, 40], [58, 41], [65, 34]]}
    stations:
      - [campfire, [[65, 41]]]
    mobSpawns:
      - [goblin_raider, [63, 39], 4, 3]
      - [goblin_archer, [68, 37], 3, 2]
      - [hobgoblin, [69, 44]]

  - id: giants_hollow
    name: Giants' Hollow
    biomeType: hills
    bounds: [54, -26, 79, 8]
    terrain:
      - [rock, [58, -12, 59, -4]]
      - [rock, [58, -22, 59, -14]] # leaves a gap that a player fits and a giant does not
      - [rock, [72, -24, 77, -21]]
      - [rock, [70, 3, 76, 6]]
    resources:
      - [ore_copper, [[63, 4], [65, 5]]]
      - [ore_iron, [[76, -10], [77, -13]]]
    mobSpawns:
      - [hill_giant, [67, -12], 4, 5]

  - id: wilderness
    name: The Scar
    description: Players may attack each other here, and the dead drop everything.
    biomeType: wastes
    pvpEnabled: true
    bounds: [-72, 64, 79, 111]
    terrain:
      - [road, [-1, 64, 1, 72]]
      - [rock, [-30, 84, -27, 94]]
      - [rock, [16, 90, 20, 93]]
      - [rock, [40, 98, 43, 111]]
      - [water, [-14, 100, -4, 106]]
    buildings:
      - {name: Ruined keep, bounds: [30, 72, 43, 83], doors: [[30, 77], [30, 78], [36, 83], [43, 74]]}
    stations:
      - [altar, [[41, 81]]]
    resources:
      - [tree_dead, [[-8, 70], [7, 74], [-18, 78], [14, 82], [-4, 88], [-40, 72], [-52, 80], [-62, 92], [-44, 100],
                     [24, 68], [54, 72], [66, 80], [28, 102]]]
    mobSpawns:
      - [shadow_stalker, [-52, 94], 3, 6]
      - [bandit_archer, [38, 76], 3, 2]
      - {id: black_knight, position: [28, 70], maxCount: 2, spawnRadius: 1,
         waypoints: [[28, 70], [45, 70], [45, 85], [28, 85]]}
      - [lesser_demon, [8, 102], 2, 4]
      - [greater_demon, [32, 106]]
      - [cinder_colossus, [63, 100]]
      - [rime_witch, [-22, 106]]

  - id: duel_grounds
    name: Duel Grounds
    biomeType: sand
    safeZone: true
    bounds: [-44, -116, 43, -29]
    terrain:
      - [road, [-1, -35, 1, -29]]
    stations:
      - [bank, [[-12, -38]]]
      - [altar, [[31, -39]]]
    npcs:
      - [quartermaster, [-18, -33]]
