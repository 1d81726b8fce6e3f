// All that the person has entered for one game.

/** How a match begins. */
export interface Opening {
  start: string;
  /** The name of the player who moves first, or empty for the one who is named first. */
  first: string;
  programStarts: boolean;
}

export interface PlayedMatch extends Opening {
  moves: string[];
  /** The values that the params had, if a counterexample has replaced them since. */
  params?: Record<string, string>;
}

export interface Sheet {
  /** The name of a built-in game, or empty for a game with rules. */
  own: string;
  /** The editor's text: rules, or the graph or sets of a built-in game. */
  rules: string;
  /** The root or the ground of a graph. */
  vertex: string;
  /** Whether the first line of a graph or of sets is a header: `yes`, `no` or empty. */
  header: string;
  format: string;
  params: Record<string, string>;
  /** The params for whose every value a law is wanted. */
  forAll: string[];
  of: string;
  to: string;
  question: string;
  modulus: string;
  /** Whether the question is still being typed. */
  isUnasked: boolean;
  position: string;
  /** The suggested position, once a move has been made in it. */
  suggested: string;
  first: string;
  programStarts: boolean;
  /** The latest comes first. */
  matches: PlayedMatch[];
  typedMove: string;
  input: string;
  tests: string;
  seed: string;
}

export type Change = (changes: Partial<Sheet>) => void;

/** What every panel that takes input is given. */
export interface SheetProps {
  sheet: Sheet;
  change: Change;
}

export const BLANK: Sheet = {
  own: "",
  rules: "",
  vertex: "",
  header: "",
  format: "",
  params: {},
  forAll: [],
  of: "",
  to: "",
  question: "",
  modulus: "",
  isUnasked: false,
  position: "",
  suggested: "",
  first: "",
  programStarts: false,
  matches: [],
  typedMove: "",
  input: "",
  tests: "",
  seed: "",
};

export const WELCOME: Sheet = {
  ...BLANK,
  rules: `# Edit these rules, or pick a game from the catalog.
# A move replaces one part, and whoever cannot move loses.
param steps = [2, 5, 7]

take: heap(n) -> heap(n - s) for s in steps
`,
};
