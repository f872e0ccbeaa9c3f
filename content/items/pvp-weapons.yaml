# yaml-language-server: $schema=../../schemas/items.schema.json
# The weapons of the `pvp` kits, with the real game's bonuses, speeds and special attacks. See docs/pvp.md.

- {id: dragon_dagger, name: Dragon dagger, type: weapon, value: 30000,
   weaponType: dagger, attackSpeed: 4,
   requirements: {skills: {attack: 60}}, examine: Two quick remarks.,
   bonuses: {attackStab: 40, attackSlash: 25, attackCrush: -4, attackMagic: 1, defenseMagic: 1, strength: 40},
   special: {energy: 25, effects: [
     {type: roll, accuracy: 1.15, damage: 1.15, against: slash},
     {type: hits, count: 2}]}}
- {id: dragon_longsword, name: Dragon longsword, type: weapon, value: 100000,
   weaponType: longsword, attackSpeed: 5,
   requirements: {skills: {attack: 60}}, examine: Red from the forge onwards.,
   bonuses: {attackStab: 58, attackSlash: 69, attackCrush: -2, defenseSlash: 3, defenseCrush: 2, strength: 71},
   special: {energy: 25, effects: [{type: roll, damage: 1.25, against: slash}]}}
- {id: dragon_mace, name: Dragon mace, type: weapon, value: 50000,
   weaponType: mace, attackSpeed: 4,
   requirements: {skills: {attack: 60}}, examine: It ends arguments about doctrine.,
   bonuses: {attackStab: 40, attackSlash: -2, attackCrush: 60, strength: 55, prayer: 5},
   special: {energy: 25, effects: [{type: roll, accuracy: 1.25, damage: 1.5, against: crush}]}}
- {id: dragon_scimitar, name: Dragon scimitar, type: weapon, value: 100000,
   weaponType: scimitar, attackSpeed: 4,
   requirements: {skills: {attack: 60}}, examine: It can cut a prayer short.,
   bonuses: {attackStab: 8, attackSlash: 67, attackCrush: -2, defenseSlash: 1, strength: 66},
   special: {energy: 55, effects: [{type: roll, accuracy: 1.25, against: slash}, {type: unprotect, ticks: 8}]}}
- {id: abyssal_whip, name: Abyssal whip, type: weapon, value: 120000,
   weaponType: sword, styles: [accurate, controlled, defensive], look: whip, color: "#8c2f3c", attackSpeed: 4,
   requirements: {skills: {attack: 70}}, examine: It twitches when nobody holds it.,
   bonuses: {attackSlash: 82, strength: 82},
   special: {energy: 50, effects: [{type: roll, accuracy: 1.25}]}}
- {id: dragon_warhammer, name: Dragon warhammer, type: weapon, value: 150000,
   weaponType: mace, look: hammer, attackSpeed: 6,
   requirements: {skills: {strength: 60}}, examine: Armour is never the same afterwards.,
   bonuses: {attackStab: -4, attackSlash: -4, attackCrush: 95, attackMagic: -4, strength: 85},
   special: {energy: 50, effects: [
     {type: roll, damage: 1.5},
     {type: drain, stats: [defense], percent: 30, of: current}]}}
- {id: dragon_claws, name: Dragon claws, type: weapon, value: 200000,
   weaponType: sword, twoHanded: true, look: claws, attackSpeed: 4,
   requirements: {skills: {attack: 60}}, examine: Four cuts before the first is felt.,
   bonuses: {attackStab: 41, attackSlash: 57, attackCrush: -4, defenseStab: 13, defenseSlash: 26, defenseCrush: 7,
             strength: 56},
   special: {energy: 50, effects: [{type: roll, against: slash}, {type: hits, count: 4, cascade: true}]}}
- {id: granite_maul, name: Granite maul, type: weapon, value: 50000,
   weaponType: mace, twoHanded: true, look: hammer, color: "#77736c", attackSpeed: 7,
   requirements: {skills: {attack: 50, strength: 50}}, examine: Slow but for the one time that it is not.,
   bonuses: {attackCrush: 81, strength: 79},
   special: {energy: 50, instant: true}}

- {id: armadyl_godsword, name: Armadyl godsword, type: weapon, value: 1250000,
   weaponType: two_hand_sword, color: "#dfe6ee", attackSpeed: 6,
   requirements: {skills: {attack: 75}}, examine: It falls from a great height.,
   bonuses: {attackSlash: 132, attackCrush: 80, strength: 132, prayer: 8},
   special: {energy: 50, effects: [
     {type: roll, accuracy: 2, damage: 1.1, against: slash},
     {type: roll, damage: 1.25}]}}
- {id: bandos_godsword, name: Bandos godsword, type: weapon, value: 1250000,
   weaponType: two_hand_sword, color: "#a08c5a", attackSpeed: 6,
   requirements: {skills: {attack: 75}}, examine: It leaves dents that stay.,
   bonuses: {attackSlash: 132, attackCrush: 80, strength: 132, prayer: 8},
   special: {energy: 50, effects: [
     {type: roll, accuracy: 2, damage: 1.1, against: slash},
     {type: roll, damage: 1.1},
     {type: drain, stats: [defense], percent: 100, of: damage}]}}
