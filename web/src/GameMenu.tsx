import type { Games } from "./routes";
import type { Sheets } from "./sheet/open";
import { draftNumber, keys, load, remove } from "./sheet/saved";
import { BLANK, WELCOME } from "./sheet/sheet";
import { STARTERS, startingSheet } from "./starters";

/** How much of a draft's first line tells it from the others. */
const LONGEST_EXCERPT = 40;

/** The person's drafts and every game. Each comes back as it was left. */
export function GameMenu({ games, sheets: { key, open } }: { games?: Games; sheets: Sheets }) {
  const drafts = keys()
    .filter(draftNumber)
    .sort((one, other) => draftNumber(one) - draftNumber(other));
  const pick = (picked: string) => {
    const starter = STARTERS.get(picked);
    const rules = games?.catalog.find(({ name }) => name === picked)?.rules;
    if (rules) open(picked, { ...(load(picked) ?? BLANK), rules });
    else open(picked, load(picked) ?? (starter ? startingSheet(picked, starter) : WELCOME));
  };
  const discard = () => {
    if (!confirm(`Delete “${titleOf(key)}”?`)) return;
    pick(drafts.filter((draft) => draft !== key).at(-1) ?? "");
    remove(key);
  };
  const option = ({ name, summary }: Games["own"][number]) => (
    <option key={name} value={name} title={summary}>
      {name}
    </option>
  );
  return (
    <div class="catalog">
      <label class="select">
        Game
        <select value={key} onChange={(event) => pick(event.currentTarget.value)} autocomplete="off">
          {drafts.map((draft) => (
            <option key={draft} value={draft}>
              {titleOf(draft)}
            </option>
          ))}
          <option value="">{drafts.length > 0 ? "New rules" : "Your own rules"}</option>
          <optgroup label="Catalog">{games?.catalog.map(option)}</optgroup>
          <optgroup label="Boards, graphs and sets">
            {games?.own.filter(({ name }) => STARTERS.has(name)).map(option)}
          </optgroup>
        </select>
      </label>
      {draftNumber(key) > 0 && (
        <button type="button" onClick={discard}>
          Delete
        </button>
      )}
    </div>
  );
}

function titleOf(draft: string): string {
  const { own, rules } = load(draft) ?? BLANK;
  const number = draftNumber(draft);
  if (own) return `Your ${own} ${number}`;
  const excerpt = /[^\s#].*/.exec(rules)?.[0].slice(0, LONGEST_EXCERPT) ?? "";
  return number === 1 ? "Your own rules" : `Your own rules ${number}: ${excerpt}`;
}
