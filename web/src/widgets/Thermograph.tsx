import { useRef } from "preact/hooks";
import { useJob } from "../job";
import { Plot, useLook } from "./plot";
import { Activity, Result } from "./status";
import { abridged, Reasons } from "./text";

/** The measures and the thermograph of a canonical form. */
export function Thermograph({ value }: { value: string }) {
  const box = useRef<HTMLDivElement>(null);
  const plot = useLook(box);
  const job = useJob("eval", plot ? { value } : null, { seconds: 5, plot });
  return (
    <div class="stack" ref={box}>
      {!job.result && <Activity job={job} />}
      <Result job={job}>
        {({ temperature, mean, left_stop, right_stop, plot, reasons }) => (
          <>
            <p class="muted">
              Temperature {temperature}, mean {mean}. Stops: {left_stop} and {right_stop}.
            </p>
            <Plot label={`Thermograph of ${abridged(value, 100)}`} svg={plot} />
            <Reasons of={reasons} />
          </>
        )}
      </Result>
    </div>
  );
}
