# yaml-language-server: $schema=../schemas/stores.schema.json
# An offer is an item id, or [item, price, stock, restock ticks]. Without a price it costs its value.
- id: general_store
  name: Stonewick General Store
  items: [shrimp, trout, salmon, tuna, lobster, [swordfish, 260, 50, 20], [shark, 450, 20, 50],
          bronze_dagger, bronze_sword, shortbow, staff, bronze_arrow, iron_arrow,
          air_rune, water_rune, earth_rune, fire_rune, mind_rune, leather_gloves, leather_boots, cape]

- id: armory
  name: The Dented Helm
  buybackRate: 0.6
  items: [bronze_dagger, iron_dagger, steel_dagger, mithril_dagger, adamant_dagger,
          bronze_sword, iron_sword, steel_sword, mithril_sword, adamant_sword,
          bronze_scimitar, iron_scimitar, steel_scimitar, mithril_scimitar, adamant_scimitar,
          bronze_longsword, iron_longsword, steel_longsword, mithril_longsword, adamant_longsword,
          bronze_mace, iron_mace, steel_mace, mithril_mace, adamant_mace,
          bronze_battleaxe, iron_battleaxe, steel_battleaxe, mithril_battleaxe, adamant_battleaxe,
          bronze_2h_sword, iron_2h_sword, steel_2h_sword, mithril_2h_sword, adamant_2h_sword,
          bronze_spear, iron_spear, steel_spear, mithril_spear, adamant_spear,
          bronze_halberd, iron_halberd, steel_halberd, mithril_halberd, adamant_halberd,
          bronze_full_helm, iron_full_helm, steel_full_helm, mithril_full_helm, adamant_full_helm,
          bronze_chainbody, iron_chainbody, steel_chainbody, mithril_chainbody, adamant_chainbody,
          bronze_platebody, iron_platebody, steel_platebody, mithril_platebody, adamant_platebody,
          bronze_platelegs, iron_platelegs, steel_platelegs, mithril_platelegs, adamant_platelegs,
          bronze_kiteshield, iron_kiteshield, steel_kiteshield, mithril_kiteshield, adamant_kiteshield,
          [dragon_dagger, 30000, 5, 500], [dragon_mace, 50000, 2, 1000], [dragon_longsword, 100000, 2, 1000],
          [dragon_scimitar, 100000, 2, 1000], [helm_of_neitiznot, 50000, 2, 1000], [rune_defender, 35000, 2, 1000],
          climbing_boots, mithril_gloves]

- id: bow_and_staff
  name: String and Spark
  items: [shortbow, oak_shortbow, willow_shortbow, maple_shortbow, longbow, oak_longbow, willow_longbow,
          maple_longbow, bronze_arrow, iron_arrow, steel_arrow, mithril_arrow, adamant_arrow,
          bronze_crossbow, iron_crossbow, steel_crossbow, mithril_crossbow, adamant_crossbow,
          [rune_crossbow, 24000, 1, 3000],
          [magic_shortbow, 2400, 5, 300], [rune_bolt_crossbow, 24000, 1, 3000], [runite_bolts, 300, 500, 2],
          [diamond_bolts_e, 400, 200, 5], avas_accumulator, [black_dhide_chaps, 9000, 2, 1000],
          leather_cowl, leather_body, leather_chaps, leather_vambraces, coif, studded_body, studded_chaps,
          staff, magic_staff, oak_wand, staff_of_air, staff_of_water, staff_of_earth, staff_of_fire,
          air_rune, water_rune, earth_rune, fire_rune, mind_rune, [chaos_rune, 90, 500, 2],
          [death_rune, 180, 500, 2], [blood_rune, 400, 500, 2], [soul_rune, 300, 500, 2], [astral_rune, 50, 500, 2],
          wizard_hat, wizard_robe_top, wizard_robe_bottom, holy_symbol, amulet_of_accuracy]

- id: apothecary
  name: The Last Drop
  items: [attack_potion_4, strength_potion_4, defence_potion_4, ranging_potion_4, magic_potion_4, antipoison_4,
          [super_attack_4, 360, 20, 50], [super_strength_4, 420, 20, 50], [super_defence_4, 480, 20, 50],
          [super_combat_4, 1500, 10, 100], [prayer_potion_4, 900, 20, 50], [super_restore_4, 1400, 10, 100],
          [saradomin_brew_4, 1200, 10, 100], [karambwan, 380, 20, 50], [ring_of_recoil, 1400, 5, 300]]

- id: quartermaster
  name: The Spoils Table
  items: [[dragon_warhammer, 300000, 1, 3000], [bandos_godsword, 2500000, 1, 3000],
          [saradomin_godsword, 2500000, 1, 3000], [zamorak_godsword, 2500000, 1, 3000],
          [heavy_ballista, 800000, 1, 3000], [dragonstone_bolts_e, 1400, 200, 5], [dragon_javelin, 2400, 200, 5],
          [master_wand, 300000, 1, 3000], [berserker_helm, 120000, 1, 3000], [archer_helm, 120000, 1, 3000],
          [ancestral_hat, 800000, 1, 3000], [fighter_torso, 100000, 1, 3000], [bandos_chestplate, 580000, 1, 3000],
          [black_dhide_body, 26000, 1, 3000], [karils_leathertop, 560000, 1, 3000],
          [ancestral_robe_top, 1800000, 1, 3000], [bandos_tassets, 580000, 1, 3000],
          [veracs_plateskirt, 550000, 1, 3000], [ancestral_robe_bottom, 1400000, 1, 3000],
          [fire_cape, 120000, 1, 3000], [infernal_cape, 160000, 1, 3000], [avas_assembler, 15000, 1, 3000],
          [imbued_guthix_cape, 40000, 1, 3000], [amulet_of_fury, 400000, 1, 3000],
          [amulet_of_torture, 400000, 1, 3000], [necklace_of_anguish, 400000, 1, 3000],
          [occult_necklace, 160000, 1, 3000], [barrows_gloves, 200000, 1, 3000],
          [tormented_bracelet, 400000, 1, 3000], [dragon_boots, 40000, 1, 3000], [ranger_boots, 40000, 1, 3000],
          [eternal_boots, 150000, 1, 3000], [berserker_ring, 90000, 1, 3000], [berserker_ring_i, 180000, 1, 3000],
          [archers_ring_i, 180000, 1, 3000], [seers_ring_i, 180000, 1, 3000], [dragon_defender, 136000, 1, 3000],
          [spirit_shield, 140000, 1, 3000], [blessed_spirit_shield, 2200000, 1, 3000], [mages_book, 100000, 1, 3000],
          [unholy_book, 400, 1, 3000]]
