# yaml-language-server: $schema=../schemas/npcs.schema.json
# A drop is an item id, or [item, chance, least, most]. A response is [text, next node, effect].

# Townsfolk

- id: bank_clerk
  name: Bank clerk
  description: She has never lost so much as an arrow.
  category: neutral
  combat: {attackable: false}
  movement: {type: stationary}
  services: [bank]
  dialogue:
    nodes:
      - id: greeting
        text: Good day. Depositing or withdrawing?
        responses: [[Open my bank., null, open_bank], ["Is it safe here?", safety], Neither.]
      - id: safety
        text: Safer than your pockets. What you leave with us stays, however badly your day goes.
        responses: [[Then open my bank., null, open_bank], Good to know.]

- id: shopkeeper
  name: Shopkeeper
  description: He buys anything, at half of what it is worth.
  category: neutral
  combat: {attackable: false}
  movement: {type: stationary}
  services: {types: [store], storeId: general_store}
  dialogue:
    nodes:
      - id: greeting
        text: Come in, mind the shrimp. After anything?
        responses: [[Show me your stock., null, open_store], Only looking.]

- {id: armorer, name: Armourer, extends: shopkeeper, services: {storeId: armory},
   description: Slightly deaf from the hammering.,
   dialogue: {nodes: [{id: greeting, text: Sharp things on the left. Hard things on the right.,
                       responses: [[Let me see., null, open_store], Not today.]}]}}

- {id: bowyer, name: Bowyer, extends: shopkeeper, services: {storeId: bow_and_staff},
   description: She prefers her quarrels at a distance.,
   dialogue: {nodes: [{id: greeting, text: "Why walk up to a thing, when you can hit it from here?",
                       responses: [[Let me see., null, open_store], I like walking.]}]}}

- {id: apothecary, name: Apothecary, extends: shopkeeper, services: {storeId: apothecary},
   description: Her eyebrows are growing back.,
   dialogue: {nodes: [{id: greeting, text: "Going into the wood? Take something for the spiders.",
                       responses: [[Let me see., null, open_store], I feel fine.]}]}}

- {id: quartermaster, name: Quartermaster, extends: shopkeeper, services: {storeId: quartermaster},
   description: He sells what the losers no longer need.,
   dialogue: {nodes: [{id: greeting, text: One of each. Twice what it is worth.,
                       responses: [[Let me see., null, open_store], Too dear for me.]}]}}

- id: guide
  name: Guide
  description: He has been everywhere once, and prefers it here.
  category: neutral
  combat: {attackable: false}
  movement: {type: stationary}
  dialogue:
    nodes:
      - id: greeting
        text: Welcome to Stonewick. Where are you headed?
        responses: &directions
          - [Somewhere easy., easy]
          - [Somewhere dangerous., hard]
          - [To a duel., duel]
          - Nowhere yet.
      - {id: easy, responses: *directions, text: "Goblins in the fields to the east. Take some shrimp."}
      - {id: hard, responses: *directions, text: "North, past the ridge. Die there and you keep nothing."}
      - {id: duel, responses: *directions, text: "The arenas are down the south road. A duel costs only your stake."}

- id: guard
  name: Guard
  description: He walks the same road all day.
  stats: {level: 21, health: 22, attack: 19, strength: 18, defense: 14}
  bonuses: {attack: 4, strength: 5, defenseStab: 18, defenseSlash: 25, defenseCrush: 19, defenseRanged: 20,
            defenseMagic: -4}
  combat: {attackStyle: stab, leashRange: 30, respawnTicks: 50}
  drops: [bones, [coins, 0.8, 5, 30], [iron_dagger, 0.05], [steel_arrow, 0.1, 1, 5]]

# Near the town

- id: chicken
  name: Chicken
  description: No threat to anyone.
  stats: {level: 1, health: 3}
  bonuses: {attack: -47, strength: -42, defense: -42, defenseMagic: -42}
  combat: {attackStyle: stab, leashRange: 8}
  movement: {wanderRadius: 2}
  drops: [bones]

