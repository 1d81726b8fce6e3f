// Colours and completions for the rules language. Only the server decides what rules mean.

import { type CompletionSource, completeAnyWord, completeFromList, ifNotIn } from "@codemirror/autocomplete";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { classHighlighter } from "@lezer/highlight";

const KEYWORDS = `again and claim draw else false fn for gain if in let loopy lose misere mover not nothing or param
  payoff players position then true win`.split(/\s+/);

const FUNCTIONS = `abs all any best_moves bit_length cell cells children choices count digits distinct divisors draws
  drop edges_from gcd grid height is_prime isqrt join len loses losing_bags losing_tuples lowbit max mex min neighbours
  number ord popcount prime_factors primes put regions remoteness reversed rewrites rotated_rewrites score sorted split
  subsets successors sum text trailing_zeros transposed value width winning_bags winning_moves winning_tuples wins
  xor`.split(/\s+/);

const language = StreamLanguage.define({
  token(stream) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^#.*/)) return "comment";
    if (stream.match(/^("[^"]*"?|'[^']*'?)/)) return "string";
    if (stream.match("->")) return "keyword";
    if (stream.match(/^\d\w*/)) return "number";
    if (!stream.match(/^[\p{L}_][\p{L}\p{N}_]*/u)) {
      stream.next();
      return "operator";
    }
    const word = stream.current();
    if (KEYWORDS.includes(word)) return "keyword";
    if (stream.peek() === "(") return FUNCTIONS.includes(word) ? "macroName" : "typeName";
    return stream.peek() === ":" ? "labelName" : null;
  },
  languageData: { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "["] } },
});

/** Most names have a letter or two, and a list that opened on those would be in the way. */
function fromThirdLetter(source: CompletionSource): CompletionSource {
  return ifNotIn(["comment", "string"], (context) =>
    context.explicit || context.matchBefore(/[a-z_]\w\w+/i) ? source(context) : null,
  );
}

export const rulesLanguage = [
  language,
  syntaxHighlighting(classHighlighter),
  language.data.of({ autocomplete: fromThirdLetter(completeFromList([...KEYWORDS, ...FUNCTIONS])) }),
  language.data.of({ autocomplete: fromThirdLetter(completeAnyWord) }),
];
