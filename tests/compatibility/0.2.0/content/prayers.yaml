prayers:
  - {id: old_prayer, name: Old prayer, level: 1, drainEffect: 1, bonuses: {defenseMultiplier: 1.1}}
