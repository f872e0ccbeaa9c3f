# What fighters are lent in scheduled duels.
- id: brawl
  name: Brawl
  levels: 10
  carried: [[oatcake, 2]]
  roles:
    - {id: melee, worn: [cudgel, quilted_coat]}
