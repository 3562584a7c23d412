/** Labelled inputs, and a dialog. */

import type { ComponentChildren } from "preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";

interface Control<Value> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  /** For a control whose neighbours say what it is. Screen readers still get the label. */
  hideLabel?: boolean;
}

export type Options = readonly (readonly [value: string, text: string])[];

function Field(props: { id: string; label: string; hideLabel?: boolean; children: ComponentChildren }) {
  return (
    <div class="field">
      <label for={props.id} class={props.hideLabel ? "unseen" : undefined}>
        {props.label}
      </label>
      {props.children}
    </div>
  );
}

export function Select({ value, onChange, options, ...field }: Control<string> & { options: Options }) {
  const id = useId();
  // A value from a link or an earlier deck may be none of the options, and must not look like one.
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return (
    <Field id={id} {...field}>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {all.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </Field>
  );
}

export function TextInput({
  value,
  onChange,
  placeholder,
  ...field
}: Control<string> & { placeholder?: string }) {
  const id = useId();
  return (
    <Field id={id} {...field}>
      <input
        id={id}
        type="text"
        value={value}
        placeholder={placeholder}
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </Field>
  );
}

/** A whole number from 0 up. Anything else that is typed gives way to the last such number. */
export function CountInput({ value, onChange, ...field }: Control<number>) {
  const [id, input] = [useId(), useRef<HTMLInputElement>(null)];
  const showValue = () => {
    if (input.current) input.current.value = String(value);
  };
  useEffect(showValue, [value]);
  return (
    <Field id={id} {...field}>
      <input
        id={id}
        ref={input}
        type="number"
        min={0}
        inputMode="numeric"
        onInput={({ currentTarget: typed }) => /^\d{1,6}$/.test(typed.value) && onChange(Number(typed.value))}
        onBlur={showValue}
      />
    </Field>
  );
}

export function Dialog(props: { title: string; onClose: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  // Closing gives the focus back. A plain effect would do that late, and could take it from the next field.
  useLayoutEffect(() => {
    const shown = dialog.current;
    shown?.showModal();
    return () => shown?.close();
  }, []);
  return (
    <dialog ref={dialog} aria-label={props.title} onClose={props.onClose}>
      <div class="stack">
        <div class="row">
          <h2 class="grow">{props.title}</h2>
          <button type="button" onClick={props.onClose}>
            Close
          </button>
        </div>
        {props.children}
      </div>
    </dialog>
  );
}
