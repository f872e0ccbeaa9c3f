# The ids that release 0.1.0 shipped. Any other shipped entry gives way to a folder that it does not fit, since the
# folder may be older than it. Never change this file.
items: [adamant_2h_sword, adamant_arrow, adamant_battleaxe, adamant_chainbody, adamant_crossbow, adamant_dagger,
  adamant_full_helm, adamant_halberd, adamant_kiteshield, adamant_longsword, adamant_mace, adamant_platebody,
  adamant_platelegs, adamant_scimitar, adamant_spear, adamant_sword, air_rune, amulet_of_accuracy, amulet_of_magic,
  amulet_of_power, amulet_of_strength, ashes, big_bones, bones, bronze_2h_sword, bronze_arrow, bronze_battleaxe,
  bronze_chainbody, bronze_crossbow, bronze_dagger, bronze_full_helm, bronze_halberd, bronze_kiteshield,
  bronze_longsword, bronze_mace, bronze_platebody, bronze_platelegs, bronze_scimitar, bronze_spear, bronze_sword,
  cape, chaos_rune, coif, coins, earth_rune, fire_rune, green_dhide_body, green_dhide_chaps, green_dhide_vambraces,
  holy_symbol, iron_2h_sword, iron_arrow, iron_battleaxe, iron_chainbody, iron_crossbow, iron_dagger, iron_full_helm,
  iron_halberd, iron_kiteshield, iron_longsword, iron_mace, iron_platebody, iron_platelegs, iron_scimitar, iron_spear,
  iron_sword, leather_body, leather_boots, leather_chaps, leather_cowl, leather_gloves, leather_vambraces, lobster,
  longbow, magic_staff, maple_longbow, maple_shortbow, mind_rune, mithril_2h_sword, mithril_arrow, mithril_battleaxe,
  mithril_chainbody, mithril_crossbow, mithril_dagger, mithril_full_helm, mithril_halberd, mithril_kiteshield,
  mithril_longsword, mithril_mace, mithril_platebody, mithril_platelegs, mithril_scimitar, mithril_spear,
  mithril_sword, mystic_hat, mystic_robe_bottom, mystic_robe_top, oak_longbow, oak_shortbow, oak_wand, rune_2h_sword,
  rune_arrow, rune_battleaxe, rune_chainbody, rune_crossbow, rune_dagger, rune_full_helm, rune_halberd,
  rune_kiteshield, rune_longsword, rune_mace, rune_platebody, rune_platelegs, rune_scimitar, rune_spear, rune_sword,
  salmon, shark, shortbow, shrimp, staff, staff_of_air, staff_of_earth, staff_of_fire, staff_of_water, steel_2h_sword,
  steel_arrow, steel_battleaxe, steel_chainbody, steel_crossbow, steel_dagger, steel_full_helm, steel_halberd,
  steel_kiteshield, steel_longsword, steel_mace, steel_platebody, steel_platelegs, steel_scimitar, steel_spear,
  steel_sword, studded_body, studded_chaps, swordfish, trout, tuna, warrior_ring, water_rune, willow_longbow,
  willow_shortbow, wizard_hat, wizard_robe_bottom, wizard_robe_top, wolf_pelt]
spells: [earth_bolt, earth_strike, fire_bolt, fire_strike, water_bolt, water_strike, wind_bolt, wind_strike]
prayers: [burst_of_strength, clarity_of_thought, hawk_eye, improved_reflexes, mystic_lore, mystic_will, protect_item,
  rock_skin, sharp_eye, superhuman_strength, thick_skin]
stores: [armory, bow_and_staff, general_store]
npcs: [armorer, bandit_archer, bank_clerk, black_knight, bowyer, chicken, cinder_colossus, cow, dark_wizard,
  elder_dark_wizard, giant_rat, goblin, goblin_archer, goblin_raider, greater_demon, guard, guide, hill_giant,
  hobgoblin, lesser_demon, moss_giant, shadow_stalker, shopkeeper, skeleton, wolf, zombie]
stations: [altar, bank, campfire, fountain, standing_stone, tombstone]
resources: [ore_copper, ore_iron, tree_dead, tree_normal, tree_oak, tree_willow]
kitSets: [novice, veteran]
agents: [ash, brassjaw, brother_moss, captain_gale, dame_orla, lady_vex, lucky_fenn, mama_tansy, mudlark, pip,
  professor_quill, vesper]
areas: [duel_grounds, giants_hollow, goblin_fields, heartland, howling_wood, raider_camp, stone_circle, stonewick,
  wilderness]
arenas: ["1", "2", "3", "4", "5", "6"]
