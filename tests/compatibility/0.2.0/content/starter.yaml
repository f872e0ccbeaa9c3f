spawn: [500, 500]
carried: [old_sword, old_helm, old_crown, [old_pie, 2], old_bones, [old_rune, 50], [coins, 25]]
