// Pictures that the server draws at the size at which they are shown, so that their text stays legible.

import type { RefObject } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { Look } from "../routes";
import { IsDark } from "../theme";

/** A plot is drawn again when its width has changed by this many pixels. */
const WIDTH_STEP = 20;

/** The look for a plot as wide as `element`, once that has been measured. */
export function useLook(element: RefObject<HTMLElement | null>): Look | undefined {
  const dark = useContext(IsDark);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const measure = () => setWidth(Math.floor((element.current?.clientWidth ?? 0) / WIDTH_STEP) * WIDTH_STEP);
    const observer = new ResizeObserver(measure);
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width ? { width, dark } : undefined;
}

export function Plot({ label, svg }: { label: string; svg?: string | null }) {
  return svg ? <img class="plot" alt={label} src={`data:image/svg+xml,${encodeURIComponent(svg)}`} /> : null;
}
