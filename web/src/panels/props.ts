import type { Job } from "../job";
import type { Game, Outline } from "../routes";
import type { SheetProps } from "../sheet/sheet";

/** What a panel of a game with rules is given. There is no game or outline until the rules as they stand are checked. */
export interface GameProps extends SheetProps {
  game: Game | null;
  outline?: Outline;
}

/**
 * A problem's rules need only work on what its input allows, while a table or a law starts from 0. So there a fault in the
 * rules is only a reason for having no answer.
 */
export function excusing<T>(job: Job<T>, outline: Outline | undefined, advice: string[]): Job<T> {
  if (!outline?.problem || job.error?.source !== "rules") return job;
  const reason = `The rules fail on a position that the problem's input may never lead to: ${job.error.message}`;
  return { ...job, error: undefined, stopped: { status: "unknown", reasons: [reason, ...advice] } };
}
