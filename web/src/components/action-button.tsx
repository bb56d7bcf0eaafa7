import type { ReactNode } from 'react';
import { useAction } from '../queries.ts';
import { toast } from './toast.tsx';

/** A change that needs no form and no second thought. */
export function ActionButton({
  action,
  look,
  children,
}: {
  action(): Promise<unknown>;
  look?: 'primary';
  children: ReactNode;
}): ReactNode {
  const { mutate, isPending } = useAction(() => action().catch(({ message }) => toast(message, 'bad')));
  return (
    <button
      type="button"
      className={look}
      disabled={isPending}
      aria-busy={isPending}
      onClick={() => mutate()}
    >
      {children}
    </button>
  );
}
