stations:
  - {id: old_well, name: Old well, footprint: [2, 1]}
