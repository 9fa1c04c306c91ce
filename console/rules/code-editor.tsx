import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, type Line, Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { getNonce } from "get-nonce";
import { type ReactNode, type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from "react";
import classes from "./rules.module.css";

export interface Mark {
  line: number;
  message: string;
  severity: "error" | "warning";
}

export interface EditorHandle {
  goToLine: (line: number) => void;
}

const COLORS = HighlightStyle.define([
  { tag: tags.propertyName, class: classes.key },
  { tag: tags.string, class: classes.text },
  { tag: [tags.comment, tags.punctuation], class: classes.remark },
]);

/** Left to replace coloured text itself, Chromium writes a style attribute, which the content security policy refuses. */
const TYPING_OVER = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    if (inputType !== "insertText" || data === null || state.selection.main.empty || state.readOnly)
      return false;
    view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

function extensionsFor(label: string, readOnly: boolean): Extension {
  return [
    yaml(),
    syntaxHighlighting(COLORS),
    highlightSpecialChars(),
    lineNumbers(),
    history(),
    TYPING_OVER,
    // Tab is not bound, so that it leaves the editor as it leaves any field.
    keymap.of([...defaultKeymap, ...historyKeymap]),
    EditorView.lineWrapping,
    EditorView.cspNonce.of(getNonce() ?? ""),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    EditorState.readOnly.of(readOnly),
  ];
}

function lineOf({ state: { doc } }: EditorView, line: number): Line {
  return doc.line(Math.min(line, doc.lines));
}

interface CodeEditorProps {
  label: string;
  /** Its lines end in a line feed only. */
  value: string;
  /** Without it the text cannot be edited. */
  onChange?: (value: string) => void;
  /** Undefined leaves those that there are, which move with the text. */
  marks?: Mark[];
  ref?: Ref<EditorHandle>;
}

/** A YAML text, with its faults marked on their lines. */
export function CodeEditor({ label, value, onChange, marks, ref }: CodeEditorProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const readOnly = !onChange;
  const tell = useEffectEvent((text: string) => text !== value && onChange?.(text));

  useEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) tell(state.doc.toString());
    });
    const made = new EditorView({
      parent: frame.current!,
      extensions: [extensionsFor(label, readOnly), listener],
    });
    view.current = made;
    return () => made.destroy();
  }, [label, readOnly]);

  useEffect(() => {
    const { state } = view.current!;
    const before = state.doc.toString();
    if (before === value) return;
    const isFirst = before === "";
    const firstChange = value.split("").findIndex((unit, place) => unit !== before[place]);
    view.current!.dispatch({
      effects: isFirst
        ? []
        : EditorView.scrollIntoView(Math.max(0, firstChange), { y: "nearest", yMargin: 160 }),
      changes: { from: 0, to: state.doc.length, insert: value },
      annotations: Transaction.addToHistory.of(!isFirst),
    });
  }, [value, label, readOnly]);

  useEffect(() => {
    const editor = view.current!;
    const diagnostics = marks?.map(({ line, ...mark }) => {
      const { from, to, text } = lineOf(editor, line);
      return { ...mark, from: from + Math.max(0, text.search(/\S/)), to };
    });
    if (diagnostics) editor.dispatch(setDiagnostics(editor.state, diagnostics));
  }, [marks]);

  useImperativeHandle(ref, () => ({
    goToLine(line) {
      const editor = view.current!;
      editor.dispatch({ selection: { anchor: lineOf(editor, line).to }, scrollIntoView: true });
      editor.focus();
    },
  }));

  return <div ref={frame} className={classes.editor} />;
}