- id: cow
  name: Cow
  description: Wide, slow and unbothered.
  size: 2
  stats: {level: 2, health: 8}
  bonuses: {attack: -15, strength: -15, defense: -21, defenseMagic: -21}
  combat: {leashRange: 10}
  movement: {wanderRadius: 3}
  drops: [bones]

- id: goblin
  name: Goblin
  description: Small, loud and sure of winning.
  stats: {level: 2, health: 5}
  bonuses: {attack: -21, strength: -15, defense: -15, defenseMagic: -15}
  combat: {aggressive: true, aggroRange: 4, leashRange: 12, xpReward: 20}
  drops: [bones, [coins, 1, 3, 15], [shrimp, 0.2], [bronze_arrow, 0.15, 3, 8], [mind_rune, 0.1, 2, 6],
          [bronze_scimitar, 0.05]]

- id: giant_rat
  name: Giant rat
  description: It has been eating well.
  size: 2
  stats: {level: 3, health: 5, attack: 2, strength: 3, defense: 2}
  combat: {aggressive: true, attackStyle: stab, leashRange: 0}
  drops: [bones]

- id: dark_wizard
  name: Dark wizard
  description: He has the robe, and is working on the rest.
  stats: {level: 7, health: 9, magic: 8}
  combat: {aggressive: true, aggroRange: 5, leashRange: 15, attackType: magic, spellId: wind_strike,
           combatRange: 10, attackSpeedTicks: 5, respawnTicks: 50, xpReward: 20}
  appearance: {heldWeaponModel: "asset://weapons/staff.glb"}
  drops: [bones, [air_rune, 0.5, 4, 12], [mind_rune, 0.5, 4, 12], [wizard_hat, 0.1], [staff, 0.06]]

- id: elder_dark_wizard
  name: Elder dark wizard
  description: Years of study, all of it spiteful.
  stats: {level: 20, health: 40, defense: 10, magic: 25}
  combat: {aggressive: true, attackType: magic, spellId: wind_strike, combatRange: 10, attackSpeedTicks: 5,
           leashRange: 15}
  appearance: {heldWeaponModel: "asset://weapons/staff.glb"}
  drops: [bones, [chaos_rune, 0.4, 2, 6], [fire_rune, 0.5, 6, 18], [wizard_robe_top, 0.1], [staff_of_air, 0.02],
          [amulet_of_magic, 0.01]]

- id: zombie
  name: Zombie
  description: In no hurry.
  stats: {level: 13, health: 22, attack: 8, strength: 9, defense: 10}
  combat: {aggression: level_gated, maxLevel: 20, leashRange: 14}
  drops: [bones, [coins, 0.6, 10, 35], [iron_mace, 0.05], [holy_symbol, 0.02]]

- id: skeleton
  name: Skeleton
  description: Best met with something blunt.
  stats: {level: 22, health: 29, attack: 15, strength: 18, defense: 17}
  bonuses: {defense: 5, defenseCrush: -5}
  combat: {aggressive: true, leashRange: 14}
  drops: [bones, [coins, 0.7, 10, 60], [iron_scimitar, 0.06], [steel_full_helm, 0.03]]

# Farther out

- id: wolf
  name: Wolf
  description: There is never just one.
  stats: {level: 25, health: 34, attack: 20, strength: 16, defense: 22}
  combat: {aggression: always_aggressive, aggroRange: 14, leashRange: 28, attackStyle: stab, pack: wolves}
  drops: [bones, [wolf_pelt, 0.7]]

- id: poison_spider
  name: Poison spider
  description: The bite is the least of it.
  stats: {level: 31, health: 32, attack: 26, strength: 22, defense: 24}
  combat: {aggressive: true, attackStyle: stab, leashRange: 10, effects: [{type: poison, amount: 15, chance: 0.5}]}
  movement: {wanderRadius: 2}
  appearance: {look: spider, colors: {skin: "#4a6a2c", eyes: "#d6ff7a"}}
  drops: [[coins, 0.8, 10, 60], [antipoison_2, 0.25], [strength_potion_2, 0.1], [ring_of_recoil, 0.03]]

