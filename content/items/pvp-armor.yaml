# yaml-language-server: $schema=../../schemas/items.schema.json
# What the `pvp` kits wear, with the real game's bonuses. See docs/pvp.md.

- {id: helm_of_neitiznot, name: Helm of neitiznot, type: armor, equipSlot: helmet, value: 50000,
   look: plate, color: "#d8d2c0",
   requirements: {skills: {defense: 55}}, examine: Lined with yak.,
   bonuses: {defenseStab: 31, defenseSlash: 29, defenseCrush: 34, defenseRanged: 30, defenseMagic: 3, strength: 3,
             prayer: 3}}
- {id: berserker_helm, name: Berserker helm, type: armor, equipSlot: helmet, value: 60000,
   look: plate, color: "#8a8f96",
   requirements: {skills: {defense: 45}}, examine: The dents point outwards.,
   bonuses: {attackRanged: -5, attackMagic: -5, defenseStab: 31, defenseSlash: 29, defenseCrush: 33,
             defenseRanged: 30, strength: 3}}
- {id: archer_helm, name: Archer helm, type: armor, equipSlot: helmet, value: 60000,
   look: leather, color: "#7a8288",
   requirements: {skills: {defense: 45}}, examine: Open where the string passes.,
   bonuses: {attackStab: -5, attackSlash: -5, attackCrush: -5, attackRanged: 6, attackMagic: -5, defenseStab: 6,
             defenseSlash: 8, defenseCrush: 10, defenseRanged: 6, defenseMagic: 6}}
- {id: ancestral_hat, name: Ancestral hat, type: armor, equipSlot: helmet, value: 400000,
   look: robe, color: "#4a5a9c",
   requirements: {skills: {magic: 75, defense: 65}}, examine: It has outlived many heads.,
   bonuses: {attackRanged: -2, attackMagic: 8, defenseStab: 12, defenseSlash: 11, defenseCrush: 13, defenseMagic: 5,
             magicDamagePct: 3}}

- {id: fighter_torso, name: Fighter torso, type: armor, equipSlot: body, value: 50000,
   look: plate, color: "#a8a08c",
   requirements: {skills: {defense: 40}}, examine: The muscles are part of it.,
   bonuses: {attackMagic: -40, defenseStab: 62, defenseSlash: 85, defenseCrush: 62, defenseRanged: 67,
             defenseMagic: -10, strength: 4}}
- {id: bandos_chestplate, name: Bandos chestplate, type: armor, equipSlot: body, value: 290000,
   look: plate, color: "#8c7c54",
   requirements: {skills: {defense: 65}}, examine: Made for someone much wider.,
   bonuses: {attackRanged: -10, attackMagic: -15, defenseStab: 98, defenseSlash: 93, defenseCrush: 105,
             defenseRanged: 133, defenseMagic: -6, strength: 4, prayer: 1}}
- {id: black_dhide_body, name: Black d'hide body, type: armor, equipSlot: body, value: 13000,
   look: leather, color: "#44444e",
   requirements: {skills: {ranged: 70, defense: 40}}, examine: Spells find no grip on it.,
   bonuses: {attackRanged: 30, attackMagic: -15, defenseStab: 30, defenseSlash: 38, defenseCrush: 45,
             defenseRanged: 50, defenseMagic: 45}}
- {id: karils_leathertop, name: Karil's leathertop, type: armor, equipSlot: body, value: 280000,
   look: leather, color: "#7a7048",
   requirements: {skills: {ranged: 70, defense: 70}}, examine: It smells of the barrow.,
   bonuses: {attackRanged: 30, attackMagic: -15, defenseStab: 47, defenseSlash: 42, defenseCrush: 50,
             defenseRanged: 57, defenseMagic: 65}}
- {id: ahrims_robetop, name: Ahrim's robetop, type: armor, equipSlot: body, value: 50000,
   look: robe, color: "#7c7460",
   requirements: {skills: {magic: 70, defense: 70}}, examine: Heavier than cloth should be.,
   bonuses: {attackRanged: -10, attackMagic: 30, defenseStab: 52, defenseSlash: 37, defenseCrush: 63,
             defenseMagic: 30, magicDamagePct: 1}}