- {id: saradomin_godsword, name: Saradomin godsword, type: weapon, value: 1250000,
   weaponType: two_hand_sword, color: "#8fb4e8", attackSpeed: 6,
   requirements: {skills: {attack: 75}}, examine: Kind to whoever holds the hilt.,
   bonuses: {attackSlash: 132, attackCrush: 80, strength: 132, prayer: 8},
   special: {energy: 50, effects: [
     {type: roll, accuracy: 2, damage: 1.1, against: slash},
     {type: heal, percent: 50, of: damage},
     {type: restore, stats: [prayer], percent: 25, of: damage}]}}
- {id: zamorak_godsword, name: Zamorak godsword, type: weapon, value: 1250000,
   weaponType: two_hand_sword, color: "#b0404a", attackSpeed: 6,
   requirements: {skills: {attack: 75}}, examine: Nobody walks away from it.,
   bonuses: {attackSlash: 132, attackCrush: 80, strength: 132, prayer: 8},
   special: {energy: 50, effects: [
     {type: roll, accuracy: 2, damage: 1.1, against: slash},
     {type: freeze, ticks: 32}]}}

- {id: magic_shortbow, name: Magic shortbow, type: weapon, value: 1600,
   weaponType: bow, attackSpeed: 4,
   requirements: {skills: {ranged: 50}}, examine: The string is never quite still.,
   bonuses: {attackRanged: 69},
   special: {energy: 55, effects: [{type: roll, accuracy: [10, 7], ammoLevelBonus: 10}, {type: hits, count: 2}]}}
- {id: dark_bow, name: Dark bow, type: weapon, value: 120000,
   weaponType: bow, attackRange: 10, look: longbow, color: "#625a70", attackSpeed: 9,
   requirements: {skills: {ranged: 60}}, examine: It takes arrows in pairs.,
   bonuses: {attackRanged: 95},
   effects: [{type: hits, count: 2}],
   special: {energy: 55, effects: [
     {type: roll, ammo: dragon_arrow, damage: 1.5, least: 8, most: 48},
     {type: roll, exceptAmmo: dragon_arrow, damage: 1.3, least: 5, most: 48}]}}
- {id: rune_bolt_crossbow, name: Rune bolt crossbow, type: weapon, value: 16200,
   weaponType: crossbow, ammoType: bolts, attackSpeed: 6,
   requirements: {skills: {ranged: 61}}, examine: Too strong for arrows.,
   bonuses: {attackRanged: 90}}
- {id: heavy_ballista, name: Heavy ballista, type: weapon, value: 400000,
   weaponType: crossbow, ammoType: javelins, twoHanded: true, attackRange: 9, color: "#8a7a64", attackSpeed: 7,
   requirements: {skills: {ranged: 75}}, examine: Meant for a castle wall.,
   bonuses: {attackRanged: 125, rangedStrength: 15},
   special: {energy: 65, effects: [{type: roll, accuracy: 1.25, damage: 1.25}]}}

- {id: dragon_arrow, name: Dragon arrow, type: ammunition, value: 800,
   requiredBowTier: 60,
   requirements: {skills: {ranged: 60}}, examine: Only the strongest bow will throw it.,
   bonuses: {rangedStrength: 60}}
- {id: runite_bolts, name: Runite bolts, type: ammunition, value: 300,
   ammoType: bolts, color: "#4fb0c8",
   requirements: {skills: {ranged: 61}}, examine: Short and to the point.,
   bonuses: {rangedStrength: 115}}
- {id: diamond_bolts_e, name: Diamond bolts (e), type: ammunition, value: 400,
   ammoType: bolts, color: "#eef4f8",
   requirements: {skills: {ranged: 46}}, examine: Now and then one ignores armour.,
   bonuses: {rangedStrength: 105},
   effects: [{type: roll, chance: 0.1, alwaysHits: true, damage: 1.15}]}
- {id: dragonstone_bolts_e, name: Dragonstone bolts (e), type: ammunition, value: 700,
   ammoType: bolts, color: "#a45ad2",
   requirements: {skills: {ranged: 61}}, examine: Now and then one burns.,
   bonuses: {rangedStrength: 117},
   effects: [{type: roll, chance: 0.06, percent: 20, of: ranged}]}
- {id: dragon_javelin, name: Dragon javelin, type: ammunition, value: 1200,
   ammoType: javelins,
   requirements: {skills: {ranged: 75}}, examine: An arrow for a giant.,
   bonuses: {rangedStrength: 150}}

- {id: ancient_staff, name: Ancient staff, type: weapon, value: 100000,
   weaponType: staff, color: "#8a6ad0", attackSpeed: 4,
   requirements: {skills: {attack: 50, magic: 50}}, examine: Older than the spells that it casts.,
   bonuses: {attackStab: 10, attackSlash: -1, attackCrush: 40, attackMagic: 15, defenseStab: 2, defenseSlash: 3,
             defenseCrush: 1, defenseMagic: 15, strength: 50, prayer: -1}}
- {id: master_wand, name: Master wand, type: weapon, value: 150000,
   weaponType: wand, color: "#6ad0c0", attackSpeed: 4,
   requirements: {skills: {magic: 60}}, examine: It has no patience with beginners.,
   bonuses: {attackMagic: 20, defenseMagic: 20, magicDamagePct: 10}}
