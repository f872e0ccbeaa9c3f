# yaml-language-server: $schema=../../schemas/items.schema.json
# Speed, reach and styles come from the weapon type in rules.yaml, and levels from the tier.

- {id: bronze_dagger, name: Bronze dagger, tier: bronze, type: weapon, weaponType: dagger, value: 10,
   examine: Quick to draw and quicker to use.,
   bonuses: {attackStab: 4, attackSlash: 2, attackCrush: -4, attackMagic: 1, defenseMagic: 1, strength: 3}}
- {id: iron_dagger, name: Iron dagger, extends: bronze_dagger, tier: iron, value: 35,
   bonuses: {attackStab: 5, attackSlash: 3, attackCrush: -4, attackMagic: 1, defenseMagic: 1, strength: 4}}
- {id: steel_dagger, name: Steel dagger, extends: bronze_dagger, tier: steel, value: 125,
   bonuses: {attackStab: 8, attackSlash: 4, attackCrush: -4, attackMagic: 1, defenseMagic: 1, strength: 7}}
- {id: mithril_dagger, name: Mithril dagger, extends: bronze_dagger, tier: mithril, value: 325,
   bonuses: {attackStab: 11, attackSlash: 5, attackCrush: -4, attackMagic: 1, defenseMagic: 1, strength: 10}}
- {id: adamant_dagger, name: Adamant dagger, extends: bronze_dagger, tier: adamant, value: 800,
   bonuses: {attackStab: 15, attackSlash: 8, attackCrush: -4, attackMagic: 1, defenseMagic: 1, strength: 14}}
- {id: rune_dagger, name: Rune dagger, extends: bronze_dagger, tier: rune, value: 8000,
   bonuses: {attackStab: 25, attackSlash: 12, attackCrush: -4, attackMagic: 1, defenseMagic: 1, strength: 24}}

- {id: bronze_sword, name: Bronze sword, tier: bronze, type: weapon, weaponType: sword, aggroModifier: 1.5, value: 26,
   examine: A plain and honest blade.,
   bonuses: {attackStab: 4, attackSlash: 3, attackCrush: -2, defenseSlash: 2, defenseCrush: 1, strength: 5}}
- {id: iron_sword, name: Iron sword, extends: bronze_sword, tier: iron, value: 91,
   bonuses: {attackStab: 6, attackSlash: 4, attackCrush: -2, defenseSlash: 2, defenseCrush: 1, strength: 7}}
- {id: steel_sword, name: Steel sword, extends: bronze_sword, tier: steel, value: 325,
   bonuses: {attackStab: 11, attackSlash: 8, attackCrush: -2, defenseSlash: 2, defenseCrush: 1, strength: 12}}
- {id: mithril_sword, name: Mithril sword, extends: bronze_sword, tier: mithril, value: 845,
   bonuses: {attackStab: 16, attackSlash: 11, attackCrush: -2, defenseSlash: 2, defenseCrush: 1, strength: 17}}
- {id: adamant_sword, name: Adamant sword, extends: bronze_sword, tier: adamant, value: 2080,
   bonuses: {attackStab: 23, attackSlash: 18, attackCrush: -2, defenseSlash: 2, defenseCrush: 1, strength: 24}}
- {id: rune_sword, name: Rune sword, extends: bronze_sword, tier: rune, value: 20800,
   bonuses: {attackStab: 38, attackSlash: 26, attackCrush: -2, defenseSlash: 2, defenseCrush: 1, strength: 39}}

- {id: bronze_scimitar, name: Bronze scimitar, tier: bronze, type: weapon, weaponType: scimitar, aggroModifier: 1.5, value: 32,
   examine: The curve does half the work.,
   bonuses: {attackStab: 1, attackSlash: 7, attackCrush: -2, defenseSlash: 1, strength: 6}}
- {id: iron_scimitar, name: Iron scimitar, extends: bronze_scimitar, tier: iron, value: 112,
   bonuses: {attackStab: 2, attackSlash: 10, attackCrush: -2, defenseSlash: 1, strength: 9}}
- {id: steel_scimitar, name: Steel scimitar, extends: bronze_scimitar, tier: steel, value: 400,
   bonuses: {attackStab: 3, attackSlash: 15, attackCrush: -2, defenseSlash: 1, strength: 14}}
- {id: mithril_scimitar, name: Mithril scimitar, extends: bronze_scimitar, tier: mithril, value: 1040,
   bonuses: {attackStab: 5, attackSlash: 21, attackCrush: -2, defenseSlash: 1, strength: 20}}
- {id: adamant_scimitar, name: Adamant scimitar, extends: bronze_scimitar, tier: adamant, value: 2560,
   bonuses: {attackStab: 6, attackSlash: 29, attackCrush: -2, defenseSlash: 1, strength: 28}}
- {id: rune_scimitar, name: Rune scimitar, extends: bronze_scimitar, tier: rune, value: 25600,
   bonuses: {attackStab: 7, attackSlash: 45, attackCrush: -2, defenseSlash: 1, strength: 44}}

