# For a game without duels, delete this file, kits.yaml and agents.yaml. A size is [width, depth].
arenas:
  - {arenaId: 1, center: [0, -26], size: [16, 12]}
lobby: {center: [0, -16], size: [10, 4]}
hospital: {center: [10, -16], size: [4, 4]}
