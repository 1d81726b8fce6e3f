import { useState } from "preact/hooks";
import { Header } from "./Header";
import { useJob } from "./job";
import { Laws } from "./panels/Laws";
import { BuiltinSetup } from "./panels/BuiltinSetup";
import { Question } from "./panels/Question";
import { Rules } from "./panels/Rules";
import { Values } from "./panels/Values";
import { Play } from "./play/Play";
import type { Fault, Game } from "./routes";
import { type Change, type Sheet, useSheet } from "./sheet";
import { ownSetup, type Starter, STARTERS } from "./starters";
import { useTheme } from "./theme";

interface Props {
  sheet: Sheet;
  change: Change;
}

export function App() {
  const [sheet, change] = useSheet();
  const [isDark, toggleTheme] = useTheme();
  const games = useJob("games", {}).result;
  const starter = STARTERS.get(sheet.own);
  const summary = games?.own.find(({ name }) => name === sheet.own)?.summary;
  return (
    <>
      <Header {...{ games, sheet, change, isDark, toggleTheme }} />
      {starter ? (
        <BuiltinGame key={sheet.own} {...{ sheet, change, starter, summary }} />
      ) : (
        <RulesGame {...{ sheet, change, isDark }} />
      )}
      <footer>
        Everything runs on your computer. <a href="licences.txt">Licences</a>
      </footer>
    </>
  );
}

function RulesGame({ sheet, change, isDark }: Props & { isDark: boolean }) {
  const typed = gameOf(sheet);
  const check = useJob("check", { game: typed }, { delay: 200 });
  // Some faults in rules show only once play reaches them.
  const [tableFault, setTableFault] = useState<Fault>();
  const game = check.result ? typed : null;
  const outline = check.shown;
  return (
    <main>
      <div class="column">
        <Rules {...{ sheet, change, check }} laterFault={tableFault?.source === "rules" ? tableFault : undefined} />
        <Values {...{ sheet, change, game, outline, isDark }} onFault={setTableFault} />
      </div>
      <div class="column">
        <Laws game={game} />
        <Question {...{ sheet, change, game, outline }} />
        <Play {...{ sheet, change }} setup={game && { game }} label="Position" suggestion={outline?.position} />
      </div>
    </main>
  );
}

function BuiltinGame({ sheet, change, starter, summary }: Props & { starter: Starter; summary?: string }) {
  const [fault, setFault] = useState<Fault>();
  const setup = { own: ownSetup(sheet, starter) };
  return (
    <main class="own">
      <div class="column">
        <BuiltinSetup {...{ sheet, change, starter, summary, fault }} />
      </div>
      <div class="column">
        <Play {...{ sheet, change, setup }} label={starter.position?.label} onFault={setFault} />
      </div>
    </main>
  );
}

/** A value for a param is dropped while it is blank, or while the rules no longer declare that param. */
function gameOf({ rules, params }: Sheet): Game {
  const declared = [...rules.replace(/"[^"\n]*"|'[^'\n]*'|#.*/g, "").matchAll(/\bparam\s+([^\s=]+)/g)].map(
    ([, name]) => name,
  );
  const set = Object.entries(params).filter(([name, value]) => value.trim() && declared.includes(name));
  return { rules, params: Object.fromEntries(set) };
}
