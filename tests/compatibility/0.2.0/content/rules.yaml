# Nothing runs out while a slow machine is still looking.
items: {droppedLastsTicks: 100000}
death: {graveTicks: 100000}
duels: {challengeTicks: 10000, negotiationTicks: 10000, limitTicks: 6000, resultTicks: 5}