- {id: ancestral_robe_top, name: Ancestral robe top, type: armor, equipSlot: body, value: 900000,
   look: robe, color: "#4a5a9c",
   requirements: {skills: {magic: 75, defense: 65}}, examine: Each owner added a thread.,
   bonuses: {attackRanged: -8, attackMagic: 35, defenseStab: 42, defenseSlash: 31, defenseCrush: 51,
             defenseMagic: 28, magicDamagePct: 3}}

- {id: bandos_tassets, name: Bandos tassets, type: armor, equipSlot: legs, value: 290000,
   look: plate, color: "#8c7c54",
   requirements: {skills: {defense: 65}}, examine: They clank with intent.,
   bonuses: {attackRanged: -7, attackMagic: -21, defenseStab: 71, defenseSlash: 63, defenseCrush: 66,
             defenseRanged: 93, defenseMagic: -4, strength: 2, prayer: 1}}
- {id: veracs_plateskirt, name: Verac's plateskirt, type: armor, equipSlot: legs, value: 275000,
   look: plate, color: "#5a6048",
   requirements: {skills: {defense: 70}}, examine: Stiff from long kneeling.,
   bonuses: {attackRanged: -11, attackMagic: -21, defenseStab: 85, defenseSlash: 82, defenseCrush: 83,
             defenseRanged: 84, prayer: 4}}
- {id: black_dhide_chaps, name: Black d'hide chaps, type: armor, equipSlot: legs, value: 6200,
   look: leather, color: "#44444e",
   requirements: {skills: {ranged: 70}}, examine: Quiet in the dark.,
   bonuses: {attackRanged: 17, attackMagic: -10, defenseStab: 18, defenseSlash: 20, defenseCrush: 26,
             defenseRanged: 26, defenseMagic: 23}}
- {id: ahrims_robeskirt, name: Ahrim's robeskirt, type: armor, equipSlot: legs, value: 47000,
   look: robe, color: "#7c7460",
   requirements: {skills: {magic: 70, defense: 70}}, examine: The hem is always damp.,
   bonuses: {attackRanged: -7, attackMagic: 22, defenseStab: 33, defenseSlash: 30, defenseCrush: 36,
             defenseMagic: 22, magicDamagePct: 1}}
- {id: ancestral_robe_bottom, name: Ancestral robe bottom, type: armor, equipSlot: legs, value: 700000,
   look: robe, color: "#4a5a9c",
   requirements: {skills: {magic: 75, defense: 65}}, examine: It has been let down many times.,
   bonuses: {attackRanged: -7, attackMagic: 26, defenseStab: 27, defenseSlash: 24, defenseCrush: 30,
             defenseMagic: 20, magicDamagePct: 3}}

- {id: fire_cape, name: Fire cape, type: armor, equipSlot: cape, value: 60000,
   color: "#ff7a1f",
   examine: Warm in any weather.,
   bonuses: {attackStab: 1, attackSlash: 1, attackCrush: 1, attackRanged: 1, attackMagic: 1, defenseStab: 11,
             defenseSlash: 11, defenseCrush: 11, defenseRanged: 11, defenseMagic: 11, strength: 4, prayer: 2}}
- {id: infernal_cape, name: Infernal cape, type: armor, equipSlot: cape, value: 80000,
   color: "#a8301a",
   examine: Do not lean against anything.,
   bonuses: {attackStab: 4, attackSlash: 4, attackCrush: 4, attackRanged: 1, attackMagic: 1, defenseStab: 12,
             defenseSlash: 12, defenseCrush: 12, defenseRanged: 12, defenseMagic: 12, strength: 8, prayer: 2}}
- {id: avas_accumulator, name: Ava's accumulator, type: armor, equipSlot: cape, value: 800,
   color: "#5a6a48",
   requirements: {skills: {ranged: 50}}, examine: Something inside it clucks.,
   bonuses: {attackRanged: 4, defenseSlash: 1, defenseMagic: 4}}
- {id: avas_assembler, name: Ava's assembler, type: armor, equipSlot: cape, value: 7500,
   color: "#3c5a6a",
   requirements: {skills: {ranged: 70}}, examine: Something inside it hisses.,
   bonuses: {attackRanged: 8, defenseStab: 1, defenseSlash: 1, defenseCrush: 1, defenseRanged: 2, defenseMagic: 8,
             rangedStrength: 2}}
