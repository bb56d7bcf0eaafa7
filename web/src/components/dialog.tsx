import { type ReactNode, type RefObject, useEffect, useId, useRef, useState } from 'react';
import { useAction, useDebounced } from '../queries.ts';
import { ReplaceChoice } from './conflict.tsx';
import { Dependents, type DependentsRequest } from './dependents.tsx';
import { onSubmit, type Values } from './form.tsx';
import { Problem } from './states.tsx';
import { toast } from './toast.tsx';

interface DialogProps<Result> {
  /** Of the button that opens it. */
  label: string;
  title?: string;
  /** Of the button that sends it. */
  verb: string;
  look?: 'primary' | 'danger';
  /** As for an ActionButton. */
  isAsleep?: boolean;
  /** Its action sends `baseVersionIn(values)`, so a conflict can be overruled. */
  isVersioned?: boolean;
  action(values: Values, form: HTMLFormElement): Promise<Result>;
  /** Takes the form's place afterwards. Without it, the dialog closes. */
  outcome?(result: Result): ReactNode;
  children: ReactNode;
}

/** How long a dialog is busy before it offers to get out of the way. */
const PATIENCE_MS = 2000;

/**
 * A button that opens a form. An error leaves the form as it was typed.
 * A request cannot be called back once it is sent, so Cancel and Escape are off until it is answered.
 */
export function FormButton<Result>(props: DialogProps<Result>): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  return (
    <>
      <button
        type="button"
        className={props.look === 'primary' ? 'primary' : undefined}
        aria-disabled={props.isAsleep || undefined}
        onClick={() => props.isAsleep || (dialog.current ? dialog.current.showModal() : setOpen(true))}
      >
        {props.label}
      </button>
      {isOpen && <Dialog {...props} dialog={dialog} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog<Result>({
  label,
  title = label,
  verb,
  look,
  isVersioned,
  action,
  outcome,
  children,
  dialog,
  onClose,
}: DialogProps<Result> & { dialog: RefObject<HTMLDialogElement | null>; onClose(): void }): ReactNode {
  const titleId = useId();
  // Set at once, where `isPending` follows a moment later.
  const isSent = useRef(false);
  const send = useAction(async (args: Parameters<typeof action>) => {
    try {
      return await action(...args);
    } catch (error) {
      if (!dialog.current) toast(`${label}: ${(error as Error).message}`, 'bad');
      throw error;
    }
  });
  const isSlow = useDebounced(send.isPending, PATIENCE_MS) && send.isPending;
  const isDone = outcome && send.isSuccess;
  const close = (): void => dialog.current?.close();
  useEffect(() => dialog.current?.showModal(), [dialog]);

  function submit(...args: Parameters<typeof action>): void {
    if (isSent.current) return;
    isSent.current = true;
    send.mutate(args, {
      onSettled(_result, error) {
        isSent.current = false;
        // One that was hidden comes back if it has something to say.
        if (error || outcome) dialog.current?.showModal();
        else if (dialog.current?.open) close();
        else onClose();
      },
    });
  }

  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      closedby={send.isPending ? 'none' : 'closerequest'}
      onCancel={(event) => isSent.current && event.preventDefault()}
      onClose={() => isSent.current || onClose()}
    >
      <form className="stack" onSubmit={onSubmit(submit)}>
        <h2 id={titleId}>{title}</h2>
        {isDone ? outcome(send.data) : children}
        <Problem error={send.error} />
        {isVersioned && <ReplaceChoice error={send.error} />}
        {isSlow && (
          <div className="notice busy" role="status">
            <span>This has been sent, so it can no longer be cancelled.</span>
            <button type="button" onClick={close}>
              Let it finish in the background
            </button>
          </div>
        )}
        <div className="row end">
          <button type="button" disabled={send.isPending} onClick={() => isSent.current || close()}>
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
  dependentsOf,
  action,
  children,
}: {
  label: string;
  subject: string;
  /** For a thing that others may use, so that they are named first. */
  dependentsOf?: DependentsRequest;
  action(): Promise<unknown>;
  children: ReactNode;
}): ReactNode {
  return (
    <FormButton label={label} title={`${label} ${subject}?`} verb={label} look="danger" action={action}>
      <p>{children}</p>
      {dependentsOf && <Dependents request={dependentsOf} />}
    </FormButton>
  );
}
