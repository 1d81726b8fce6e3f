import type { Part } from "../routes";

/** The fields of each part that a move leaves, if all of those are of the kind that moves and have only numbers. */
export function remainsOf({ name }: Part, notation: string): string[][] | undefined {
  const kind = name.slice(0, name.indexOf("(") + 1);
  const result = /-> (.*?)( gain \S+)?( again)?$/.exec(notation)?.[1] ?? "";
  const terms = result.split(" + ");
  if (!terms.every((term) => term.startsWith(kind) && /\([-\d, ]+\)$/.test(term))) return undefined;
  return terms.map((term) => term.slice(kind.length, -1).split(", "));
}