- {id: bronze_longsword, name: Bronze longsword, tier: bronze, type: weapon, weaponType: longsword, aggroModifier: 1.5, value: 40,
   examine: Long enough to end most arguments.,
   bonuses: {attackStab: 4, attackSlash: 5, attackCrush: -2, defenseSlash: 3, defenseCrush: 2, strength: 7}}
- {id: iron_longsword, name: Iron longsword, extends: bronze_longsword, tier: iron, value: 140,
   bonuses: {attackStab: 6, attackSlash: 8, attackCrush: -2, defenseSlash: 3, defenseCrush: 2, strength: 10}}
- {id: steel_longsword, name: Steel longsword, extends: bronze_longsword, tier: steel, value: 500,
   bonuses: {attackStab: 9, attackSlash: 14, attackCrush: -2, defenseSlash: 3, defenseCrush: 2, strength: 16}}
- {id: mithril_longsword, name: Mithril longsword, extends: bronze_longsword, tier: mithril, value: 1300,
   bonuses: {attackStab: 15, attackSlash: 20, attackCrush: -2, defenseSlash: 3, defenseCrush: 2, strength: 22}}
- {id: adamant_longsword, name: Adamant longsword, extends: bronze_longsword, tier: adamant, value: 3200,
   bonuses: {attackStab: 20, attackSlash: 29, attackCrush: -2, defenseSlash: 3, defenseCrush: 2, strength: 31}}
- {id: rune_longsword, name: Rune longsword, extends: bronze_longsword, tier: rune, value: 32000,
   bonuses: {attackStab: 38, attackSlash: 47, attackCrush: -2, defenseSlash: 3, defenseCrush: 2, strength: 49}}

- {id: bronze_mace, name: Bronze mace, tier: bronze, type: weapon, weaponType: mace, value: 18,
   examine: It treats plate armour as a bell.,
   bonuses: {attackStab: 1, attackSlash: -2, attackCrush: 6, strength: 5}}
- {id: iron_mace, name: Iron mace, extends: bronze_mace, tier: iron, value: 63,
   bonuses: {attackStab: 4, attackSlash: -2, attackCrush: 9, strength: 7}}
- {id: steel_mace, name: Steel mace, extends: bronze_mace, tier: steel, value: 225,
   bonuses: {attackStab: 7, attackSlash: -2, attackCrush: 13, strength: 11}}
- {id: mithril_mace, name: Mithril mace, extends: bronze_mace, tier: mithril, value: 585,
   bonuses: {attackStab: 11, attackSlash: -2, attackCrush: 18, strength: 16}}
- {id: adamant_mace, name: Adamant mace, extends: bronze_mace, tier: adamant, value: 1440,
   bonuses: {attackStab: 13, attackSlash: -2, attackCrush: 25, strength: 23}}
- {id: rune_mace, name: Rune mace, extends: bronze_mace, tier: rune, value: 14400,
   bonuses: {attackStab: 20, attackSlash: -2, attackCrush: 39, strength: 36}}

- {id: bronze_battleaxe, name: Bronze battleaxe, tier: bronze, type: weapon, weaponType: axe, value: 52,
   examine: Not meant for trees.,
   bonuses: {attackStab: -2, attackSlash: 6, attackCrush: 3, defenseRanged: -1, strength: 9}}
- {id: iron_battleaxe, name: Iron battleaxe, extends: bronze_battleaxe, tier: iron, value: 182,
   bonuses: {attackStab: -2, attackSlash: 8, attackCrush: 5, defenseRanged: -1, strength: 13}}
- {id: steel_battleaxe, name: Steel battleaxe, extends: bronze_battleaxe, tier: steel, value: 650,
   bonuses: {attackStab: -2, attackSlash: 16, attackCrush: 11, defenseRanged: -1, strength: 20}}
- {id: mithril_battleaxe, name: Mithril battleaxe, extends: bronze_battleaxe, tier: mithril, value: 1690,
   bonuses: {attackStab: -2, attackSlash: 22, attackCrush: 17, defenseRanged: -1, strength: 29}}
- {id: adamant_battleaxe, name: Adamant battleaxe, extends: bronze_battleaxe, tier: adamant, value: 4160,
   bonuses: {attackStab: -2, attackSlash: 31, attackCrush: 26, defenseRanged: -1, strength: 41}}
- {id: rune_battleaxe, name: Rune battleaxe, extends: bronze_battleaxe, tier: rune, value: 41600,
   bonuses: {attackStab: -2, attackSlash: 48, attackCrush: 43, defenseRanged: -1, strength: 64}}

- {id: bronze_2h_sword, name: Bronze 2h sword, tier: bronze, type: weapon, weaponType: two_hand_sword, aggroModifier: 1.5, value: 80,
   examine: Slow to lift and hard to survive.,
   bonuses: {attackStab: -4, attackSlash: 9, attackCrush: 8, attackMagic: -4, defenseRanged: -1, strength: 10}}
