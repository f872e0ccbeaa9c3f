# yaml-language-server: $schema=../schemas/starter.schema.json
# Enough to try all three kinds of attack on a goblin.
spawn: [0, 0]
carried: [bronze_sword, shortbow, [bronze_arrow, 50], [air_rune, 25], [mind_rune, 25], [shrimp, 3], [coins, 25]]
