# yaml-language-server: $schema=../../schemas/items.schema.json
# Potions and combo food. A dose leaves the same potion with one dose less, and the last leaves nothing.

- {id: karambwan, name: Karambwan, type: consumable, healAmount: 18, comboFood: true, value: 250, color: "#7a9a4a",
   examine: It goes down on top of anything.}

- {id: attack_potion_1, name: Attack potion (1), type: consumable, value: 10, look: potion, color: "#3cc4c4",
   examine: It sharpens the eye.,
   effects: [{type: boost, stats: [attack], amount: 3, percent: 10}]}
- {id: attack_potion_2, name: Attack potion (2), extends: attack_potion_1, leaves: attack_potion_1, value: 20}
- {id: attack_potion_3, name: Attack potion (3), extends: attack_potion_1, leaves: attack_potion_2, value: 30}
- {id: attack_potion_4, name: Attack potion (4), extends: attack_potion_1, leaves: attack_potion_3, value: 40}

- {id: strength_potion_1, name: Strength potion (1), type: consumable, value: 15, look: potion, color: "#e0d23a",
   examine: It tastes of raw egg.,
   effects: [{type: boost, stats: [strength], amount: 3, percent: 10}]}
- {id: strength_potion_2, name: Strength potion (2), extends: strength_potion_1, leaves: strength_potion_1, value: 30}
- {id: strength_potion_3, name: Strength potion (3), extends: strength_potion_1, leaves: strength_potion_2, value: 45}
- {id: strength_potion_4, name: Strength potion (4), extends: strength_potion_1, leaves: strength_potion_3, value: 60}

- {id: defence_potion_1, name: Defence potion (1), type: consumable, value: 15, look: potion, color: "#4ac83c",
   examine: It thickens the skin.,
   effects: [{type: boost, stats: [defense], amount: 3, percent: 10}]}
- {id: defence_potion_2, name: Defence potion (2), extends: defence_potion_1, leaves: defence_potion_1, value: 30}
- {id: defence_potion_3, name: Defence potion (3), extends: defence_potion_1, leaves: defence_potion_2, value: 45}
- {id: defence_potion_4, name: Defence potion (4), extends: defence_potion_1, leaves: defence_potion_3, value: 60}

- {id: super_attack_1, name: Super attack (1), type: consumable, value: 60, look: potion, color: "#3d4be0",
   examine: Everything else seems slow.,
   effects: [{type: boost, stats: [attack], amount: 5, percent: 15}]}
- {id: super_attack_2, name: Super attack (2), extends: super_attack_1, leaves: super_attack_1, value: 120}
- {id: super_attack_3, name: Super attack (3), extends: super_attack_1, leaves: super_attack_2, value: 180}
- {id: super_attack_4, name: Super attack (4), extends: super_attack_1, leaves: super_attack_3, value: 240}

- {id: super_strength_1, name: Super strength (1), type: consumable, value: 70, look: potion, color: "#e8e8e0",
   examine: Mind the cork.,
   effects: [{type: boost, stats: [strength], amount: 5, percent: 15}]}
- {id: super_strength_2, name: Super strength (2), extends: super_strength_1, leaves: super_strength_1, value: 140}
- {id: super_strength_3, name: Super strength (3), extends: super_strength_1, leaves: super_strength_2, value: 210}
- {id: super_strength_4, name: Super strength (4), extends: super_strength_1, leaves: super_strength_3, value: 280}

- {id: super_defence_1, name: Super defence (1), type: consumable, value: 80, look: potion, color: "#d0a84a",
   examine: Like swallowing a wall.,
   effects: [{type: boost, stats: [defense], amount: 5, percent: 15}]}
- {id: super_defence_2, name: Super defence (2), extends: super_defence_1, leaves: super_defence_1, value: 160}
- {id: super_defence_3, name: Super defence (3), extends: super_defence_1, leaves: super_defence_2, value: 240}
- {id: super_defence_4, name: Super defence (4), extends: super_defence_1, leaves: super_defence_3, value: 320}

- {id: super_combat_1, name: Super combat (1), type: consumable, value: 250, look: potion, color: "#2c7a2c",
   examine: Three bottles in one.,
   effects: [{type: boost, stats: [attack, strength, defense], amount: 5, percent: 15}]}
