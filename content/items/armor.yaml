# yaml-language-server: $schema=../../schemas/items.schema.json
# Metal stops blades and arrows but draws spells. Hide stops spells but not blades. Robes only help casting.

- {id: bronze_full_helm, name: Bronze full helm, tier: bronze, type: armor, equipSlot: helmet, value: 44,
   examine: The view is poor but the head stays on.,
   bonuses: {attackRanged: -3, attackMagic: -6, defenseStab: 4, defenseSlash: 5, defenseCrush: 3, defenseRanged: 4, defenseMagic: -1}}
- {id: iron_full_helm, name: Iron full helm, extends: bronze_full_helm, tier: iron, value: 154,
   bonuses: {attackRanged: -3, attackMagic: -6, defenseStab: 6, defenseSlash: 7, defenseCrush: 5, defenseRanged: 6, defenseMagic: -1}}
- {id: steel_full_helm, name: Steel full helm, extends: bronze_full_helm, tier: steel, value: 550,
   bonuses: {attackRanged: -3, attackMagic: -6, defenseStab: 9, defenseSlash: 10, defenseCrush: 7, defenseRanged: 9, defenseMagic: -1}}
- {id: mithril_full_helm, name: Mithril full helm, extends: bronze_full_helm, tier: mithril, value: 1430,
   bonuses: {attackRanged: -3, attackMagic: -6, defenseStab: 13, defenseSlash: 14, defenseCrush: 11, defenseRanged: 13, defenseMagic: -1}}
- {id: adamant_full_helm, name: Adamant full helm, extends: bronze_full_helm, tier: adamant, value: 3520,
   bonuses: {attackRanged: -3, attackMagic: -6, defenseStab: 19, defenseSlash: 21, defenseCrush: 16, defenseRanged: 19, defenseMagic: -1}}
- {id: rune_full_helm, name: Rune full helm, extends: bronze_full_helm, tier: rune, value: 35200,
   bonuses: {attackRanged: -3, attackMagic: -6, defenseStab: 30, defenseSlash: 32, defenseCrush: 27, defenseRanged: 30, defenseMagic: -1}}

- {id: bronze_chainbody, name: Bronze chainbody, tier: bronze, type: armor, equipSlot: body, value: 60,
   examine: Thousands of rings and no wedding.,
   bonuses: {attackMagic: -15, defenseStab: 7, defenseSlash: 11, defenseCrush: 13, defenseRanged: 9, defenseMagic: -3}}
- {id: iron_chainbody, name: Iron chainbody, extends: bronze_chainbody, tier: iron, value: 210,
   bonuses: {attackMagic: -15, defenseStab: 10, defenseSlash: 15, defenseCrush: 19, defenseRanged: 12, defenseMagic: -3}}
- {id: steel_chainbody, name: Steel chainbody, extends: bronze_chainbody, tier: steel, value: 750,
   bonuses: {attackMagic: -15, defenseStab: 17, defenseSlash: 25, defenseCrush: 30, defenseRanged: 19, defenseMagic: -3}}
- {id: mithril_chainbody, name: Mithril chainbody, extends: bronze_chainbody, tier: mithril, value: 1950,
   bonuses: {attackMagic: -15, defenseStab: 25, defenseSlash: 35, defenseCrush: 42, defenseRanged: 27, defenseMagic: -3}}
- {id: adamant_chainbody, name: Adamant chainbody, extends: bronze_chainbody, tier: adamant, value: 4800,
   bonuses: {attackMagic: -15, defenseStab: 36, defenseSlash: 50, defenseCrush: 61, defenseRanged: 38, defenseMagic: -3}}
- {id: rune_chainbody, name: Rune chainbody, extends: bronze_chainbody, tier: rune, value: 48000,
   bonuses: {attackMagic: -15, defenseStab: 63, defenseSlash: 72, defenseCrush: 78, defenseRanged: 65, defenseMagic: -3}}

- {id: bronze_platebody, name: Bronze platebody, tier: bronze, type: armor, equipSlot: body, value: 80,
   examine: Like wearing a stove.,
   bonuses: {attackRanged: -15, attackMagic: -30, defenseStab: 15, defenseSlash: 14, defenseCrush: 9, defenseRanged: 14, defenseMagic: -6}}
