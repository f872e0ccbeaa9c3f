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
          bronze_kiteshield, iron_kiteshield, steel_kiteshield, mithril_kiteshield, adamant_kiteshield]

- id: bow_and_staff
  name: String and Spark
  items: [shortbow, oak_shortbow, willow_shortbow, maple_shortbow, longbow, oak_longbow, willow_longbow,
          maple_longbow, bronze_arrow, iron_arrow, steel_arrow, mithril_arrow, adamant_arrow,
          bronze_crossbow, iron_crossbow, steel_crossbow, mithril_crossbow, adamant_crossbow,
          [rune_crossbow, 24000, 1, 3000],
          leather_cowl, leather_body, leather_chaps, leather_vambraces, coif, studded_body, studded_chaps,
          staff, magic_staff, oak_wand, staff_of_air, staff_of_water, staff_of_earth, staff_of_fire,
          air_rune, water_rune, earth_rune, fire_rune, mind_rune, [chaos_rune, 90, 500, 2],
          [death_rune, 180, 500, 2], [blood_rune, 400, 500, 2], [soul_rune, 300, 500, 2], [astral_rune, 50, 500, 2],
          wizard_hat, wizard_robe_top, wizard_robe_bottom, holy_symbol, amulet_of_accuracy]
