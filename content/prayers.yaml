# yaml-language-server: $schema=../schemas/prayers.schema.json
# A conflict works both ways, so each is listed once.
prayers:
  - id: thick_skin
    name: Thick Skin
    level: 1
    drainEffect: 1
    bonuses: {defenseMultiplier: 1.05}
    conflicts: [rock_skin]
  - id: burst_of_strength
    name: Burst of Strength
    level: 4
    drainEffect: 1
    bonuses: {strengthMultiplier: 1.05}
    conflicts: [superhuman_strength]
  - id: clarity_of_thought
    name: Clarity of Thought
    level: 7
    drainEffect: 1
    bonuses: {attackMultiplier: 1.05}
    conflicts: [improved_reflexes]
  - id: sharp_eye
    name: Sharp Eye
    level: 8
    drainEffect: 1
    bonuses: {rangedAttackMultiplier: 1.05, rangedStrengthMultiplier: 1.05}
    conflicts: [hawk_eye, mystic_will, mystic_lore, burst_of_strength, superhuman_strength, clarity_of_thought, improved_reflexes]
  - id: mystic_will
    name: Mystic Will
    level: 9
    drainEffect: 1
    bonuses: {magicAttackMultiplier: 1.05, magicDefenseMultiplier: 1.05}
    conflicts: [hawk_eye, mystic_lore, burst_of_strength, superhuman_strength, clarity_of_thought, improved_reflexes]
  - id: rock_skin
    name: Rock Skin
    level: 10
    drainEffect: 6
    bonuses: {defenseMultiplier: 1.1}
  - id: superhuman_strength
    name: Superhuman Strength
    level: 13
    drainEffect: 6
    bonuses: {strengthMultiplier: 1.1}
  - id: improved_reflexes
    name: Improved Reflexes
    level: 16
    drainEffect: 6
    bonuses: {attackMultiplier: 1.1}
  - id: hawk_eye
    name: Hawk Eye
    level: 26
    drainEffect: 6
    bonuses: {rangedAttackMultiplier: 1.1, rangedStrengthMultiplier: 1.1}
    conflicts: [mystic_lore, burst_of_strength, superhuman_strength, clarity_of_thought, improved_reflexes]
  - id: mystic_lore
    name: Mystic Lore
    level: 27
    drainEffect: 6
    bonuses: {magicAttackMultiplier: 1.1, magicDefenseMultiplier: 1.1}
    conflicts: [burst_of_strength, superhuman_strength, clarity_of_thought, improved_reflexes]
  - id: protect_item
    name: Protect Item
    level: 25
    drainEffect: 2
    protectsItem: true

  # A kit set has the prayers below only by naming them.
  - id: steel_skin
    name: Steel Skin
    level: 28
    drainEffect: 12
    optIn: true
    bonuses: {defenseMultiplier: 1.15}
    conflicts: [thick_skin, rock_skin]
  - id: ultimate_strength
    name: Ultimate Strength
    level: 31
    drainEffect: 12
    optIn: true
    bonuses: {strengthMultiplier: 1.15}
    conflicts: [burst_of_strength, superhuman_strength, sharp_eye, hawk_eye, mystic_will, mystic_lore]
  - id: incredible_reflexes
    name: Incredible Reflexes
    level: 34
    drainEffect: 12
    optIn: true
    bonuses: {attackMultiplier: 1.15}
    conflicts: [clarity_of_thought, improved_reflexes, sharp_eye, hawk_eye, mystic_will, mystic_lore]
  - id: eagle_eye
    name: Eagle Eye
    level: 44
    drainEffect: 12
    optIn: true
    bonuses: {rangedAttackMultiplier: 1.15, rangedStrengthMultiplier: 1.15}
    conflicts: &offensive [burst_of_strength, superhuman_strength, ultimate_strength, clarity_of_thought,
      improved_reflexes, incredible_reflexes, sharp_eye, hawk_eye, eagle_eye, mystic_will, mystic_lore, mystic_might]
  - id: mystic_might
    name: Mystic Might
    level: 45
    drainEffect: 12
    optIn: true
    bonuses: {magicAttackMultiplier: 1.15, magicDefenseMultiplier: 1.15, magicDamagePct: 2}
    conflicts: *offensive
  - id: chivalry
    name: Chivalry
    level: 60
    drainEffect: 24
    optIn: true
    bonuses: {attackMultiplier: 1.15, strengthMultiplier: 1.18, defenseMultiplier: 1.2}
    conflicts: &every_boost [thick_skin, rock_skin, steel_skin, burst_of_strength, superhuman_strength,
      ultimate_strength, clarity_of_thought, improved_reflexes, incredible_reflexes, sharp_eye, hawk_eye, eagle_eye,
      mystic_will, mystic_lore, mystic_might, chivalry, piety, rigour, augury]
  - id: piety
    name: Piety
    level: 70
    drainEffect: 24
    optIn: true
    bonuses: {attackMultiplier: 1.2, strengthMultiplier: 1.23, defenseMultiplier: 1.25}
    conflicts: *every_boost
  - id: rigour
    name: Rigour
    level: 74
    drainEffect: 24
    optIn: true
    bonuses: {rangedAttackMultiplier: 1.2, rangedStrengthMultiplier: 1.23, defenseMultiplier: 1.25}
    conflicts: *every_boost
  - id: augury
    name: Augury
    level: 77
    drainEffect: 24
    optIn: true
    bonuses: {magicAttackMultiplier: 1.25, magicDefenseMultiplier: 1.25, defenseMultiplier: 1.25, magicDamagePct: 4}
    conflicts: *every_boost

  - id: protect_from_magic
    name: Protect from Magic
    level: 37
    drainEffect: 12
    optIn: true
    overhead: true
    effects: [{type: protect, from: [magic], percent: 40, npcPercent: 100}]
  - id: protect_from_missiles
    name: Protect from Missiles
    level: 40
    drainEffect: 12
    optIn: true
    overhead: true
    effects: [{type: protect, from: [ranged], percent: 40, npcPercent: 100}]
  - id: protect_from_melee
    name: Protect from Melee
    level: 43
    drainEffect: 12
    optIn: true
    overhead: true
    effects: [{type: protect, from: [melee], percent: 40, npcPercent: 100}]
  - id: redemption
    name: Redemption
    level: 49
    drainEffect: 6
    optIn: true
    overhead: true
    effects:
      - {type: heal, when: struck, healthPct: 10, percent: 25, of: prayer}
      - {type: drain, when: struck, healthPct: 10, to: self, stats: [prayer], percent: 100}
  - id: smite
    name: Smite
    level: 52
    drainEffect: 18
    optIn: true
    overhead: true
    effects: [{type: drain, stats: [prayer], percent: 25, of: damage}]
