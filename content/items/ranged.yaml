# yaml-language-server: $schema=../../schemas/items.schema.json
# A bow's tier is its ranged requirement. It shoots arrows whose requiredBowTier is no higher.

- {id: shortbow, name: Shortbow, type: weapon, weaponType: bow, value: 50,
   examine: Light and fast.,
   bonuses: {attackRanged: 8}}
- {id: oak_shortbow, name: Oak shortbow, extends: shortbow, value: 100,
   requirements: {skills: {ranged: 5}}, bonuses: {attackRanged: 14}}
- {id: willow_shortbow, name: Willow shortbow, extends: shortbow, value: 200,
   requirements: {skills: {ranged: 20}}, bonuses: {attackRanged: 20}}
- {id: maple_shortbow, name: Maple shortbow, extends: shortbow, value: 400,
   requirements: {skills: {ranged: 30}}, bonuses: {attackRanged: 29}}

- {id: longbow, name: Longbow, type: weapon, weaponType: bow, attackSpeed: 5, attackRange: 10, minRange: 3, value: 80,
   examine: Deadly at a distance and useless up close.,
   bonuses: {attackRanged: 8}}
- {id: oak_longbow, name: Oak longbow, extends: longbow, value: 160,
   requirements: {skills: {ranged: 5}}, bonuses: {attackRanged: 14}}
- {id: willow_longbow, name: Willow longbow, extends: longbow, value: 320,
   requirements: {skills: {ranged: 20}}, bonuses: {attackRanged: 20}}
- {id: maple_longbow, name: Maple longbow, extends: longbow, value: 640,
   requirements: {skills: {ranged: 30}}, bonuses: {attackRanged: 29}}

- {id: bronze_crossbow, name: Bronze crossbow, type: weapon, weaponType: crossbow, value: 70,
   examine: Slow to wind but it leaves a hand free.,
   bonuses: {attackRanged: 9}}
- {id: iron_crossbow, name: Iron crossbow, extends: bronze_crossbow, value: 140,
   requirements: {skills: {ranged: 1}}, bonuses: {attackRanged: 12}}
- {id: steel_crossbow, name: Steel crossbow, extends: bronze_crossbow, value: 360,
   requirements: {skills: {ranged: 5}}, bonuses: {attackRanged: 18}}
- {id: mithril_crossbow, name: Mithril crossbow, extends: bronze_crossbow, value: 780,
   requirements: {skills: {ranged: 20}}, bonuses: {attackRanged: 26}}
- {id: adamant_crossbow, name: Adamant crossbow, extends: bronze_crossbow, value: 1760,
   requirements: {skills: {ranged: 30}}, bonuses: {attackRanged: 35}}
- {id: rune_crossbow, name: Rune crossbow, extends: bronze_crossbow, value: 16200,
   requirements: {skills: {ranged: 40}}, bonuses: {attackRanged: 45}}

- {id: bronze_arrow, name: Bronze arrow, type: ammunition, examine: Good for one flight., value: 1,
   requiredBowTier: 1, requirements: {skills: {ranged: 1}}, bonuses: {rangedStrength: 7}}
- {id: iron_arrow, name: Iron arrow, extends: bronze_arrow, value: 3,
   requiredBowTier: 1, requirements: {skills: {ranged: 1}}, bonuses: {rangedStrength: 10}}
- {id: steel_arrow, name: Steel arrow, extends: bronze_arrow, value: 12,
   requiredBowTier: 5, requirements: {skills: {ranged: 5}}, bonuses: {rangedStrength: 16}}
- {id: mithril_arrow, name: Mithril arrow, extends: bronze_arrow, value: 32,
   requiredBowTier: 20, requirements: {skills: {ranged: 20}}, bonuses: {rangedStrength: 22}}
- {id: adamant_arrow, name: Adamant arrow, extends: bronze_arrow, value: 80,
   requiredBowTier: 30, requirements: {skills: {ranged: 30}}, bonuses: {rangedStrength: 31}}
- {id: rune_arrow, name: Rune arrow, extends: bronze_arrow, value: 400,
   requiredBowTier: 30, requirements: {skills: {ranged: 40}}, bonuses: {rangedStrength: 49}}
