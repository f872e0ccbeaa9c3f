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
