// How each built-in game is entered, and an example to start from.

import type { BuiltinGame } from "./routes";
import { BLANK, type Sheet } from "./sheet/sheet";

export interface Starter {
  /** What the editor holds in place of a file. */
  file?: { option: "graph" | "sets"; text: string };
  vertex?: { option: "root" | "ground"; name: string };
  position?: { label: string; text: string };
  /** Whether the file, unless it is blank, takes the place of the position. */
  isEither?: boolean;
}

const TREE = { option: "graph", text: "# One edge a line.\na b\na c\nb d\nb e\nc f\nf g\nf h\n" } as const;
const LINES = {
  option: "sets",
  text: "# One winning set a line.\na1 b1 c1\na2 b2 c2\na3 b3 c3\na1 a2 a3\nb1 b2 b3\nc1 c2 c3\na1 b2 c3\na3 b2 c1\n",
} as const;

export const STARTERS = new Map<string, Starter>([
  ["chomp", { position: { label: "Bar, as 4x7 or row lengths 5,5,3", text: "4x7" } }],
  ["cram", { position: { label: "Board, as 4x5 or rows ..#|...", text: "4x5" } }],
  [
    "hackenbush",
    {
      file: { option: "graph", text: "# One edge a line.\ng a\na b\nb c\nc a\ng d\nd e\nd f\nf h\n" },
      vertex: { option: "ground", name: "g" },
    },
  ],
  ["maker-breaker", { file: LINES }],
  ["maker-maker", { file: LINES }],
  [
    "node-kayles",
    {
      file: { option: "graph", text: "" },
      position: { label: "Board, as grid:3x7 or queens:6", text: "grid:3x7" },
      isEither: true,
    },
  ],
  ["pawns", { position: { label: "The last square, then the pawns", text: "12 1 3 4 7" } }],
  ["staircase", { position: { label: "Coins on stairs 1, 2, 3, …", text: "2 3 5 1" } }],
  [
    "token-graph",
    {
      file: { option: "graph", text: "# One edge a line, from and to.\na b\na c\nb c\nb d\nc d\nc e\nd e\n" },
      position: { label: "Vertices with tokens", text: "a c" },
    },
  ],
  ["tree-tac-toe", { file: TREE, position: { label: "Vertices that are white already", text: "" } }],
  [
    "tree-tokens",
    { file: TREE, vertex: { option: "root", name: "a" }, position: { label: "Vertices with tokens", text: "a b" } },
  ],
]);

export function startingSheet(own: string, { file, vertex, position }: Starter): Sheet {
  return { ...BLANK, own, rules: file?.text ?? "", vertex: vertex?.name ?? "", position: position?.text ?? "" };
}

export function usesFile(sheet: Sheet, { file, isEither }: Starter): boolean {
  return !!file && (!isEither || sheet.rules.trim() !== "");
}

export function builtinGame(sheet: Sheet, starter: Starter): BuiltinGame {
  const { file, vertex } = starter;
  const text = file && {
    [file.option]: sheet.rules,
    header: sheet.header ? sheet.header === "yes" : undefined,
    graph_format: sheet.format || undefined,
  };
  return {
    name: sheet.own,
    ...(usesFile(sheet, starter) && text),
    ...(vertex && { [vertex.option]: sheet.vertex.trim() }),
  };
}
