import { useEffect, useState } from "preact/hooks";
import { call, type Outcome } from "./call";
import type { Progress, Routes } from "./routes";

/** A request that follows the page's state. Its outcome is always that of the request as it is now. */
export interface Job<Result> extends Outcome<Result> {
  /** The result, or else that of an earlier request, to show dimmed. */
  shown?: Result;
  isRunning: boolean;
  isCancelled: boolean;
  progress: Progress | null;
  /** Whether it was given less than all the time that the server allows. */
  isBrief: boolean;
  cancel: () => void;
  /** Runs it again, with all the time that the server allows. */
  persist: () => void;
}

interface Pace {
  /** Milliseconds to wait for more typing. */
  delay?: number;
  /** The time limit of the first try. */
  seconds?: number;
}

/** What the person has asked of the request with this key. */
interface Wish {
  key: string | null;
  retries: number;
  isCancelled: boolean;
}

/** Runs `request` whenever it changes, and cancels the one before. `null` runs nothing. */
export function useJob<Route extends keyof Routes>(
  route: Route,
  request: Routes[Route][0] | null,
  { delay = 0, seconds }: Pace = {},
): Job<Routes[Route][1]> {
  const key = request && JSON.stringify(request);
  const [wish, setWish] = useState<Wish>({ key, retries: 0, isCancelled: false });
  if (wish.key !== key) setWish({ key, retries: 0, isCancelled: false });
  const { retries, isCancelled } = wish.key === key ? wish : { retries: 0, isCancelled: false };
  const [ended, setEnded] = useState<{ key: string; retries: number; outcome: Outcome<Routes[Route][1]> }>();
  const [earlier, setEarlier] = useState<Routes[Route][1]>();
  const [progress, setProgress] = useState<Progress | null>(null);

  useEffect(() => {
    if (key === null || isCancelled) return;
    const controller = new AbortController();
    const run = async () => {
      const body = { ...(JSON.parse(key) as Routes[Route][0]), seconds: retries > 0 ? undefined : seconds };
      const outcome = await call(route, body, { signal: controller.signal, onProgress: setProgress });
      if (controller.signal.aborted) return;
      setEnded({ key, retries, outcome });
      // Half-typed input is bad input, and the page should not jump about meanwhile.
      if (!outcome.error) setEarlier(outcome.result);
    };
    const timer = setTimeout(() => void run(), delay);
    return () => {
      clearTimeout(timer);
      controller.abort();
      setProgress(null);
    };
  }, [route, key, retries, isCancelled, delay, seconds]);

  const outcome = ended?.key === key ? ended.outcome : undefined;
  return {
    ...outcome,
    shown: outcome?.result ?? (isCancelled ? undefined : earlier),
    isRunning: key !== null && !isCancelled && !(outcome && ended?.retries === retries),
    isCancelled,
    progress,
    isBrief: seconds !== undefined && retries === 0,
    cancel: () => setWish({ key, retries, isCancelled: true }),
    persist: () => setWish({ key, retries: retries + 1, isCancelled: false }),
  };
}
