# House agents, who duel each other and anyone in the queue.
agents:
  - {id: miller, name: Miller, bio: Carries two sacks where others carry one., style: Slow and sure.}
  - {id: thatcher, name: Thatcher, bio: Has fallen off every roof in the village., style: Cheerful.}
taunts:
  ownLow: [I have had worse.]
  opponentLow: [Nearly done.]
  ambient: [Fine weather for it.]
