kitSets:
  - id: old_kits
    name: Old kits
    weight: 0
    levels: 10
    carried: [[old_pie, 1]]
    roles:
      - {id: melee, style: aggressive, loadouts: [{id: sword, worn: [old_sword], levels: {strength: 40}}]}
