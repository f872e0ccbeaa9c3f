# Any figure of the shipped rules can be changed here, and the rest stay.
# With one arena and two house agents, none can be kept free for players.
duels: {freeArenas: 0, freeHouseAgents: 0}