- {id: iron_2h_sword, name: Iron 2h sword, extends: bronze_2h_sword, tier: iron, value: 280,
   bonuses: {attackStab: -4, attackSlash: 13, attackCrush: 10, attackMagic: -4, defenseRanged: -1, strength: 14}}
- {id: steel_2h_sword, name: Steel 2h sword, extends: bronze_2h_sword, tier: steel, value: 1000,
   bonuses: {attackStab: -4, attackSlash: 21, attackCrush: 16, attackMagic: -4, defenseRanged: -1, strength: 22}}
- {id: mithril_2h_sword, name: Mithril 2h sword, extends: bronze_2h_sword, tier: mithril, value: 2600,
   bonuses: {attackStab: -4, attackSlash: 30, attackCrush: 24, attackMagic: -4, defenseRanged: -1, strength: 31}}
- {id: adamant_2h_sword, name: Adamant 2h sword, extends: bronze_2h_sword, tier: adamant, value: 6400,
   bonuses: {attackStab: -4, attackSlash: 43, attackCrush: 30, attackMagic: -4, defenseRanged: -1, strength: 44}}
- {id: rune_2h_sword, name: Rune 2h sword, extends: bronze_2h_sword, tier: rune, value: 64000,
   bonuses: {attackStab: -4, attackSlash: 69, attackCrush: 50, attackMagic: -4, defenseRanged: -1, strength: 70}}

- {id: bronze_spear, name: Bronze spear, tier: bronze, type: weapon, weaponType: spear, value: 26,
   examine: A point with a long handle.,
   bonuses: {attackStab: 5, attackSlash: 5, attackCrush: 5, defenseStab: 1, defenseSlash: 1, strength: 6}}
- {id: iron_spear, name: Iron spear, extends: bronze_spear, tier: iron, value: 91,
   bonuses: {attackStab: 8, attackSlash: 8, attackCrush: 8, defenseStab: 1, defenseSlash: 1, strength: 10}}
- {id: steel_spear, name: Steel spear, extends: bronze_spear, tier: steel, value: 325,
   bonuses: {attackStab: 12, attackSlash: 12, attackCrush: 12, defenseStab: 1, defenseSlash: 1, strength: 12}}
- {id: mithril_spear, name: Mithril spear, extends: bronze_spear, tier: mithril, value: 845,
   bonuses: {attackStab: 17, attackSlash: 17, attackCrush: 17, defenseStab: 1, defenseSlash: 1, strength: 18}}
- {id: adamant_spear, name: Adamant spear, extends: bronze_spear, tier: adamant, value: 2080,
   bonuses: {attackStab: 24, attackSlash: 24, attackCrush: 24, defenseStab: 1, defenseSlash: 1, strength: 28}}
- {id: rune_spear, name: Rune spear, extends: bronze_spear, tier: rune, value: 20800,
   bonuses: {attackStab: 36, attackSlash: 36, attackCrush: 36, defenseStab: 1, defenseSlash: 1, strength: 42}}

- {id: bronze_halberd, name: Bronze halberd, tier: bronze, type: weapon, weaponType: halberd, value: 80,
   examine: It reaches over the front rank.,
   bonuses: {attackStab: 7, attackSlash: 8, attackMagic: -4, defenseStab: -1, defenseSlash: 1, defenseCrush: 2, strength: 8}}
- {id: iron_halberd, name: Iron halberd, extends: bronze_halberd, tier: iron, value: 280,
   bonuses: {attackStab: 9, attackSlash: 12, attackMagic: -4, defenseStab: -1, defenseSlash: 1, defenseCrush: 2, strength: 12}}
- {id: steel_halberd, name: Steel halberd, extends: bronze_halberd, tier: steel, value: 1000,
   bonuses: {attackStab: 14, attackSlash: 19, attackMagic: -4, defenseStab: -1, defenseSlash: 1, defenseCrush: 2, strength: 20}}
- {id: mithril_halberd, name: Mithril halberd, extends: bronze_halberd, tier: mithril, value: 2600,
   bonuses: {attackStab: 22, attackSlash: 28, attackMagic: -4, defenseStab: -1, defenseSlash: 2, defenseCrush: 4, strength: 29}}
- {id: adamant_halberd, name: Adamant halberd, extends: bronze_halberd, tier: adamant, value: 6400,
   bonuses: {attackStab: 28, attackSlash: 41, attackMagic: -4, defenseStab: -1, defenseSlash: 3, defenseCrush: 4, strength: 42}}
- {id: rune_halberd, name: Rune halberd, extends: bronze_halberd, tier: rune, value: 64000,
   bonuses: {attackStab: 48, attackSlash: 67, attackMagic: -4, defenseStab: -1, defenseSlash: 4, defenseCrush: 5, strength: 68}}
