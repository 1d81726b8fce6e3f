import { useEffect, useLayoutEffect, useState } from "preact/hooks";

const KEY = "grundy-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

/** Whether the page is dark, and a switch. It follows the system unless the person has chosen the other theme. */
export function useTheme(): [boolean, () => void] {
  const [isSystemDark, setSystemDark] = useState(system.matches);
  const [chosen, setChosen] = useState(() => withStorage((storage) => storage.getItem(KEY)));
  const isDark = chosen ? chosen === "dark" : isSystemDark;
  useEffect(() => {
    const follow = () => setSystemDark(system.matches);
    system.addEventListener("change", follow);
    return () => system.removeEventListener("change", follow);
  }, []);
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
  }, [isDark]);
  const toggle = () => {
    const other = isDark ? "light" : "dark";
    const choice = isDark === isSystemDark ? other : "";
    withStorage((storage) => storage.setItem(KEY, choice));
    setChosen(choice);
  };
  return [isDark, toggle];
}

/** A browser that blocks storage throws; the choice then lasts until the page is closed. */
function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}
