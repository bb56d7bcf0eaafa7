import { type ReactNode, useState } from 'react';
import { ApiError } from '../../../src/client/api-error.ts';
import type { Values } from './form.tsx';

/** The version that a save ran into, if that is why it failed. */
export function conflictingVersion(error: unknown): number | undefined {
  return error instanceof ApiError ? error.currentVersion : undefined;
}

/** Its children keep `value` as it was when they appeared, however the page behind a dialog is refreshed. */
export function AsFirstSeen<Value>({
  value,
  children,
}: {
  value: Value;
  children(value: Value): ReactNode;
}): ReactNode {
  return children(useState(value)[0]);
}

/** Tells a form's action which version the form was filled from. Read it with `baseVersionIn`. */
export function BaseVersion({ of }: { of: number }): ReactNode {
  return <input type="hidden" name="base_version" value={useState(of)[0]} />;
}

/** After a conflict, lets the form be sent over just the version whose difference is shown. */
export function ReplaceChoice({ error }: { error: unknown }): ReactNode {
  const version = conflictingVersion(error);
  if (version === undefined) return null;
  return (
    <label key={version} className="row">
      <input type="checkbox" name="replaced_version" value={version} required />
      Make these changes
    </label>
  );
}

export function baseVersionIn({ replaced_version, base_version }: Values): number {
  return Number(replaced_version ?? base_version ?? 0);
}
