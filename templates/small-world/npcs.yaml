# A drop is an item, or [item, chance, minimum, maximum]. A response is [text, next node, effect].
- id: baker
  name: Baker
  combat: {attackable: false}
  movement: {type: stationary}
  services: {types: [store], storeId: bakery}
  dialogue:
    nodes:
      - id: greeting
        text: The rats have been at the flour again. Are you buying?
        responses: [[Show me what you have., null, open_store], Not today.]

- id: mill_rat
  name: Mill rat
  stats: {level: 1, health: 4}
  appearance: {look: rat}
  drops: [[coins, 1/2, 2, 8]]
