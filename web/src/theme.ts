import { createContext } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { withStorage } from "./storage";

const KEY = "grundy-theme";
const system = matchMedia("(prefers-color-scheme: dark)");

export const IsDark = createContext(false);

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
