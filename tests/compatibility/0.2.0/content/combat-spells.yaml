standard:
  strike:
    - {id: old_spell, name: Old spell, element: air, level: 1, baseMaxHit: 2, baseXp: 5.5, runes: [[old_rune, 1]]}
