# yaml-language-server: $schema=../schemas/rules.schema.json
# Every figure of the game. A rules file in another folder needs only the figures that it changes.
# docs/reference/content-keys.md says what each means, as does an editor that reads the schema above.

ruleSet: hyperscape
tickMs: 600

ruleSets:
  hyperscape: &hyperscape
    playerAccuracyBase: {melee: 8, ranged: 8, magic: 8}
    playerStrengthBase: 8
    playerDefenseBase: {melee: 9, ranged: 9, magic: 9}
    styleDefends: {melee: true, ranged: false, magic: false}
    longrangeDefense: 0
    magicDefenseMagicPct: 70
    magicDefenseDefensePct: 30
    magicDefenseFloorsEach: false
    weakPrayerPct: 0
    weakPrayerMaxLevel: 0
    npcAccuracyBase: 8
    npcStrengthBase: 8
    npcDefenseBase: 9
    npcUsesAttackBonuses: false
    spellsScaleInTier: false
    playerMinHit: 0
    negativeRollsCount: false
    bonusBase: 64
    maxHitRounding: 320
    maxHitDivisor: 640
  osrs:
    <<: *hyperscape
    playerAccuracyBase: {melee: 8, ranged: 8, magic: 9}
    playerDefenseBase: {melee: 8, ranged: 8, magic: 8}
    styleDefends: {melee: true, ranged: true, magic: true}
    longrangeDefense: 3
    magicDefenseFloorsEach: true
    weakPrayerPct: 5
    weakPrayerMaxLevel: 20
    npcAccuracyBase: 9
    npcStrengthBase: 9
    npcUsesAttackBonuses: true
    spellsScaleInTier: true
    playerMinHit: 1
    negativeRollsCount: true

attacks:
  melee:
    delayBaseTicks: 0
    delayOffset: 0
    delayDivisor: 0
    launchMs: 0
    maxReach: 10
    styles:
      accurate: {accuracy: 3, xp: {attack: 4, constitution: 1.33}}
      aggressive: {strength: 3, xp: {strength: 4, constitution: 1.33}}
      defensive: {defense: 3, xp: {defense: 4, constitution: 1.33}}
      controlled:
        {accuracy: 1, strength: 1, defense: 1, xp: {attack: 1.33, strength: 1.33, defense: 1.33, constitution: 1.33}}
  ranged:
    delayBaseTicks: 1
    delayOffset: 3
    delayDivisor: 6
    launchMs: 400
    maxReach: 10
    styles:
      accurate: {accuracy: 3, strength: 3, xp: {ranged: 4, constitution: 1.33}}
      rapid: {speedTicks: -1, xp: {ranged: 4, constitution: 1.33}}
      longrange: {reach: 2, xp: {ranged: 2, defense: 2, constitution: 1.33}}
  magic:
    delayBaseTicks: 1
    delayOffset: 1
    delayDivisor: 3
    launchMs: 600
    maxReach: 10
    styles:
      autocast: {xp: {magic: 2, constitution: 1.33}}
      defensive_autocast: {xp: {magic: 1, defense: 1, constitution: 1.33}}

weapons:
  unarmed: &blunt
    attackType: melee
    attackStyle: crush
    attackSpeed: 4
    attackRange: 1
    styles: [accurate, aggressive, defensive]
    defaultStyle: accurate
  sword: &blade {<<: *blunt, attackStyle: slash, styles: [accurate, aggressive, defensive, controlled]}
  longsword: *blade
  scimitar: {<<: *blade, attackSpeed: 3}
  dagger: {<<: *blade, attackStyle: stab, attackSpeed: 3}
  mace: {<<: *blade, attackStyle: crush}
  axe: {<<: *blade, attackSpeed: 5}
  two_hand_sword: {<<: *blade, attackSpeed: 6, twoHanded: true}
  spear: {<<: *blade, attackStyle: stab, twoHanded: true}
  halberd: {<<: *blade, attackSpeed: 6, attackRange: 2, twoHanded: true}
  staff: {<<: *blunt, attackSpeed: 5}
  wand: *blunt
  bow: &bow
    attackType: ranged
    attackStyle: ranged
    attackSpeed: 4
    attackRange: 7
    styles: [accurate, rapid, longrange]
    defaultStyle: accurate
    twoHanded: true
  crossbow: {<<: *bow, attackSpeed: 5, twoHanded: false}

movement:
  walkSteps: 1
  runSteps: 2
  passThroughTicks: 3