- id: goblin_raider
  name: Goblin raider
  description: A goblin that has won before.
  stats: {level: 13, health: 16, attack: 12, strength: 13, defense: 7}
  combat: {aggression: always_aggressive, aggroRange: 12, leashRange: 24, attackStyle: slash, pack: raiders}
  drops: [bones, [coins, 1, 10, 50], [trout, 0.3], [iron_scimitar, 0.08], [steel_spear, 0.03]]

- id: goblin_archer
  name: Goblin archer
  description: It shuts both eyes to aim.
  stats: {level: 9, health: 12, defense: 5, ranged: 12}
  combat: {aggressive: true, aggroRange: 7, leashRange: 0, attackType: ranged, arrowId: bronze_arrow,
           combatRange: 7, pack: raiders}
  appearance: {heldWeaponModel: "asset://weapons/shortbow.glb"}
  drops: [bones, [bronze_arrow, 1, 5, 20], [oak_shortbow, 0.05], [leather_chaps, 0.08]]

- id: hobgoblin
  name: Hobgoblin
  description: It leads the raiders by being larger.
  stats: {level: 28, health: 29, attack: 22, strength: 24, defense: 24}
  combat: {aggressive: true, leashRange: 24, pack: raiders}
  drops: [bones, [coins, 1, 30, 120], [steel_longsword, 0.08], [mithril_spear, 0.02]]

- id: hill_giant
  name: Hill giant
  description: Too wide for most gaps.
  size: 2
  stats: {level: 28, health: 35, attack: 18, strength: 22, defense: 26}
  bonuses: {attack: 18, strength: 16}
  combat: {aggressive: true, attackSpeedTicks: 6, leashRange: 16, respawnTicks: 30}
  drops: [big_bones, [coins, 0.8, 20, 100], [steel_battleaxe, 0.05], [amulet_of_strength, 0.01]]

- id: moss_giant
  name: Moss giant
  description: Things nest in it.
  size: 2
  stats: {level: 42, health: 60, attack: 30, strength: 30, defense: 30}
  bonuses: {attack: 33, strength: 31}
  combat: {aggressive: true, attackSpeedTicks: 6, leashRange: 16, respawnTicks: 30}
  drops: [big_bones, [coins, 0.8, 40, 200], [mithril_sword, 0.05], [magic_staff, 0.04], [green_dhide_vambraces, 0.02]]

# The wilderness

- id: shadow_stalker
  name: Shadow stalker
  description: It saw you first.
  stats: {level: 38, health: 44, attack: 36, strength: 32, defense: 26, magic: 20}
  combat: {aggression: always_aggressive, aggroRange: 16, leashRange: 32, attackStyle: slash, attackSpeedTicks: 3}
  drops: [ashes, [chaos_rune, 0.5, 3, 10], [rune_dagger, 0.02], [green_dhide_chaps, 0.03], [mystic_hat, 0.01]]

- id: bandit_archer
  name: Bandit archer
  description: She collects the toll afterwards.
  stats: {level: 22, health: 22, defense: 16, ranged: 26}
  bonuses: {defense: 5, defenseMagic: 12}
  combat: {aggression: always_aggressive, leashRange: 20, attackType: ranged, arrowId: steel_arrow,
           combatRange: 8, attackSpeedTicks: 5, pack: outlaws}
  appearance: {heldWeaponModel: "asset://weapons/longbow.glb"}
  drops: [bones, [steel_arrow, 1, 5, 15], [willow_longbow, 0.06], [studded_body, 0.04], [rune_arrow, 0.03, 2, 8]]

