// What the server's routes take and answer. docs/workbench.md describes them.

export type Status = "computed" | "proved" | "refuted" | "conjectured" | "unknown";
export type Winner = "first" | "second" | "draw";
export type Side = "person" | "program";
export type Measure = "value" | "canonical_form" | "score" | "outcome";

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
  first?: string;
}

export interface Games {
  catalog: { name: string; summary: string; rules: string }[];
  own: { name: string; summary: string }[];
}

export interface Outline {
  kind: string;
  fields: string[];
  lists: string[];
  params: { name: string; value: string; in_rules: string | null }[];
  misere: boolean;
  has_letters: boolean;
  players: string[] | null;
  /** The params that the input sets, or else the fault in the problem's statements. */
  problem: { params?: string[]; error?: Fault } | null;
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
  strategy?: string;
  /** These four are those of a misère quotient. */
  generators?: string[];
  relations?: [string, string][];
  losing?: string[];
  heaps?: string[];
}

/** A position at which a claim fails. */
export interface Witness {
  position: string;
  first: string | null;
  params: Record<string, string>;
}

export interface Claim {
  status: Status;
  text: string;
  counterexample: Record<string, Datum> | null;
  positions: Witness[];
  obstacle: string | null;
  checked_to?: number;
}

export interface Analysis extends Evidence {
  laws: Law[];
  claims: Claim[];
  tried: string[];
  sum?: string;
}

export type Datum = string | boolean | Datum[];

export interface Look {
  width: number;
  dark: boolean;
}

export interface Evaluation extends Evidence {
  left_stop: string;
  right_stop: string;
  mean: string;
  temperature: string;
  plot?: string;
}

export interface Submission extends Evidence {
  law: string | null;
  cost: string;
  warnings: string[];
  text: string;
}

export interface TestSet extends Evidence {
  coverage: { cases: number; verdicts: Record<string, number> };
  /** The input and the answer of each test. */
  files: [string, string][];
}

export interface BuiltinGame {
  name: string;
  graph?: string;
  graph_format?: string;
  sets?: string;
  header?: boolean;
  root?: string;
  ground?: string;
}

export interface Match {
  game?: Game;
  own?: BuiltinGame;
  positions: string[];
  moves: string[];
  program_starts: boolean;
}

export interface Move {
  rule: string;
  notation: string;
}

export interface Board {
  columns: string[];
  rows: { name: string; cells: string[] }[];
}

export interface CellMove extends Move {
  /** `at` is the board, the row and the column. */
  cells: { at: [number, number, number]; becomes: string | null }[];
}

export interface Part {
  /** Empty in a built-in game. */
  name: string;
  copies: string | null;
  numbers: { name: string; value: string }[];
  boards: Board[];
  /** Whether its one board says all that its name does. */
  is_one_board: boolean;
  moves: CellMove[];
  has_more_moves: boolean;
}

export interface Position {
  drawing: string;
  help: string;
  to_move: Side;
  ending: Side | "draw" | null;
  /** Who made each move, as far as the moves are legal. */
  movers: Side[];
  players: Record<Side, string> | null;
  points: Record<Side, string> | null;
  final_lead: string | null;
  parts: Part[];
  has_more_parts: boolean;
  /** For each cell of a lone part, the index of the move that last changed it. */
  marks: (number | null)[][][];
  /** Why the first move that is not legal is not. */
  refusal: string | null;
}

export interface Solution extends Evidence {
  winner: Winner | null;
  value: string | null;
  score?: string | null;
  remoteness: string | null;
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
  table: [{ game: Game; of?: string; to?: string; plot?: Look }, Table];
  analyze: [{ game: Game; for_all: string[] }, Analysis];
  export: [{ game: Game; to: string }, Evidence & { text: string }];
  ask: [{ game: Game; question: string; modulus?: string }, Evidence & { answer: Datum | null; is_form: boolean }];
  eval: [{ value: string; plot?: Look }, Evaluation];
  judge: [{ game: Game; input: string }, Evidence & { output: string | null }];
  submission: [{ game: Game; to: string }, Submission];
  tests: [{ game: Game; tests?: string; seed?: string; allow_conjectured: boolean }, TestSet];
  board: [Match, Position];
  outlook: [Match, Solution];
  solve: [Match, Solution];
  hint: [Match, Choice];
  why: [Match, Solution];
}
