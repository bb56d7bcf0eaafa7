import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { useAction } from '../queries.ts';
import { onSubmit, type Values } from './form.tsx';
import { Problem } from './states.tsx';

interface DialogProps<Result> {
  /** Of the button that opens it. */
  label: string;
  title?: string;
  /** Of the button that sends it. */
  verb: string;
  look?: 'primary' | 'danger';
  action(values: Values, form: HTMLFormElement): Promise<Result>;
  /** Takes the form's place afterwards. Without it, the dialog closes. */
  outcome?(result: Result): ReactNode;
  children: ReactNode;
}

/** A button that opens a form. An error leaves the form as it was typed. */
export function FormButton<Result>(props: DialogProps<Result>): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className={props.look === 'primary' ? 'primary' : undefined}
        onClick={() => setOpen(true)}
      >
        {props.label}
      </button>
      {isOpen && <Dialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog<Result>({
  label,
  title = label,
  verb,
  look,
  action,
  outcome,
  children,
  onClose,
}: DialogProps<Result> & { onClose(): void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const send = useAction((args: Parameters<typeof action>) => action(...args));
  const close = (): void => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), []);
  const isDone = outcome && send.isSuccess;

  return (
    <dialog ref={dialog} aria-labelledby={titleId} onClose={onClose}>
      <form
        className="stack"
        onSubmit={onSubmit((...args) => send.mutate(args, { onSuccess: outcome ? undefined : close }))}
      >
        <h2 id={titleId}>{title}</h2>
        {isDone ? outcome(send.data) : children}
        <Problem error={send.error} />
        <div className="row end">
          <button type="button" onClick={close}>
            {isDone ? 'Done' : 'Cancel'}
          </button>
          {!isDone && (
            <button
              type="submit"
              className={look ?? 'primary'}
              disabled={send.isPending}
              aria-busy={send.isPending}
            >
              {verb}
            </button>
          )}
        </div>
      </form>
    </dialog>
  );
}

/** A button that asks first, and says what will be lost. */
export function ConfirmButton({
  label,
  subject,
  action,
  children,
}: {
  label: string;
  subject: string;
  action(): Promise<unknown>;
  children: ReactNode;
}): ReactNode {
  return (
    <FormButton label={label} title={`${label} ${subject}?`} verb={label} look="danger" action={action}>
      <p>{children}</p>
    </FormButton>
  );
}