- {id: iron_platebody, name: Iron platebody, extends: bronze_platebody, tier: iron, value: 280,
   bonuses: {attackRanged: -15, attackMagic: -30, defenseStab: 21, defenseSlash: 20, defenseCrush: 12, defenseRanged: 20, defenseMagic: -6}}
- {id: steel_platebody, name: Steel platebody, extends: bronze_platebody, tier: steel, value: 1000,
   bonuses: {attackRanged: -15, attackMagic: -30, defenseStab: 32, defenseSlash: 31, defenseCrush: 24, defenseRanged: 31, defenseMagic: -6}}
- {id: mithril_platebody, name: Mithril platebody, extends: bronze_platebody, tier: mithril, value: 2600,
   bonuses: {attackRanged: -15, attackMagic: -30, defenseStab: 46, defenseSlash: 44, defenseCrush: 38, defenseRanged: 44, defenseMagic: -6}}
- {id: adamant_platebody, name: Adamant platebody, extends: bronze_platebody, tier: adamant, value: 6400,
   bonuses: {attackRanged: -15, attackMagic: -30, defenseStab: 65, defenseSlash: 63, defenseCrush: 55, defenseRanged: 63, defenseMagic: -6}}
- {id: rune_platebody, name: Rune platebody, extends: bronze_platebody, tier: rune, value: 64000,
   bonuses: {attackRanged: -15, attackMagic: -30, defenseStab: 82, defenseSlash: 80, defenseCrush: 72, defenseRanged: 80, defenseMagic: -6}}

- {id: bronze_platelegs, name: Bronze platelegs, tier: bronze, type: armor, equipSlot: legs, value: 80,
   examine: Nobody sneaks in these.,
   bonuses: {attackRanged: -11, attackMagic: -21, defenseStab: 8, defenseSlash: 7, defenseCrush: 6, defenseRanged: 7, defenseMagic: -4}}
- {id: iron_platelegs, name: Iron platelegs, extends: bronze_platelegs, tier: iron, value: 280,
   bonuses: {attackRanged: -11, attackMagic: -21, defenseStab: 11, defenseSlash: 10, defenseCrush: 10, defenseRanged: 10, defenseMagic: -4}}
- {id: steel_platelegs, name: Steel platelegs, extends: bronze_platelegs, tier: steel, value: 1000,
   bonuses: {attackRanged: -11, attackMagic: -21, defenseStab: 17, defenseSlash: 16, defenseCrush: 15, defenseRanged: 16, defenseMagic: -4}}
- {id: mithril_platelegs, name: Mithril platelegs, extends: bronze_platelegs, tier: mithril, value: 2600,
   bonuses: {attackRanged: -11, attackMagic: -21, defenseStab: 24, defenseSlash: 22, defenseCrush: 20, defenseRanged: 22, defenseMagic: -4}}
- {id: adamant_platelegs, name: Adamant platelegs, extends: bronze_platelegs, tier: adamant, value: 6400,
   bonuses: {attackRanged: -11, attackMagic: -21, defenseStab: 33, defenseSlash: 31, defenseCrush: 29, defenseRanged: 31, defenseMagic: -4}}
- {id: rune_platelegs, name: Rune platelegs, extends: bronze_platelegs, tier: rune, value: 64000,
   bonuses: {attackRanged: -11, attackMagic: -21, defenseStab: 51, defenseSlash: 49, defenseCrush: 47, defenseRanged: 49, defenseMagic: -4}}

- {id: bronze_kiteshield, name: Bronze kiteshield, tier: bronze, type: armor, equipSlot: shield, value: 68,
   examine: Something to stand behind.,
   bonuses: {attackRanged: -3, attackMagic: -8, defenseStab: 5, defenseSlash: 7, defenseCrush: 6, defenseRanged: 6, defenseMagic: -1}}
- {id: iron_kiteshield, name: Iron kiteshield, extends: bronze_kiteshield, tier: iron, value: 238,
   bonuses: {attackRanged: -3, attackMagic: -8, defenseStab: 8, defenseSlash: 10, defenseCrush: 9, defenseRanged: 9, defenseMagic: -1}}
