// What grundy tells the person on their turn. The first player is always the one to move.

import { type Job, useJob } from "../job";
import type { Choice, Match, Solution } from "../routes";
import { Activity, Failure, Result } from "../widgets/status";
import { abridged, Reasons } from "../widgets/text";
import { Thermograph } from "../widgets/Thermograph";

const OUTLOOKS = { first: "You can force a win", second: "You lose to best play", draw: "Best play draws" };
const RESULTS = { first: "wins", second: "loses", draw: "draws" };
const HINTS = { first: "It wins.", second: "Every move loses, but this one resists best.", draw: "It holds the draw." };

interface Playing {
  onPlay: (notation: string) => void;
}

export function Outlook({ match }: { match: Match }) {
  const job = useJob("outlook", match, { seconds: 5 });
  const { winner, value, score, remoteness } = job.result ?? {};
  return (
    <>
      {job.result && (
        <span>
          {winner ? OUTLOOKS[winner] : "The winner is not known"}
          {value && `; the value is ${value}`}
          {score && `, with a final lead of ${score}`}
          {remoteness && `, in ${remoteness} ${remoteness === "1" ? "move" : "moves"}`}.
        </span>
      )}
      <Activity job={job} />
      <Failure job={job} />
    </>
  );
}

/** The canonical form of the position. It can cost far more than the winner, so it is asked for apart. */
export function Worth({ match }: { match: Match | null }) {
  const job = useJob("solve", match, { delay: 150, seconds: 5 });
  const value = job.result?.value;
  return (
    <div class="stack" role="group" aria-label="Value">
      <div class="turn">
        {job.result && (
          <span>
            {value ? (
              <>
                The value is <code class="value">{abridged(value, 2000)}</code>.
              </>
            ) : (
              "The value is not known."
            )}
          </span>
        )}
        <Activity job={job} />
      </div>
      <Result job={job}>{() => value && <Thermograph value={value} />}</Result>
    </div>
  );
}

export function Hint({ job, onPlay }: Playing & { job: Job<Choice> }) {
  const { move, winner } = job.result ?? {};
  return (
    <div class="hint-box">
      <div class="turn">
        {move && (
          <>
            <span>
              Try <code>{move.notation}</code>.{" "}
              {winner ? HINTS[winner] : "grundy could not work out a best move, so this one is only known to be legal."}
            </span>
            <button type="button" class="small" onClick={() => onPlay(move.notation)}>
              Play it
            </button>
          </>
        )}
        <Activity job={job} />
      </div>
      <Failure job={job} />
    </div>
  );
}

export function Why({ match, onPlay }: Playing & { match: Match }) {
  const job = useJob("why", match, { seconds: 10 });
  const count = job.result?.winning_moves;
  return (
    <div class="hint-box">
      <div class="turn">
        {count && <span>Winning moves: {count}.</span>}
        <Activity job={job} />
      </div>
      {job.result && <Consequences solution={job.result} onPlay={onPlay} />}
      <Reasons of={job.result?.reasons} />
      <Failure job={job} />
    </div>
  );
}

/** Every move if there are few, and otherwise some that win. */
function Consequences({ solution: { explained, moves }, onPlay }: Playing & { solution: Solution }) {
  const rows =
    explained ?? moves?.map((move) => ({ ...move, winner: "first" as const, value: null, score: null })) ?? [];
  return (
    <ul class="consequences" aria-label="What the moves lead to">
      {rows.map(({ notation, winner, value, score }, index) => (
        <li key={index} class={RESULTS[winner]}>
          <button type="button" class="plain" aria-label={`Play ${notation}`} onClick={() => onPlay(notation)}>
            <code>{notation}</code>
          </button>
          <span>
            {RESULTS[winner]}
            {value && `, leaving value ${value}`}
            {score && `, with a final lead of ${score}`}
          </span>
        </li>
      ))}
    </ul>
  );
}
