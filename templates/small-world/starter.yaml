# Where a new character begins, and with what. East is +x and north is +z.
spawn: [0, 0]
worn: [cudgel]
carried: [[oatcake, 3], [coins, 30]]
