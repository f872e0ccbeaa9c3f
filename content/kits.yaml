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

  # The real game's PvP: see docs/pvp.md. Each build carries all three attack types, and its role says which it starts
  # with. After a change, measure the ladder again with `make bench-ladder`.
  - id: pvp
    name: PvP
    weight: 0
    houseWeight: 6
    ruleSet: osrs
    hiddenRolls: true
    prayers: [steel_skin, ultimate_strength, incredible_reflexes, eagle_eye, mystic_might, chivalry, piety, rigour,
              augury, protect_from_magic, protect_from_missiles, protect_from_melee, redemption, smite]
    spells: [ice_rush, ice_burst, ice_blitz, ice_barrage, blood_rush, blood_burst, blood_blitz, blood_barrage,
             vengeance]
    levels: 99
    worn: [helm_of_neitiznot, barrows_gloves, amulet_of_fury]
    carried: [[shark, 7], [karambwan, 2], saradomin_brew_4, super_restore_4, super_combat_4, ranging_potion_4,
              [water_rune, 1000], [blood_rune, 1000], [death_rune, 1000], [soul_rune, 200], [earth_rune, 200],
              [astral_rune, 80]]
    roles:
      - id: melee
        style: accurate
        worn: [abyssal_whip, dragon_defender, bandos_chestplate, bandos_tassets, dragon_boots, infernal_cape,
               berserker_ring_i, [diamond_bolts_e, 200]]
        carried: [rune_bolt_crossbow, black_dhide_body, master_wand, ahrims_robetop, mystic_robe_bottom]
        loadouts:
          - {id: godsword, carried: [armadyl_godsword, granite_maul, mages_book]}
          - {id: claws, carried: [dragon_claws, granite_maul, mages_book]}
      - id: ranged
        style: rapid
        worn: [rune_bolt_crossbow, dragon_defender, karils_leathertop, rune_platelegs, dragon_boots, fire_cape,
               berserker_ring_i, [dragonstone_bolts_e, 200]]
        carried: [abyssal_whip, ancient_staff, mystic_robe_top, mystic_robe_bottom, mages_book]
        loadouts:
          - {id: dark_bow, carried: [dark_bow, [dragon_arrow, 20], dragon_dagger]}
          - {id: godsword, carried: [armadyl_godsword, dragon_dagger, avas_assembler]}
      - id: mage
        spell: ice_barrage
        style: accurate
        worn: [master_wand, mages_book, mystic_robe_top, mystic_robe_bottom, dragon_boots, imbued_guthix_cape,
               berserker_ring_i, [diamond_bolts_e, 200]]
        carried: [rune_bolt_crossbow, black_dhide_body, rune_platelegs, abyssal_whip, dragon_defender, fire_cape]
        loadouts:
          - {id: dagger, carried: [dragon_dagger, granite_maul]}
          - {id: godsword, carried: [armadyl_godsword, granite_maul]}
