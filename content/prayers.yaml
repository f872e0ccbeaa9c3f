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