- {id: steel_kiteshield, name: Steel kiteshield, extends: bronze_kiteshield, tier: steel, value: 850,
   bonuses: {attackRanged: -3, attackMagic: -8, defenseStab: 13, defenseSlash: 15, defenseCrush: 14, defenseRanged: 14, defenseMagic: -1}}
- {id: mithril_kiteshield, name: Mithril kiteshield, extends: bronze_kiteshield, tier: mithril, value: 2210,
   bonuses: {attackRanged: -3, attackMagic: -8, defenseStab: 18, defenseSlash: 22, defenseCrush: 20, defenseRanged: 20, defenseMagic: -1}}
- {id: adamant_kiteshield, name: Adamant kiteshield, extends: bronze_kiteshield, tier: adamant, value: 5440,
   bonuses: {attackRanged: -3, attackMagic: -8, defenseStab: 27, defenseSlash: 31, defenseCrush: 29, defenseRanged: 29, defenseMagic: -1}}
- {id: rune_kiteshield, name: Rune kiteshield, extends: bronze_kiteshield, tier: rune, value: 54400,
   bonuses: {attackRanged: -3, attackMagic: -8, defenseStab: 44, defenseSlash: 48, defenseCrush: 46, defenseRanged: 46, defenseMagic: -1}}

- {id: leather_cowl, name: Leather cowl, type: armor, equipSlot: helmet, tier: leather, value: 24,
   examine: Keeps the rain off.,
   bonuses: {attackRanged: 1, defenseStab: 2, defenseSlash: 3, defenseCrush: 4, defenseRanged: 3, defenseMagic: 2}}
- {id: leather_body, name: Leather body, type: armor, equipSlot: body, tier: leather, value: 21,
   examine: Supple and cheap.,
   bonuses: {attackRanged: 2, attackMagic: -2, defenseStab: 8, defenseSlash: 9, defenseCrush: 10, defenseRanged: 9, defenseMagic: 4}}
- {id: leather_chaps, name: Leather chaps, type: armor, equipSlot: legs, tier: leather, value: 20,
   examine: Made for brambles.,
   bonuses: {attackRanged: 4, defenseStab: 2, defenseSlash: 2, defenseCrush: 1}}
- {id: leather_vambraces, name: Leather vambraces, type: armor, equipSlot: gloves, tier: leather, value: 18,
   examine: They spare the wrist from the string.,
   bonuses: {attackRanged: 4, defenseStab: 2, defenseSlash: 2, defenseCrush: 1}}
- {id: leather_gloves, name: Leather gloves, type: armor, equipSlot: gloves, tier: leather, value: 6,
   examine: Worn soft.,
   bonuses: {defenseSlash: 1, defenseCrush: 2}}
- {id: leather_boots, name: Leather boots, type: armor, equipSlot: boots, tier: leather, value: 6,
   examine: Good for many miles.,
   bonuses: {defenseSlash: 1, defenseCrush: 1}}
- {id: coif, name: Coif, type: armor, equipSlot: helmet, tier: studded, value: 200,
   examine: A hood of hard leather.,
   bonuses: {attackRanged: 2, attackMagic: -1, defenseStab: 4, defenseSlash: 6, defenseCrush: 8, defenseRanged: 4, defenseMagic: 4}}
- {id: studded_body, name: Studded body, type: armor, equipSlot: body, tier: studded, value: 850,
   examine: Leather with opinions.,
   bonuses: {attackRanged: 8, attackMagic: -4, defenseStab: 18, defenseSlash: 25, defenseCrush: 22, defenseRanged: 25, defenseMagic: 8}}
- {id: studded_chaps, name: Studded chaps, type: armor, equipSlot: legs, tier: studded, value: 750,
   examine: They jingle a little.,
   bonuses: {attackRanged: 6, attackMagic: -5, defenseStab: 15, defenseSlash: 16, defenseCrush: 17, defenseRanged: 16, defenseMagic: 6}}
