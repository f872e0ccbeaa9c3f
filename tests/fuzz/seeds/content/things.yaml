tiers: {melee: {tin: {attack: 2}}}
items: [{id: a, name: A, weaponType: staff, tier: tin, bonuses: {attack: 3}, providesInfinite: [air_rune]}]
prayers: [{id: p, name: P, drainEffect: 1, bonuses: {attackMultiplier: 1.05}, conflicts: [q]}]
stores: [{id: s, name: S, items: [a, {item: coins, restockTime: 900}]}]
npcs: [{id: n, name: N, levelRange: [1, 3], combat: {leashRange: 0}, drops: {rare: [[a, 0.5, 1, 2]]},
        services: [shop], dialogue: {nodes: [{id: x, text: y, responses: [[z, x, openStore]]}]}}]
kitSets: [{id: k, name: K, levels: 5, roles: [{id: r, worn: [shortbow, [bronze_arrow, 5]], loadouts: [{id: l}]}]}]
agents: [{id: g, name: G, tactics: {eatPct: 5}, taunts: {ambient: [hi]}}]
