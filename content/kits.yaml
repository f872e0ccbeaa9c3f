# yaml-language-server: $schema=../schemas/kits.schema.json
# What fighters are lent in scheduled duels. A role adds to its set, and a loadout to its role.
kitSets:
  - id: novice
    name: Novice
    levels: 10
    carried: [[shrimp, 4]]
    prayers: [rock_skin]
    roles:
      - id: melee
        weight: 50
        style: aggressive
        prayers: [burst_of_strength, clarity_of_thought]
        loadouts:
          - {id: longsword, worn: [bronze_longsword]}
          - {id: scimitar, worn: [bronze_scimitar]}
          - {id: two_hander, worn: [bronze_2h_sword]}
      - id: ranged
        weight: 25
        style: rapid
        prayers: [sharp_eye]
        worn: [shortbow, [bronze_arrow, 500]]
      - id: mage
        weight: 25
        spell: wind_strike
        prayers: [mystic_will]
        worn: [staff_of_air]
        carried: [[mind_rune, 500], [air_rune, 500]]

  - id: veteran
    name: Veteran
    weight: 0
    levels: 50
    carried: [[lobster, 6]]
    prayers: [rock_skin]
    roles:
      - id: melee
        weight: 50
        style: aggressive
        prayers: [superhuman_strength, improved_reflexes]
        worn: [rune_scimitar, adamant_full_helm, adamant_platebody, adamant_platelegs, amulet_of_strength]
        carried: [rune_2h_sword]
      - id: ranged
        weight: 25
        style: rapid
        prayers: [hawk_eye]
        worn: [maple_shortbow, [rune_arrow, 500], coif, green_dhide_body, green_dhide_chaps, amulet_of_power]
        carried: [rune_dagger]
      - id: mage
        weight: 25
        spell: fire_bolt
        prayers: [mystic_lore]
        worn: [staff_of_fire, mystic_hat, mystic_robe_top, mystic_robe_bottom, amulet_of_magic]
        carried: [[chaos_rune, 500], [air_rune, 1500]]