- id: black_knight
  name: Black knight
  description: Proof against everything but magic.
  stats: {level: 33, health: 42, attack: 25, strength: 25, defense: 25}
  bonuses: {attack: 18, strength: 16, defenseStab: 73, defenseSlash: 76, defenseCrush: 70, defenseRanged: 72,
            defenseMagic: -11}
  combat: {aggressive: true, attackStyle: slash, attackSpeedTicks: 5, leashRange: 24, pack: outlaws}
  drops: [bones, [coins, 1, 40, 160], [mithril_platelegs, 0.04], [rune_sword, 0.01], [rune_mace, 0.01],
          [warrior_ring, 0.005]]

- id: lesser_demon
  name: Lesser demon
  description: Lesser only by comparison.
  size: 2
  stats: {level: 82, health: 79, attack: 68, strength: 70, defense: 71}
  bonuses: {defenseMagic: -10}
  combat: {aggressive: true, attackStyle: slash, leashRange: 18, respawnTicks: 50}
  drops: [ashes, [coins, 1, 100, 450], [fire_rune, 0.4, 20, 60], [rune_full_helm, 0.02], [rune_chainbody, 0.01],
          [rune_spear, 0.01], [green_dhide_body, 0.02]]

- id: greater_demon
  name: Greater demon
  description: The comparison.
  size: 3
  stats: {level: 92, health: 87, attack: 76, strength: 78, defense: 81}
  bonuses: {defenseMagic: -10}
  combat: {aggressive: true, attackStyle: slash, leashRange: 18, respawnTicks: 50}
  drops: [ashes, [coins, 1, 200, 700], [rune_scimitar, 0.03], [rune_longsword, 0.02], [rune_platelegs, 0.02],
          [rune_kiteshield, 0.02], [mystic_robe_bottom, 0.01]]

- id: cinder_colossus
  name: Cinder colossus
  description: A hill that holds a grudge. Bring friends.
  category: boss
  size: 5
  stats: {level: 150, health: 400, attack: 90, strength: 90, defense: 70, magic: 95}
  bonuses: {defense: 40, defenseMagic: 20}
  combat: {aggression: always_aggressive, leashRange: 20, attackType: magic, spellId: fire_bolt, combatRange: 8,
           attackSpeedTicks: 5, respawnTicks: 300}
  movement: {wanderRadius: 2}
  drops: [big_bones, [coins, 1, 2000, 6000], [shark, 1, 2, 4], [rune_2h_sword, 0.1], [rune_battleaxe, 0.1],
          [rune_halberd, 0.1], [rune_platebody, 0.1], [mystic_robe_top, 0.08], [amulet_of_power, 0.15]]

- id: rime_witch
  name: Rime witch
  description: Stand apart, pray against magic, and bring something for the venom.
  category: boss
  stats: {level: 160, health: 350, defense: 90, magic: 130}
  bonuses: {defense: 30, defenseMagic: 150}
  combat:
    aggression: always_aggressive
    leashRange: 16
    attackType: magic
    spellId: ice_burst # which freezes, and catches those who stand together
    combatRange: 8
    attackSpeedTicks: 5
    respawnTicks: 400
    effects:
      - {type: venom, chance: 0.2}
      - {type: drain, stats: [prayer], amount: 3}
      - {type: reflect, percent: 10}
  movement: {wanderRadius: 2}
  appearance: {look: wizard, scale: 1.6, weapon: staff,
               colors: {skin: "#cfe4f0", hair: "#f2f6fa", shirt: "#5a8ab8", eyes: "#7ae0ff", weapon: "#7ae0ff"}}
  drops: [bones, [coins, 1, 3000, 8000], [death_rune, 1, 20, 60], [blood_rune, 0.6, 10, 30], [super_restore_3, 0.5],
          [ancient_staff, 0.1], [ahrims_robetop, 0.05], [ahrims_robeskirt, 0.05], [amulet_of_glory, 0.1],
          [granite_maul, 0.05], [abyssal_whip, 0.03], [dark_bow, 0.02], [dragon_arrow, 0.2, 10, 40],
          [dragon_claws, 0.005], [armadyl_godsword, 0.003]]
