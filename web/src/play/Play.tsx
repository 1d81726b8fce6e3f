import { useEffect, useRef, useState } from "preact/hooks";
import { useJob } from "../job";
import type { Fault, Match, Outline } from "../routes";
import { movesOf, openingOf, switchTo, withMoves } from "../sheet/matches";
import type { SheetProps } from "../sheet/sheet";
import { Action, Field, Form, Panel } from "../widgets/controls";
import { Activity, Failure, Steady } from "../widgets/status";
import { FaultNote } from "../widgets/text";
import { Board } from "./Board";
import { PLAY_ID, useKeptFocus } from "./focus";
import { Hint, Outlook, Why, Worth } from "./Hints";
import { THINKING_SECONDS, useMatch } from "./match";
import { partsOf, Setup } from "./Setup";
import { headline, History, Interruption, Standing } from "./Standing";

interface Props extends SheetProps {
  setup: Pick<Match, "game" | "own"> | null;
  /** What the position's box is called; there is none without it. */
  label?: string;
  outline?: Outline;
  onFault?: (fault?: Fault) => void;
}

export function Play({ sheet, change, setup, label, outline, onFault }: Props) {
  const suggestion = outline?.position ?? "";
  const opening = openingOf(sheet, suggestion);
  const moves = movesOf(sheet, opening);
  const positions = label ? partsOf(opening.start, outline) : [];
  const start = setup && { ...setup, positions, program_starts: opening.programStarts };
  const setMoves = (made: string[]) => change({ matches: withMoves(sheet, opening, made), suggested: suggestion });
  const { job, reply, shown, yours, wasUnsure, play, attempt, isChecking, refused } = useMatch(start, moves, setMoves);
  useEffect(() => onFault?.(job.error), [onFault, job.error]);
  const isOutdated = !!outline && sheet.suggested !== "" && sheet.suggested !== suggestion;
  useEffect(() => (isOutdated ? change({ suggested: "" }) : undefined), [change, isOutdated]);

  const [wanted, setWanted] = useState<{ help: "hint" | "why"; at: string }>();
  const at = JSON.stringify(yours);
  const help = yours && wanted?.at === at ? wanted.help : undefined;
  const hint = useJob("hint", help === "hint" ? yours : null, { seconds: THINKING_SECONDS });
  const toggle = (picked: "hint" | "why") => setWanted(picked === help ? undefined : { help: picked, at });

  const submit = async () => {
    const typed = sheet.typedMove.trim();
    if (typed && (await attempt(typed))) change({ typedMove: "" });
  };
  // The position that is shown may be one move behind.
  const movers = shown ? [...shown.position.movers, shown.position.to_move] : [];
  const lastOwn = movers.slice(0, job.result ? shown?.moves.length : moves.length).lastIndexOf("person");
  const active = job.result ? reply : job;
  const panel = useRef<HTMLDivElement>(null);
  useKeptFocus(panel);

  return (
    <Panel title="Play" aside={<Activity job={active} showsStatus={false} />}>
      <div class="stack" id={PLAY_ID} ref={panel} tabIndex={-1}>
        <Setup {...{ sheet, change, opening, label, outline }} />
        <Failure job={active} />
        <Steady isWaiting={!shown && !job.stopped}>
          {shown && (
            <>
              <div class="turn" role="status">
                <strong>{headline(shown.position)}</strong>
                {yours && <Outlook match={yours} />}
              </div>
              <Standing position={shown.position} />
              {job.result && <Interruption position={job.result} onAccept={() => setMoves(shown.moves)} />}
              <Board
                position={shown.position}
                game={sheet.own}
                hinted={hint.result?.move.notation}
                actions={yours ? { play, attempt } : undefined}
              />
              <History moves={shown.moves} movers={shown.position.movers} />
              {wasUnsure && <p class="muted">grundy could not work out its last move, so it may not be the best.</p>}
              {!shown.position.ending && (
                <Form onSubmit={() => void submit()}>
                  <Field
                    label="Or type a move"
                    value={sheet.typedMove}
                    placeholder={shown.position.parts.flatMap((part) => part.moves.slice(0, 1))[0]?.notation}
                    onInput={(typedMove) => change({ typedMove })}
                  />
                  <button type="submit" aria-disabled={!yours}>
                    Move
                  </button>
                </Form>
              )}
              {isChecking && <progress aria-label="Checking the move" />}
              <FaultNote fault={refused} />
            </>
          )}
        </Steady>
        <div class="row">
          <Action isPressed={help === "hint"} onClick={yours && (() => toggle("hint"))}>
            Hint
          </Action>
          <Action isPressed={help === "why"} onClick={yours && (() => toggle("why"))}>
            Why
          </Action>
          <Action onClick={lastOwn >= 0 && (() => setMoves(moves.slice(0, lastOwn)))}>Undo</Action>
          <Action onClick={moves.length > 0 && (() => setMoves([]))}>Restart</Action>
          {job.error && !job.isPassing && suggestion && sheet.position && (
            <button type="button" onClick={() => change(switchTo(sheet, { ...opening, start: "" }))}>
              Play <code>{suggestion}</code>
            </button>
          )}
        </div>
        <div class="stack" aria-live="polite">
          {help === "hint" && <Hint job={hint} onPlay={play} />}
          {help === "why" && yours && <Why match={yours} onPlay={play} />}
        </div>
        {outline?.measure === "canonical_form" && !job.error && !shown?.position.ending && <Worth match={yours} />}
      </div>
    </Panel>
  );
}
