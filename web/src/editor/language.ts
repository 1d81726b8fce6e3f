// Colours and completions for the rules language. Only the server decides what rules mean.

import { type CompletionSource, completeAnyWord, completeFromList, ifNotIn } from "@codemirror/autocomplete";
import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { classHighlighter } from "@lezer/highlight";

const KEYWORDS = "and claim else false fn for if in let misere not nothing or param position then true".split(" ");

const FUNCTIONS = `abs all any bit_length count divisors drop gcd is_prime isqrt len loses losing_bags losing_tuples
  lowbit max mex min popcount prime_factors primes put reversed sorted sum trailing_zeros value winning_bags
  winning_moves winning_tuples wins xor`.split(/\s+/);

const language = StreamLanguage.define({
  token(stream) {
    if (stream.eatSpace()) return null;
    if (stream.match(/^#.*/)) return "comment";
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
  return ifNotIn(["comment"], (context) =>
    context.explicit || context.matchBefore(/[a-z_]\w\w+/i) ? source(context) : null,
  );
}

export const rulesLanguage = [
  language,
  syntaxHighlighting(classHighlighter),
  language.data.of({ autocomplete: fromThirdLetter(completeFromList([...KEYWORDS, ...FUNCTIONS])) }),
  language.data.of({ autocomplete: fromThirdLetter(completeAnyWord) }),
];
