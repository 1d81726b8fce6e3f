// Panels, and what is typed into or pressed.

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface PanelProps {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, aside, children }: PanelProps) {
  const id = useId();
  return (
    <section class="panel" aria-labelledby={id}>
      <div class="panel-head">
        <h2 id={id}>{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

interface FieldProps {
  label: string;
  value: string;
  onInput: (value: string) => void;
  placeholder?: string | null;
  isShort?: boolean;
}

export function Field({ label, value, onInput, placeholder, isShort }: FieldProps) {
  return (
    <label class={isShort ? "field short" : "field"}>
      <span>{label}</span>
      <input
        type="text"
        value={value}
        placeholder={placeholder ?? undefined}
        onInput={(event) => onInput(event.currentTarget.value)}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
      />
    </label>
  );
}

export function Check({ label, isOn, onChange }: { label: string; isOn: boolean; onChange: (isOn: boolean) => void }) {
  return (
    <label class="check">
      <input type="checkbox" checked={isOn} onChange={() => onChange(!isOn)} autocomplete="off" />
      {label}
    </label>
  );
}

interface SelectProps {
  label: string;
  value: string;
  /** Each value with its title. */
  options: (readonly [string, string])[];
  onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: SelectProps) {
  return (
    <label class="select">
      {label}
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)} autocomplete="off">
        {options.map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

interface ActionProps {
  /** Absent while the button is out of use. */
  onClick?: (() => void) | false | null;
  isPressed?: boolean;
  children: ComponentChildren;
}

/** A button that keeps the focus while it is out of use, which a disabled one would lose. */
export function Action({ onClick, isPressed, children }: ActionProps) {
  return (
    <button type="button" aria-disabled={!onClick} aria-pressed={isPressed} onClick={onClick || undefined}>
      {children}
    </button>
  );
}

interface FormProps {
  look?: string;
  onSubmit: () => void;
  children: ComponentChildren;
}

export function Form({ look = "row", onSubmit, children }: FormProps) {
  return (
    <form
      class={look}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}

interface TargetsProps {
  label: string;
  /** The title of each language. */
  titles: Record<string, string>;
  picked?: string;
  onPick: (target?: string) => void;
  children: ComponentChildren;
}

/** A row of languages, of which at most one is picked. */
export function Targets({ label, titles, picked, onPick, children }: TargetsProps) {
  return (
    <div class="row" role="group" aria-label={label}>
      <span class="muted">{label}</span>
      {Object.entries(titles).map(([name, title]) => (
        <button
          key={name}
          type="button"
          class="small"
          aria-pressed={name === picked}
          onClick={() => onPick(name === picked ? undefined : name)}
        >
          {title}
        </button>
      ))}
      {children}
    </div>
  );
}
