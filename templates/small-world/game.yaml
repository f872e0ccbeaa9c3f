# The pages show this name.
name: Millbrook
# Only the shipped rules and their coins lie under this folder. For more, list them: [combat-spells, prayers, items].
shippedContent: none
