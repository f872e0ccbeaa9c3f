# yaml-language-server: $schema=../schemas/stations.schema.json
stations:
  - {id: bank, name: Bank booth, examine: Whatever goes in comes back out.}
  - {id: altar, name: Altar, footprint: [2, 1], examine: Praying here restores prayer points.}
  - {id: fountain, name: Fountain, footprint: [2, 2], examine: Somebody has already taken the coins.}
  - {id: standing_stone, name: Standing stone, examine: Scorched on the side that faces inwards.}
  - {id: campfire, name: Campfire, examine: Whatever was cooking has been forgotten.}
  - {id: tombstone, name: Tombstone, examine: Its tenant is out.}
  - {id: ladder, name: Ladder, look: ladder, examine: It leads somewhere.}
  - {id: portal, name: Portal, look: portal, examine: The air in it belongs to another place.}
