- {id: old_sword, name: Old sword, type: weapon, weaponType: sword, tier: bronze, attackSpeed: 4, value: 900,
   bonuses: {attack: 7, strength: 5}}
- {id: old_helm, name: Old helm, type: armor, equipSlot: helmet, value: 800, bonuses: {defence: 4}}
- {id: old_crown, name: Old crown, extends: old_helm, value: 700, examine: Née «couronne».}
- {id: old_pie, name: Old pie, type: consumable, healAmount: 4, value: 3}
- {id: old_bones, name: Old bones, type: resource, prayerXp: 4.5, value: 1}
- {id: old_rune, name: Old rune, type: rune, stackable: true, value: 2}
- {id: old_arrow, name: Old arrow, type: ammunition, value: 1, bonuses: {rangedStrength: 9}}
