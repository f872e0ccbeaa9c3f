# yaml-language-server: $schema=../schemas/duel-arenas.schema.json
# A size is [width, depth]. Fighters start either side of the centre.
arenas:
  - {arenaId: 1, center: [-28, -68], size: [20, 24]}
  - {arenaId: 2, center: [0, -68], size: [20, 24]}
  - {arenaId: 3, center: [28, -68], size: [20, 24]}
  - {arenaId: 4, center: [-28, -100], size: [20, 24]}
  - {arenaId: 5, center: [0, -100], size: [20, 24]}
  - {arenaId: 6, center: [28, -100], size: [20, 24]}
lobby: {center: [0, -42], size: [30, 14]}
hospital: {center: [28, -42], size: [14, 10]}