- {id: imbued_guthix_cape, name: Imbued guthix cape, type: armor, equipSlot: cape, value: 20000,
   color: "#3f8a4c",
   requirements: {skills: {magic: 75}}, examine: It hangs perfectly level.,
   bonuses: {attackMagic: 15, defenseStab: 3, defenseSlash: 3, defenseCrush: 3, defenseMagic: 15, magicDamagePct: 2}}

- {id: amulet_of_glory, name: Amulet of glory, type: armor, equipSlot: amulet, value: 17000,
   color: "#a45ad2",
   examine: Good at everything and proud of it.,
   bonuses: {attackStab: 10, attackSlash: 10, attackCrush: 10, attackRanged: 10, attackMagic: 10, defenseStab: 3,
             defenseSlash: 3, defenseCrush: 3, defenseRanged: 3, defenseMagic: 3, strength: 6, prayer: 3}}
- {id: amulet_of_fury, name: Amulet of fury, type: armor, equipSlot: amulet, value: 200000,
   color: "#7a3c4c",
   examine: The stone is always warm.,
   bonuses: {attackStab: 10, attackSlash: 10, attackCrush: 10, attackRanged: 10, attackMagic: 10, defenseStab: 15,
             defenseSlash: 15, defenseCrush: 15, defenseRanged: 15, defenseMagic: 15, strength: 8, prayer: 5}}
- {id: amulet_of_torture, name: Amulet of torture, type: armor, equipSlot: amulet, value: 200000,
   color: "#e0782a",
   requirements: {skills: {constitution: 75}}, examine: It pinches.,
   bonuses: {attackStab: 15, attackSlash: 15, attackCrush: 15, strength: 10, prayer: 2}}
- {id: necklace_of_anguish, name: Necklace of anguish, type: armor, equipSlot: amulet, value: 200000,
   color: "#e0a83a",
   requirements: {skills: {constitution: 75}}, examine: It steadies the hand and nothing else.,
   bonuses: {attackRanged: 15, rangedStrength: 5, prayer: 2}}
- {id: occult_necklace, name: Occult necklace, type: armor, equipSlot: amulet, value: 80000,
   color: "#6a3c9c",
   requirements: {skills: {magic: 70}}, examine: It whispers corrections.,
   bonuses: {attackMagic: 12, magicDamagePct: 5, prayer: 2}}

- {id: barrows_gloves, name: Barrows gloves, type: armor, equipSlot: gloves, value: 100000,
   look: leather, color: "#84805c",
   requirements: {skills: {defense: 40}}, examine: They fit every grip.,
   bonuses: {attackStab: 12, attackSlash: 12, attackCrush: 12, attackRanged: 12, attackMagic: 6, defenseStab: 12,
             defenseSlash: 12, defenseCrush: 12, defenseRanged: 12, defenseMagic: 6, strength: 12}}
- {id: mithril_gloves, name: Mithril gloves, type: armor, equipSlot: gloves, value: 1500,
   look: leather,
   examine: Sewn with blue wire.,
   bonuses: {attackStab: 6, attackSlash: 6, attackCrush: 6, attackRanged: 6, attackMagic: 3, defenseStab: 6,
             defenseSlash: 6, defenseCrush: 6, defenseRanged: 6, defenseMagic: 3, strength: 6}}
- {id: tormented_bracelet, name: Tormented bracelet, type: armor, equipSlot: gloves, value: 200000,
   color: "#e0782a",
   requirements: {skills: {constitution: 75}}, examine: The fingers tingle.,
   bonuses: {attackMagic: 10, magicDamagePct: 5, prayer: 2}}

- {id: climbing_boots, name: Climbing boots, type: armor, equipSlot: boots, value: 75,
   look: leather, color: "#6b5a44",
   examine: Good for kicking too.,
   bonuses: {defenseSlash: 2, defenseCrush: 2, strength: 2}}
- {id: dragon_boots, name: Dragon boots, type: armor, equipSlot: boots, value: 20000,
   requirements: {skills: {defense: 60}}, examine: They leave scorch marks.,
   bonuses: {attackRanged: -1, attackMagic: -3, defenseStab: 16, defenseSlash: 17, defenseCrush: 18, strength: 4}}