- {id: green_dhide_body, name: Green d'hide body, type: armor, equipSlot: body, tier: green_dhide, value: 7800,
   examine: Spells slide off the scales.,
   bonuses: {attackRanged: 15, attackMagic: -15, defenseStab: 18, defenseSlash: 27, defenseCrush: 24, defenseRanged: 35, defenseMagic: 20}}
- {id: green_dhide_chaps, name: Green d'hide chaps, type: armor, equipSlot: legs, tier: green_dhide, value: 3900,
   examine: The dragon had no more use for it.,
   bonuses: {attackRanged: 8, attackMagic: -10, defenseStab: 12, defenseSlash: 15, defenseCrush: 18, defenseRanged: 17, defenseMagic: 8}}
- {id: green_dhide_vambraces, name: Green d'hide vambraces, type: armor, equipSlot: gloves, tier: green_dhide, value: 2500,
   examine: Scaled to the elbow.,
   bonuses: {attackRanged: 8, attackMagic: -10, defenseStab: 1, defenseSlash: 2, defenseCrush: 2, defenseMagic: 2}}

- {id: wizard_hat, name: Wizard hat, type: armor, equipSlot: helmet, tier: wizard, value: 2,
   examine: The point is the point.,
   bonuses: {attackMagic: 2, defenseMagic: 2}}
- {id: wizard_robe_top, name: Wizard robe top, type: armor, equipSlot: body, tier: wizard, value: 15,
   examine: Roomy in the sleeves.,
   bonuses: {attackMagic: 3, defenseMagic: 3}}
- {id: wizard_robe_bottom, name: Wizard robe bottom, type: armor, equipSlot: legs, tier: wizard, value: 15,
   examine: It sweeps the floor.,
   bonuses: {attackMagic: 2, defenseMagic: 2}}
- {id: mystic_hat, name: Mystic hat, type: armor, equipSlot: helmet, tier: mystic, value: 15000,
   examine: Stitched with small stars.,
   bonuses: {attackMagic: 4, defenseMagic: 4}}
- {id: mystic_robe_top, name: Mystic robe top, type: armor, equipSlot: body, tier: mystic, value: 60000,
   examine: The thread glows after dark.,
   bonuses: {attackMagic: 20, defenseMagic: 20}}
- {id: mystic_robe_bottom, name: Mystic robe bottom, type: armor, equipSlot: legs, tier: mystic, value: 40000,
   examine: It moves without wind.,
   bonuses: {attackMagic: 15, defenseMagic: 15}}

- {id: amulet_of_accuracy, name: Amulet of accuracy, type: armor, equipSlot: amulet, value: 100,
   examine: It tugs towards the gap in a guard.,
   bonuses: {attackStab: 4, attackSlash: 4, attackCrush: 4, attackRanged: 4, attackMagic: 4}}
- {id: amulet_of_magic, name: Amulet of magic, type: armor, equipSlot: amulet, value: 900,
   examine: A sapphire that listens.,
   bonuses: {attackMagic: 10}}
- {id: amulet_of_strength, name: Amulet of strength, type: armor, equipSlot: amulet, value: 2025,
   examine: A ruby with a pulse.,
   bonuses: {strength: 10}}
- {id: amulet_of_power, name: Amulet of power, type: armor, equipSlot: amulet, value: 3525,
   examine: A little of everything.,
   bonuses: {attackStab: 6, attackSlash: 6, attackCrush: 6, attackRanged: 6, attackMagic: 6, defenseStab: 6, defenseSlash: 6, defenseCrush: 6, defenseRanged: 6, defenseMagic: 6, strength: 6}}
- {id: holy_symbol, name: Holy symbol, type: armor, equipSlot: amulet, value: 300,
   examine: Prayers last longer near it.,
   bonuses: {prayer: 8}}
- {id: cape, name: Cape, type: armor, equipSlot: cape, value: 2,
   examine: Mostly for turning dramatically.,
   bonuses: {defenseSlash: 1, defenseCrush: 1, defenseRanged: 2}}
- {id: warrior_ring, name: Warrior ring, type: armor, equipSlot: ring, value: 10000,
   examine: Nicked all the way round.,
   bonuses: {attackSlash: 4, defenseSlash: 4}}
