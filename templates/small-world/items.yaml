# A weapon takes its speed, reach and styles from its weaponType.
- {id: cudgel, name: Cudgel, weaponType: mace, look: club, value: 10, bonuses: {attack: 4, strength: 4}}
- {id: quilted_coat, name: Quilted coat, equipSlot: body, look: leather, value: 40, bonuses: {defense: 8}}
- {id: oatcake, name: Oatcake, healAmount: 3, look: sack, value: 4}