- {id: ranger_boots, name: Ranger boots, type: armor, equipSlot: boots, value: 20000,
   look: leather, color: "#3f7a3c",
   requirements: {skills: {ranged: 40}}, examine: No twig has ever snapped under them.,
   bonuses: {attackRanged: 8, attackMagic: -10, defenseStab: 2, defenseSlash: 3, defenseCrush: 4, defenseMagic: 2}}
- {id: eternal_boots, name: Eternal boots, type: armor, equipSlot: boots, value: 75000,
   look: robe, color: "#6a8ad0",
   requirements: {skills: {magic: 75, defense: 75}}, examine: The soles show no wear.,
   bonuses: {attackMagic: 8, defenseStab: 5, defenseSlash: 5, defenseCrush: 5, defenseRanged: 5, defenseMagic: 8,
             magicDamagePct: 1}}

- {id: berserker_ring, name: Berserker ring, type: armor, equipSlot: ring, value: 45000,
   color: "#c9c5bd",
   examine: It makes a fist of the hand.,
   bonuses: {defenseCrush: 4, strength: 4}}
- {id: berserker_ring_i, name: Berserker ring (i), type: armor, equipSlot: ring, value: 90000,
   color: "#f0e8d0",
   examine: The same only angrier.,
   bonuses: {defenseCrush: 8, strength: 8}}
- {id: archers_ring_i, name: Archers ring (i), type: armor, equipSlot: ring, value: 90000,
   color: "#3fb464",
   examine: Grooved by the string.,
   bonuses: {attackRanged: 8, defenseRanged: 8}}
- {id: seers_ring_i, name: Seers ring (i), type: armor, equipSlot: ring, value: 90000,
   color: "#3d7be0",
   examine: It knew that you would look.,
   bonuses: {attackMagic: 12, defenseMagic: 12, magicDamagePct: 0.5}}
- {id: ring_of_recoil, name: Ring of recoil, type: armor, equipSlot: ring, value: 900, color: "#3cc4c4",
   examine: It shares.,
   effects: [{type: reflect, amount: 1, percent: 10}]}

- {id: dragon_defender, name: Dragon defender, type: armor, equipSlot: shield, value: 68000,
   requirements: {skills: {attack: 60, defense: 60}}, examine: A shield that would rather be a sword.,
   bonuses: {attackStab: 25, attackSlash: 24, attackCrush: 23, attackRanged: -2, attackMagic: -3, defenseStab: 25,
             defenseSlash: 24, defenseCrush: 23, defenseRanged: -2, defenseMagic: -3, strength: 6}}
- {id: rune_defender, name: Rune defender, type: armor, equipSlot: shield, value: 35000,
   requirements: {skills: {attack: 40, defense: 40}}, examine: For parrying with menace.,
   bonuses: {attackStab: 20, attackSlash: 19, attackCrush: 18, attackRanged: -2, attackMagic: -3, defenseStab: 20,
             defenseSlash: 19, defenseCrush: 18, defenseRanged: -2, defenseMagic: -3, strength: 5}}
- {id: spirit_shield, name: Spirit shield, type: armor, equipSlot: shield, value: 70000,
   color: "#b8c0c8",
   requirements: {skills: {defense: 45, prayer: 55}}, examine: You can nearly see through it.,
   bonuses: {defenseStab: 39, defenseSlash: 41, defenseCrush: 50, defenseRanged: 45, defenseMagic: 1, prayer: 1}}
- {id: blessed_spirit_shield, name: Blessed spirit shield, type: armor, equipSlot: shield, value: 1100000,
   color: "#e8ecf4",
   requirements: {skills: {defense: 70, prayer: 60}}, examine: It hums a hymn when struck.,
   bonuses: {defenseStab: 53, defenseSlash: 55, defenseCrush: 73, defenseRanged: 52, defenseMagic: 2, prayer: 3}}
- {id: mages_book, name: Mage's book, type: armor, equipSlot: shield, value: 50000,
   color: "#8a5a2c",
   requirements: {skills: {magic: 60}}, examine: The margins are the best part.,
   bonuses: {attackMagic: 15, defenseMagic: 15, magicDamagePct: 2}}
- {id: unholy_book, name: Unholy book, type: armor, equipSlot: shield, value: 200,
   color: "#8c2226",
   examine: Thick enough to count as a shield.,
   bonuses: {attackStab: 8, attackSlash: 8, attackCrush: 8, attackRanged: 8, attackMagic: 8, prayer: 5}}