combat:
  maxDamage: 200
  maxHitDelayTicks: 10
  minFlightMs: 200
  timeoutTicks: 17
  retaliateDivisor: 2
  retaliateExtraTicks: 1
  emoteEarlyTicks: 1
  lingerTicks: 100
  regenerationTicks: 100
  regenerationHitpoints: 1
  spellReach: 10
  spellSpeedTicks: 5

skills:
  startLevels: {attack: 1, strength: 1, defense: 1, constitution: 10, ranged: 1, magic: 1, prayer: 1}
  maxXp: 200000000
  baseWeight: 0.25
  offenseWeight: 0.325
  prayerDivisor: 2
  distancePct: 150
  levelXp: [
    0, 83, 174, 276, 388, 512, 650, 801, 969, 1154,
    1358, 1584, 1833, 2107, 2411, 2746, 3115, 3523, 3973, 4470,
    5018, 5624, 6291, 7028, 7842, 8740, 9730, 10824, 12031, 13363,
    14833, 16456, 18247, 20224, 22406, 24815, 27473, 30408, 33648, 37224,
    41171, 45529, 50339, 55649, 61512, 67983, 75127, 83014, 91721, 101333,
    111945, 123660, 136594, 150872, 166636, 184040, 203254, 224466, 247886, 273742,
    302288, 333804, 368599, 407015, 449428, 496254, 547953, 605032, 668051, 737627,
    814445, 899257, 992895, 1096278, 1210421, 1336443, 1475581, 1629200, 1798808, 1986068,
    2192818, 2421087, 2673114, 2951373, 3258594, 3597792, 3972294, 4385776, 4842295, 5346332,
    5902831, 6517253, 7195629, 7944614, 8771558, 9684577, 10692629, 11805606, 13034431]

food:
  eatTicks: 3
  attackDelayTicks: 3
  maxHeal: 99

prayer:
  drainBase: 60
  drainPerBonus: 2
  buryTicks: 2

effects:
  drinkTicks: 3
  comboFoodTicks: 3
  comboFoodAttackDelayTicks: 2
  levelDriftTicks: 100
  specialEnergy: 100
  energyTicks: 50
  energyGain: 10
  freezeImmunityTicks: 5
  poisonTicks: 30
  poisonDivisor: 5
  venomFirstDamage: 6
  venomRise: 2
  venomMaxDamage: 20

npcs:
  speedTicks: 4
  reach: 1
  respawnTicks: 25
  wanderRadius: 5
  aggroRange: 4
  alwaysAggroRange: 6
  bossAggroRange: 8
  leashRange: 42
  derivedLeashFactor: 2
  derivedLeashMin: 12

  aggressiveLevelFactor: 2
  alertTicks: 1
  loseTargetTicks: 17
  stuckTicks: 10
  wanderPauseMinTicks: 4
  wanderPauseMaxTicks: 16
  missThreat: 0.01
  packSharePct: 25
  packRange: 8
  dropOwnedTicks: 100
  dropLastsTicks: 300

items:
  currency: coins
  inventorySlots: 28
  bankSlots: 480
  maxStack: 2147483647
  droppedOwnedTicks: 0
  droppedLastsTicks: 200
  sessionDistance: 2
  chatCharacters: 120

death:
  keptItems: 3
  wildernessKeptItems: 0
  protectedItems: 1
  respawnTicks: 7
  graveTicks: 1500
  graveSpillTicks: 6000
  wildernessOwnedTicks: 100
  wildernessLastsTicks: 6000

duels:
  challengeTicks: 50
  maxChallenges: 8
  negotiationTicks: 500
  waitingTicks: 1000
  countdownTicks: 5
  limitTicks: 475
  disconnectTicks: 50
  startDistance: 8
  announcementTicks: 15 # short, for a lively demo; 100 gives an audience time to gather
  resultTicks: 17
  gapTicks: 3
  freeArenas: 2
  freeHouseAgents: 2

tactics:
  desperatePct: 30
  finishingPct: 25
  openingTicks: 5
  eatPct: 40
  desperateEatPct: 15
  finishingEatPct: -10
  keepAliveTicks: 5
  keepDistance: 5
  prayerPct: 100
  swapsWeapons: true

talk:
  planGapTicks: 7
  planMinEatPct: 15
  planMaxEatPct: 65
  tauntHealthPcts: [75, 50, 25, 10]
  ambientMinTicks: 15
  ambientMaxTicks: 25
  tauntGapMs: 8000
  tauntTimeoutMs: 3000
  tauntAskedCharacters: 40
  tauntMaxCharacters: 60
  tauntTokens: 30
  tauntTemperature: 0.9
