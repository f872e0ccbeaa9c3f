agents:
  - {id: old_agent, name: Old Agent, bio: Has seen every release., style: Weary., tactics: {eatPct: 20}}
