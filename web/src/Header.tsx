import { GameMenu } from "./GameMenu";
import type { Job } from "./job";
import type { Games } from "./routes";
import { linkTo } from "./sheet/link";
import type { Sheets } from "./sheet/open";
import { CopyButton } from "./widgets/output";
import { Failure } from "./widgets/status";

interface Props {
  games: Job<Games>;
  sheets: Sheets;
  isDark: boolean;
  toggleTheme: () => void;
}

export function Header({ games, sheets, isDark, toggleTheme }: Props) {
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width={26} height={26} />
        grundy <span>workbench</span>
      </h1>
      <GameMenu games={games.result} sheets={sheets} />
      <CopyButton label="Copy link" text={() => linkTo(sheets.sheet)} />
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
      {games.error && (
        <div class="stack notice">
          <Failure job={games} />
        </div>
      )}
      {!sheets.isSaved && (
        <p class="warning notice" role="status">
          This browser has no room to keep all of this work, so it lasts only as long as this tab.
        </p>
      )}
    </header>
  );
}
