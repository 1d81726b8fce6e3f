// What the server's routes take and answer. docs/workbench.md describes them.

export type Status = "computed" | "proved" | "refuted" | "conjectured" | "unknown";
export type Winner = "first" | "second" | "draw";
export type Side = "person" | "program";
export type Measure = "value" | "score" | "outcome";

export interface Evidence {
  status: Status;
  reasons?: string[];
}

/** Bad input. Lines, columns and lengths count characters, from 1. */
export interface Fault {
  message: string;
  source?: string | null;
  line?: number | null;
  column?: number | null;
  length?: number | null;
}

export interface Progress {
  task: string;
  done: number;
  total: number | null;
}

export interface Game {
  rules: string;
  params: Record<string, string>;
}

export interface Games {
  catalog: { name: string; summary: string; rules: string }[];
  own: { name: string; summary: string }[];
}

export interface Outline {
  kind: string;
  fields: string[];
  lists: string[];
  params: { name: string; value: string }[];
  misere: boolean;
  measure: Measure;
  /** Without a usual table, `family` is a mere example. */
  has_table: boolean;
  family: string | null;
  position: string | null;
}

export interface Table extends Evidence {
  family: string;
  measure: Measure | "number";
  axes: { name: string; last: number }[];
  count: string;
  min: string | null;
  max: string;
  zeros: string;
  rows: (string | null)[][];
  plot: string | null;
}

export interface Law {
  status: Status;
  text: string;
  grounds: string;
  form: string;
  preperiod?: number;
  period?: number;
  saltus?: number;
}

export interface Claim {
  status: Status;
  text: string;
  counterexample: Record<string, string> | null;
  checked_to?: number;
}

export interface Analysis extends Evidence {
  laws: Law[];
  claims: Claim[];
  tried: string[];
}

export type Datum = string | boolean | Datum[];

export interface Match {
  game?: Game;
  own?: { name: string; graph?: string; sets?: string; root?: string; ground?: string };
  positions: string[];
  moves: string[];
  program_starts: boolean;
}

export interface Move {
  rule: string;
  from: string;
  to: string;
  notation: string;
}

export interface Position {
  drawing: string;
  help: string;
  to_move: Side;
  ending: Side | "draw" | null;
  /** Who made each move so far. */
  movers: Side[];
  players: Record<Side, string> | null;
  points: Record<Side, string> | null;
  final_lead: string | null;
  moves: Move[];
  has_more_moves: boolean;
}

export interface Solution extends Evidence {
  winner: Winner | null;
  value: string | null;
  score?: string | null;
  winning_moves: string | null;
  moves: Move[] | null;
  explained?: (Move & { winner: Winner; value: string | null; score?: string | null })[];
}

export interface Choice extends Evidence {
  winner: Winner | null;
  move: Move;
}

/** The request and the result of each route. */
export interface Routes {
  games: [object, Games];
  check: [{ game: Game }, Outline];
  table: [{ game: Game; of?: string; to?: string; plot: { width: number; dark: boolean } }, Table];
  analyze: [{ game: Game }, Analysis];
  export: [{ game: Game; to: string }, Evidence & { text: string }];
  ask: [{ game: Game; question: string; modulus?: string }, Evidence & { answer: Datum | null }];
  position: [Match, Position];
  solve: [Match, Solution];
  hint: [Match, Choice];
  why: [Match, Solution];
}
