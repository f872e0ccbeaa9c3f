# yaml-language-server: $schema=../schemas/tier-requirements.schema.json
# Levels for items that name a tier. A melee weapon needs the attack level, and armour the defense level.
melee:
  bronze: {attack: 1, defense: 1}
  iron: {attack: 1, defense: 1}
  steel: {attack: 5, defense: 5}
  mithril: {attack: 20, defense: 20}
  adamant: {attack: 30, defense: 30}
  rune: {attack: 40, defense: 40}
ranged:
  leather: {ranged: 1, defense: 1}
  studded: {ranged: 20, defense: 20}
  green_dhide: {ranged: 40, defense: 40}
magic:
  wizard: {magic: 1}
  mystic: {magic: 40, defense: 20}
