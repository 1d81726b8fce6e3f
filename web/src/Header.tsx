import { useState } from "preact/hooks";
import type { Games } from "./routes";
import { BLANK, type Change, linkTo, type Sheet } from "./sheet";
import { STARTERS, startingSheet } from "./starters";
import { CopyButton } from "./widgets";

interface Props {
  games?: Games;
  sheet: Sheet;
  change: Change;
  isDark: boolean;
  toggleTheme: () => void;
}

export function Header({ games, sheet, change, isDark, toggleTheme }: Props) {
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width={26} height={26} />
        grundy <span>workbench</span>
      </h1>
      <Catalog {...{ games, sheet, change }} />
      <CopyButton label="Copy link" text={() => linkTo(sheet)} />
      <button
        type="button"
        class="icon"
        aria-label="Dark theme"
        title="Dark theme"
        aria-pressed={isDark}
        onClick={toggleTheme}
      >
        <svg viewBox="0 0 16 16" width={16} height={16} aria-hidden="true">
          <circle cx={8} cy={8} r={6.5} fill="none" stroke="currentColor" stroke-width={1.5} />
          <path d="M8 1.5a6.5 6.5 0 0 1 0 13z" fill="currentColor" />
        </svg>
      </button>
    </header>
  );
}

function Catalog({ games, sheet, change }: Pick<Props, "games" | "sheet" | "change">) {
  // The person's own work is set aside when they pick a game, so that browsing the catalog loses nothing.
  const [ownWork, setOwnWork] = useState<Sheet>();
  const current = sheet.own || (games?.catalog.find(({ rules }) => rules === sheet.rules)?.name ?? "");
  const pick = (name: string) => {
    if (!current) setOwnWork(sheet);
    const starter = STARTERS.get(name);
    const rules = games?.catalog.find((game) => game.name === name)?.rules;
    if (starter) change(startingSheet(name, starter));
    else change(rules ? { ...BLANK, rules } : (ownWork ?? BLANK));
  };
  const option = ({ name, summary }: Games["own"][number]) => (
    <option key={name} value={name} title={summary}>
      {name}
    </option>
  );
  return (
    <label class="catalog">
      Game
      <select value={current} onChange={(event) => pick(event.currentTarget.value)}>
        <option value="">Your own rules</option>
        <optgroup label="Catalog">{games?.catalog.map(option)}</optgroup>
        <optgroup label="Boards, graphs and sets">
          {games?.own.filter(({ name }) => STARTERS.has(name)).map(option)}
        </optgroup>
      </select>
    </label>
  );
}
