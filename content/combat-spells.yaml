# yaml-language-server: $schema=../schemas/combat-spells.schema.json
standard:
  strike:
    - {id: wind_strike, name: Wind Strike, element: air, level: 1, baseMaxHit: 2, baseXp: 5.5,
       runes: [[air_rune, 1], [mind_rune, 1]]}
    - {id: water_strike, name: Water Strike, element: water, level: 5, baseMaxHit: 4, baseXp: 7.5,
       runes: [[air_rune, 1], [water_rune, 1], [mind_rune, 1]]}
    - {id: earth_strike, name: Earth Strike, element: earth, level: 9, baseMaxHit: 6, baseXp: 9.5,
       runes: [[air_rune, 1], [earth_rune, 2], [mind_rune, 1]]}
    - {id: fire_strike, name: Fire Strike, element: fire, level: 13, baseMaxHit: 8, baseXp: 11.5,
       runes: [[air_rune, 2], [fire_rune, 3], [mind_rune, 1]]}
  bolt:
    - {id: wind_bolt, name: Wind Bolt, element: air, level: 17, baseMaxHit: 9, baseXp: 13.5,
       runes: [[air_rune, 2], [chaos_rune, 1]]}
    - {id: water_bolt, name: Water Bolt, element: water, level: 23, baseMaxHit: 10, baseXp: 16.5,
       runes: [[air_rune, 2], [water_rune, 2], [chaos_rune, 1]]}
    - {id: earth_bolt, name: Earth Bolt, element: earth, level: 29, baseMaxHit: 11, baseXp: 19.5,
       runes: [[air_rune, 2], [earth_rune, 3], [chaos_rune, 1]]}
    - {id: fire_bolt, name: Fire Bolt, element: fire, level: 35, baseMaxHit: 12, baseXp: 22.5,
       runes: [[air_rune, 3], [fire_rune, 4], [chaos_rune, 1]]}

# A kit set has the spells below only by naming them. Each is a tier of its own, so that none grows with the
# caster's level under the osrs rules.
ancient:
  ice_rush:
    - {id: ice_rush, name: Ice Rush, element: ice, level: 58, baseMaxHit: 16, baseXp: 34, optIn: true,
       runes: [[water_rune, 2], [chaos_rune, 2], [death_rune, 2]],
       effects: [{type: freeze, ticks: 8}]}
  ice_burst:
    - {id: ice_burst, name: Ice Burst, element: ice, level: 70, baseMaxHit: 22, baseXp: 40, optIn: true,
       runes: [[water_rune, 4], [chaos_rune, 4], [death_rune, 2]],
       effects: [{type: freeze, ticks: 16}, {type: area, radius: 1, targets: 9}]}
  ice_blitz:
    - {id: ice_blitz, name: Ice Blitz, element: ice, level: 82, baseMaxHit: 26, baseXp: 46, optIn: true,
       runes: [[water_rune, 3], [blood_rune, 2], [death_rune, 2]],
       effects: [{type: freeze, ticks: 24}]}
  ice_barrage:
    - {id: ice_barrage, name: Ice Barrage, element: ice, level: 94, baseMaxHit: 30, baseXp: 52, optIn: true,
       runes: [[water_rune, 6], [blood_rune, 2], [death_rune, 4]],
       effects: [{type: freeze, ticks: 32}, {type: area, radius: 1, targets: 9}]}
  blood_rush:
    - {id: blood_rush, name: Blood Rush, element: blood, level: 56, baseMaxHit: 15, baseXp: 33, optIn: true,
       runes: [[blood_rune, 1], [chaos_rune, 2], [death_rune, 2]],
       effects: [{type: heal, percent: 25, of: damage}]}
  blood_burst:
    - {id: blood_burst, name: Blood Burst, element: blood, level: 68, baseMaxHit: 21, baseXp: 39, optIn: true,
       runes: [[blood_rune, 2], [chaos_rune, 4], [death_rune, 2]],
       effects: [{type: heal, percent: 25, of: damage}, {type: area, radius: 1, targets: 9}]}
  blood_blitz:
    - {id: blood_blitz, name: Blood Blitz, element: blood, level: 80, baseMaxHit: 25, baseXp: 45, optIn: true,
       runes: [[blood_rune, 4], [death_rune, 2]],
       effects: [{type: heal, percent: 25, of: damage}]}
  blood_barrage:
    - {id: blood_barrage, name: Blood Barrage, element: blood, level: 92, baseMaxHit: 29, baseXp: 51, optIn: true,
       runes: [[blood_rune, 4], [death_rune, 4], [soul_rune, 1]],
       effects: [{type: heal, percent: 25, of: damage}, {type: area, radius: 1, targets: 9}]}
lunar:
  vengeance:
    - {id: vengeance, name: Vengeance, level: 94, requirements: {skills: {defense: 40}}, baseXp: 112, optIn: true,
       onSelf: true, cooldownTicks: 50, runes: [[earth_rune, 10], [death_rune, 2], [astral_rune, 4]],
       effects: [{type: reflect, percent: 75}]}
