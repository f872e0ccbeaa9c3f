# yaml-language-server: $schema=../../schemas/items.schema.json

- {id: coins, name: Coins, type: currency, value: 1, examine: Accepted everywhere.}

- {id: shrimp, name: Shrimp, type: consumable, healAmount: 3, value: 5, examine: Barely a mouthful.}
- {id: trout, name: Trout, type: consumable, healAmount: 7, value: 20, examine: Fried with the skin on.}
- {id: salmon, name: Salmon, type: consumable, healAmount: 9, value: 50, examine: Pink and flaky.}
- {id: tuna, name: Tuna, type: consumable, healAmount: 10, value: 100, examine: A thick steak of it.}
- {id: lobster, name: Lobster, type: consumable, healAmount: 12, value: 150, examine: Worth the trouble of the shell.}
- {id: swordfish, name: Swordfish, type: consumable, healAmount: 14, value: 200, examine: The sword has been removed.}
- {id: shark, name: Shark, type: consumable, healAmount: 20, value: 300, examine: It was going to do the same to you.}

- {id: bones, name: Bones, type: resource, prayerXp: 5, value: 1, examine: They deserve a burial.}
- {id: big_bones, name: Big bones, type: resource, prayerXp: 15, value: 1, examine: These need a bigger hole.}
- {id: wolf_pelt, name: Wolf pelt, type: resource, value: 60, examine: A store will pay for it.}
- {id: ashes, name: Ashes, type: resource, value: 2, examine: Still warm.}
