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
import { Annotation, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Fault } from "../routes";
import { rulesLanguage } from "./language";

interface Props {
  label: string;
  text: string;
  fault?: Fault;
  onInput: (text: string) => void;
}

/** Marks a change that the page made, as opposed to the person. */
const fromPage = Annotation.define<true>();

/** Enter always breaks the line. Tab takes a completion, and otherwise leaves the editor. */
const KEYS = [
  { key: "Tab", run: acceptCompletion },
  { key: "F8", run: nextDiagnostic },
  ...completionKeymap.filter(({ key }) => key !== "Enter"),
  ...closeBracketsKeymap,
  ...defaultKeymap,
  ...historyKeymap,
];

export function Editor({ label, text, fault, onInput }: Props) {
  const holder = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const listener = useRef(onInput);
  useLayoutEffect(() => {
    listener.current = onInput;
  });

  useLayoutEffect(() => {
    const view = new EditorView({
      parent: holder.current ?? undefined,
      extensions: [
        lineNumbers(),
        history(),
        bracketMatching(),
        closeBrackets(),
        autocompletion({ defaultKeymap: false, icons: false }),
        keymap.of(KEYS),
        rulesLanguage,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((it) => it.annotation(fromPage))) listener.current(state.doc.toString());
        }),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [label]);

  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.toString() === text) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, annotations: fromPage.of(true) });
  }, [label, text]);

  useLayoutEffect(() => {
    const view = editor.current;
    view?.dispatch(setDiagnostics(view.state, fault ? diagnostics(fault, view.state.doc) : []));
  }, [label, fault]);

  return <div class="editor" ref={holder} />;
}

/** The server counts characters, and the editor UTF-16 units. */
function diagnostics({ message, line, column, length }: Fault, text: Text): Diagnostic[] {
  if (!line || !column || line > text.lines) return [];
  const { from, text: content } = text.line(line);
  const offset = (characters: number) => from + Array.from(content).slice(0, characters).join("").length;
  return [{ from: offset(column - 1), to: offset(column - 1 + (length ?? 1)), severity: "error", message }];
}
