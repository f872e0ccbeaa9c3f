# yaml-language-server: $schema=../../schemas/items.schema.json
# The runes of the ice and blood spells, and of vengeance. The others are in magic.yaml.

- {id: death_rune, name: Death rune, type: rune, stackable: true, value: 180, examine: Colder than the stone it is cut from.}
- {id: blood_rune, name: Blood rune, type: rune, stackable: true, value: 400, examine: It is faintly warm.}
- {id: soul_rune, name: Soul rune, type: rune, stackable: true, value: 300, examine: It hums when nobody listens.}
- {id: astral_rune, name: Astral rune, type: rune, stackable: true, value: 50, examine: It glows under the moon.}