- {id: super_combat_2, name: Super combat (2), extends: super_combat_1, leaves: super_combat_1, value: 500}
- {id: super_combat_3, name: Super combat (3), extends: super_combat_1, leaves: super_combat_2, value: 750}
- {id: super_combat_4, name: Super combat (4), extends: super_combat_1, leaves: super_combat_3, value: 1000}

- {id: ranging_potion_1, name: Ranging potion (1), type: consumable, value: 90, look: potion, color: "#4aa8d8",
   examine: Far things come closer.,
   effects: [{type: boost, stats: [ranged], amount: 4, percent: 10}]}
- {id: ranging_potion_2, name: Ranging potion (2), extends: ranging_potion_1, leaves: ranging_potion_1, value: 180}
- {id: ranging_potion_3, name: Ranging potion (3), extends: ranging_potion_1, leaves: ranging_potion_2, value: 270}
- {id: ranging_potion_4, name: Ranging potion (4), extends: ranging_potion_1, leaves: ranging_potion_3, value: 360}

- {id: magic_potion_1, name: Magic potion (1), type: consumable, value: 80, look: potion, color: "#c89a8a",
   examine: It fizzes in the ears.,
   effects: [{type: boost, stats: [magic], amount: 4}]}
- {id: magic_potion_2, name: Magic potion (2), extends: magic_potion_1, leaves: magic_potion_1, value: 160}
- {id: magic_potion_3, name: Magic potion (3), extends: magic_potion_1, leaves: magic_potion_2, value: 240}
- {id: magic_potion_4, name: Magic potion (4), extends: magic_potion_1, leaves: magic_potion_3, value: 320}

- {id: saradomin_brew_1, name: Saradomin brew (1), type: consumable, value: 200, look: potion, color: "#e0c84a",
   examine: It mends the body and dulls the arm.,
   effects: [{type: boost, stats: [constitution], amount: 2, percent: 15},
             {type: boost, stats: [defense], amount: 2, percent: 20},
             {type: drain, stats: [attack, strength, ranged, magic], amount: 2, percent: 10}]}
- {id: saradomin_brew_2, name: Saradomin brew (2), extends: saradomin_brew_1, leaves: saradomin_brew_1, value: 400}
- {id: saradomin_brew_3, name: Saradomin brew (3), extends: saradomin_brew_1, leaves: saradomin_brew_2, value: 600}
- {id: saradomin_brew_4, name: Saradomin brew (4), extends: saradomin_brew_1, leaves: saradomin_brew_3, value: 800}

- {id: super_restore_1, name: Super restore (1), type: consumable, value: 240, look: potion, color: "#d03c7a",
   examine: It puts back what was there.,
   effects: [{type: restore, stats: [attack, strength, defense, ranged, magic, prayer], amount: 8, percent: 25}]}
- {id: super_restore_2, name: Super restore (2), extends: super_restore_1, leaves: super_restore_1, value: 480}
- {id: super_restore_3, name: Super restore (3), extends: super_restore_1, leaves: super_restore_2, value: 720}
- {id: super_restore_4, name: Super restore (4), extends: super_restore_1, leaves: super_restore_3, value: 960}

- {id: prayer_potion_1, name: Prayer potion (1), type: consumable, value: 150, look: potion, color: "#4ad0a0",
   examine: A chapel in a bottle.,
   effects: [{type: restore, stats: [prayer], amount: 7, percent: 25}]}
- {id: prayer_potion_2, name: Prayer potion (2), extends: prayer_potion_1, leaves: prayer_potion_1, value: 300}
- {id: prayer_potion_3, name: Prayer potion (3), extends: prayer_potion_1, leaves: prayer_potion_2, value: 450}
- {id: prayer_potion_4, name: Prayer potion (4), extends: prayer_potion_1, leaves: prayer_potion_3, value: 600}

- {id: antipoison_1, name: Antipoison (1), type: consumable, value: 30, look: potion, color: "#7ae03c",
   examine: It tastes worse than the poison.,
   effects: [{type: cure}]}
- {id: antipoison_2, name: Antipoison (2), extends: antipoison_1, leaves: antipoison_1, value: 60}
- {id: antipoison_3, name: Antipoison (3), extends: antipoison_1, leaves: antipoison_2, value: 90}
- {id: antipoison_4, name: Antipoison (4), extends: antipoison_1, leaves: antipoison_3, value: 120}
