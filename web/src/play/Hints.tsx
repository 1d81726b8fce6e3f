// What grundy tells the person on their turn. The first player is always the one to move.

import { type Job, useJob } from "../job";
import type { Choice, Match, Solution } from "../routes";
import { Activity, Failure, Reasons } from "../widgets";

const OUTLOOKS = { first: "You can force a win", second: "You lose to best play", draw: "Best play draws" };
const RESULTS = { first: "wins", second: "loses", draw: "draws" };
const HINTS = { first: "It wins.", second: "Every move loses, but this one resists best.", draw: "It holds the draw." };

export function Outlook({ match }: { match: Match }) {
  const job = useJob("solve", match, { seconds: 5 });
  const { winner, value, score } = job.result ?? {};
  return (
    <>
      {job.result && (
        <span>
          {winner ? OUTLOOKS[winner] : "The winner is not known"}
          {value && `; the value is ${value}`}
          {score && `, with a final lead of ${score}`}.
        </span>
      )}
      <Activity job={job} />
      <Failure job={job} />
    </>
  );
}

export function Hint({ job }: { job: Job<Choice> }) {
  const { move, winner } = job.result ?? {};
  return (
    <div class="hint-box">
      <div class="turn">
        {move && (
          <span>
            Try <code>{move.notation}</code>.{" "}
            {winner ? HINTS[winner] : "Time ran out, so it is only known to be legal."}
          </span>
        )}
        <Activity job={job} />
      </div>
      <Failure job={job} />
    </div>
  );
}

export function Why({ match }: { match: Match }) {
  const job = useJob("why", match, { seconds: 10 });
  const count = job.result?.winning_moves;
  return (
    <div class="hint-box">
      <div class="turn">
        {count && <span>Winning moves: {count}.</span>}
        <Activity job={job} />
      </div>
      <Failure job={job} />
      {job.result && <Consequences solution={job.result} />}
      <Reasons of={job.result?.reasons} />
    </div>
  );
}

/** Every move if there are few, and otherwise some that win. */
function Consequences({ solution: { explained, moves } }: { solution: Solution }) {
  const rows =
    explained ?? moves?.map((move) => ({ ...move, winner: "first" as const, value: null, score: null })) ?? [];
  return (
    <ul class="consequences" tabIndex={0} aria-label="What the moves lead to">
      {rows.map(({ notation, winner, value, score }, index) => (
        <li key={index} class={RESULTS[winner]}>
          <code>{notation}</code>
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
