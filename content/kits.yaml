# yaml-language-server: $schema=../schemas/kits.schema.json
# What fighters are lent in scheduled duels. A role adds to its set, and a loadout to its role.
# The levels make up for what the weapons lack. After a change, see how they fare with `tickstone arena`.
kitSets:
  - id: novice
    name: Novice
    weight: 3
    levels: 10
    carried: [[shrimp, 4]]
    roles:
      - id: melee
        weight: 50
        style: aggressive
        loadouts:
          - {id: longsword, worn: [bronze_longsword], levels: {attack: 13, defense: 5}}
          - {id: scimitar, worn: [bronze_scimitar], levels: {attack: 5, strength: 8, defense: 3}}
          - {id: two_hander, worn: [bronze_2h_sword], levels: {attack: 13, strength: 14, defense: 4}}
      - id: ranged
        weight: 25
        style: rapid
        levels: {ranged: 7, defense: 1, magic: 4}
        worn: [shortbow, [bronze_arrow, 500]]
      - id: mage
        weight: 25
        spell: wind_strike
        levels: {magic: 18, defense: 9}
        worn: [staff_of_air]
        carried: [[mind_rune, 500], [air_rune, 500]]

  - id: veteran
    name: Veteran
    weight: 1
    levels: 50
    carried: [[lobster, 4]]
    roles:
      - id: melee
        weight: 50
        style: aggressive
        levels: {attack: 52, strength: 50, defense: 44, magic: 55}
        worn: [rune_scimitar, mithril_full_helm, mithril_chainbody, mithril_platelegs, amulet_of_strength]
        carried: [rune_2h_sword]
      - id: ranged
        weight: 25
        style: rapid
        levels: {ranged: 50, defense: 46, magic: 8}
        worn: [maple_shortbow, [rune_arrow, 500], coif, green_dhide_body, green_dhide_chaps, amulet_of_power]
        carried: [rune_2h_sword]
      - id: mage
        weight: 25
        spell: fire_bolt
        levels: {magic: 60, defense: 50}
        worn: [staff_of_fire, mystic_hat, mystic_robe_top, mystic_robe_bottom, amulet_of_magic, rune_kiteshield]
        carried: [[chaos_rune, 500], [air_rune, 1500]]
