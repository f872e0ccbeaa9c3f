// GET /v1/duels/ID/analysis.

interface FighterAnalysis {
  name: string;
  attacks: number;
  attacksOffPrayer: number;
  specialAttacks: number;
  damageRolled: number;
  damageExpected: number;
  luck: number;
  killChancesTaken: number;
  killChancesMissed: number;
  killChancesPassedUp: number;
}

interface Analysis {
  winner: string;
  fighters: FighterAnalysis[];
  expectedLead: number;
  luck: number;
  luckShare: number;
  upset: boolean;
  attacks: { tick: number; fighter: number; damage: number; targetHp: number; killChance: number }[];
}
