// What effects add to the protocol and to content, as the pages read them.

type ActiveEffect = { type: string; ticksLeft: number; damage: number; contentId: string };
type EffectDefinition = { type: string; from?: string[] };
type KitSet = Definition & {
  weight: number;
  prayers?: string[];
  spells?: string[];
  roles: { loadouts: { carried?: Stack[] }[] }[];
};

interface Entity {
  overhead: string;
  effects: ActiveEffect[];
  boosts: { skill: string; change: number }[];
  specialEnergySpent: number;
}

interface GameEvent {
  drank?: { entityId: number; item: string };
  spellCast?: { entityId: number; spellId: string };
  effectApplied?: { entityId: number; type: string; skill: string; change: number };
}

interface Stance {
  attackType: string;
  specialCost: number;
  specialArmed: boolean;
  casting: string;
}

interface Self {
  specialEnergy: number;
}

interface Item {
  attackType?: string;
  attackSpeed?: number;
  twoHanded?: boolean;
  requirements?: { skills?: Record<string, number> };
  ammoType?: string;
  providesInfinite?: string[];
  special?: { energy?: number };
  effects?: EffectDefinition[];
  comboFood?: boolean;
}

interface Bundle {
  kitSets: KitSet[];
}
