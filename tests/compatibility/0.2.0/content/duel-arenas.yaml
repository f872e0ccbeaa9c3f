arenas:
  - {arenaId: 900, center: [560, 500], size: [20, 24]}
