import { useState } from "preact/hooks";
import { Header } from "./Header";
import { useJob } from "./job";
import { BuiltinSetup } from "./panels/BuiltinSetup";
import { Laws } from "./panels/Laws";
import { gameOf } from "./panels/Params";
import { Question } from "./panels/Question";
import { Rules } from "./panels/Rules";
import { Values } from "./panels/Values";
import { Play } from "./play/Play";
import { Problem } from "./problem/Problem";
import type { Fault } from "./routes";
import { useSheets } from "./sheet/open";
import type { SheetProps } from "./sheet/sheet";
import { builtinGame, type Starter, STARTERS, usesFile } from "./starters";
import { IsDark, useTheme } from "./theme";

export function App() {
  const sheets = useSheets();
  const { sheet, change, opened } = sheets;
  const [isDark, toggleTheme] = useTheme();
  const games = useJob("games", {});
  const starter = STARTERS.get(sheet.own);
  const summary = games.result?.own.find(({ name }) => name === sheet.own)?.summary;
  // Each sheet gets panels of its own, so nothing of the one before can stay.
  return (
    <IsDark value={isDark}>
      <Header {...{ games, sheets, isDark, toggleTheme }} />
      {starter ? (
        <BuiltinGame key={opened} {...{ sheet, change, starter, summary }} />
      ) : (
        <RulesGame key={opened} {...{ sheet, change }} />
      )}
      <footer>
        Everything runs on your computer, and your work is kept in this browser. <a href="licences.txt">Licences</a>
      </footer>
    </IsDark>
  );
}

function RulesGame({ sheet, change }: SheetProps) {
  const typed = gameOf(sheet);
  const check = useJob("check", { game: typed }, { delay: 200 });
  // Some faults in rules show only once play reaches them.
  const [tableFault, setTableFault] = useState<Fault>();
  const outline = check.result;
  const game = outline ? typed : null;
  const fault = outline?.problem ? outline.problem.error : tableFault;
  const laterFault = fault?.source === "rules" ? fault : undefined;
  const first = outline?.players?.includes(sheet.first) ? sheet.first : undefined;
  const shared = { sheet, change, game, outline };
  return (
    <main>
      <div class="column">
        <Rules {...{ sheet, change, check, laterFault }} />
        <Problem {...shared} />
        <Values {...shared} onFault={setTableFault} />
      </div>
      <div class="column">
        <Play {...{ sheet, change, outline }} setup={game && { game: { ...game, first } }} label="Position" />
        <Laws {...shared} />
        <Question {...shared} />
      </div>
    </main>
  );
}

function BuiltinGame({ sheet, change, starter, summary }: SheetProps & { starter: Starter; summary?: string }) {
  const [fault, setFault] = useState<Fault>();
  const setup = { own: builtinGame(sheet, starter) };
  const label = starter.isEither && usesFile(sheet, starter) ? undefined : starter.position?.label;
  return (
    <main class="own">
      <div class="column">
        <BuiltinSetup {...{ sheet, change, starter, summary, fault }} />
      </div>
      <div class="column">
        <Play {...{ sheet, change, setup, label }} onFault={setFault} />
      </div>
    </main>
  );
}
