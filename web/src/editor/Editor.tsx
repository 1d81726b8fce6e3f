import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  completionKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic, nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Fault } from "../routes";
import { rulesLanguage } from "./language";

interface Props {
  label: string;
  /** What it starts with. From then on only the person changes it, so undoing never goes further back. */
  text: string;
  hint?: string;
  fault?: Fault;
  onInput: (text: string) => void;
}

/** Enter always breaks the line. Tab takes a completion, and otherwise leaves the editor. */
const KEYS = [
  { key: "Tab", run: acceptCompletion },
  { key: "F8", run: nextDiagnostic },
  ...completionKeymap.filter(({ key }) => key !== "Enter"),
  ...closeBracketsKeymap,
  ...defaultKeymap,
  ...historyKeymap,
];

export function Editor({ label, text, hint = "", fault, onInput }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const listener = useRef(onInput);
  const start = useRef({ text, label, hint });
  useLayoutEffect(() => {
    listener.current = onInput;
  });

  useLayoutEffect(() => {
    const { text, label, hint } = start.current;
    const view = new EditorView({
      doc: text,
      parent: holder.current ?? undefined,
      extensions: [
        lineNumbers(),
        history(),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ defaultKeymap: false, icons: false }),
        keymap.of(KEYS),
        rulesLanguage,
        placeholder(hint),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) listener.current(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    const view = editor.current;
    view?.dispatch(setDiagnostics(view.state, fault ? diagnostics(fault, view.state.doc) : []));
  }, [fault]);

  return <div class="editor" ref={holder} />;
}

/** The server counts characters, and the editor UTF-16 units. */
function diagnostics({ message, line, column, length }: Fault, text: Text): Diagnostic[] {
  if (!line || !column || line > text.lines) return [];
  const { from, text: content } = text.line(line);
  const offset = (characters: number) => from + Array.from(content).slice(0, characters).join("").length;
  return [{ from: offset(column - 1), to: offset(column - 1 + (length ?? 1)), severity: "error", message }];
}
