# yaml-language-server: $schema=../../schemas/items.schema.json

- {id: staff, name: Staff, type: weapon, weaponType: staff, value: 15,
   examine: A walking stick with ambitions.,
   bonuses: {attackSlash: -1, attackCrush: 7, attackMagic: 4, defenseStab: 2, defenseSlash: 3, defenseCrush: 1, defenseMagic: 4, strength: 3}}
- {id: magic_staff, name: Magic staff, type: weapon, weaponType: staff, value: 200,
   examine: It hums when a spell is near.,
   bonuses: {attackStab: 2, attackSlash: -1, attackCrush: 10, attackMagic: 10, defenseStab: 2, defenseSlash: 3, defenseCrush: 1, defenseMagic: 10, strength: 7}}
- {id: staff_of_air, name: Staff of air, type: weapon, weaponType: staff, providesInfinite: [air_rune], value: 1500,
   examine: A draught follows it about.,
   bonuses: {attackSlash: -1, attackCrush: 7, attackMagic: 10, defenseStab: 2, defenseSlash: 3, defenseCrush: 1, defenseMagic: 10, strength: 3}}
- {id: staff_of_water, name: Staff of water, type: weapon, weaponType: staff, providesInfinite: [water_rune], value: 1500,
   examine: It is never quite dry.,
   bonuses: {attackSlash: -1, attackCrush: 7, attackMagic: 10, defenseStab: 2, defenseSlash: 3, defenseCrush: 1, defenseMagic: 10, strength: 3}}
- {id: staff_of_earth, name: Staff of earth, type: weapon, weaponType: staff, providesInfinite: [earth_rune], value: 1500,
   examine: Heavier than it looks.,
   bonuses: {attackStab: 1, attackSlash: -1, attackCrush: 9, attackMagic: 10, defenseStab: 2, defenseSlash: 3, defenseCrush: 1, defenseMagic: 10, strength: 5}}
- {id: staff_of_fire, name: Staff of fire, type: weapon, weaponType: staff, providesInfinite: [fire_rune], value: 1500,
   examine: Warm at the wrong end.,
   bonuses: {attackStab: 3, attackSlash: -1, attackCrush: 9, attackMagic: 10, defenseStab: 2, defenseSlash: 3, defenseCrush: 1, defenseMagic: 10, strength: 6}}
- {id: oak_wand, name: Oak wand, type: weapon, weaponType: wand, value: 120,
   examine: Leaves a hand free for a shield.,
   bonuses: {attackMagic: 5, defenseMagic: 5}}

- {id: air_rune, name: Air rune, type: rune, stackable: true, value: 4, examine: It weighs almost nothing.}
- {id: water_rune, name: Water rune, type: rune, stackable: true, value: 4, examine: Cool to the touch.}
- {id: earth_rune, name: Earth rune, type: rune, stackable: true, value: 4, examine: A pebble with a purpose.}
- {id: fire_rune, name: Fire rune, type: rune, stackable: true, value: 4, examine: Keep it away from the arrows.}
- {id: mind_rune, name: Mind rune, type: rune, stackable: true, value: 3, examine: It aims a strike spell.}
- {id: chaos_rune, name: Chaos rune, type: rune, stackable: true, value: 90, examine: It aims a bolt spell.}
