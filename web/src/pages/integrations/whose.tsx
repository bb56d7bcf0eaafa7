import type { ReactNode } from 'react';
import { Select } from '../../components/form.tsx';
import { useViewer } from '../../viewer.ts';

const ONLY_YOU = 'Only you, and the agents that you start, can use a personal account.';

/** Gives a form the value `whose`. Only an admin who is a person has a choice. */
export function WhoseField(): ReactNode {
  const { person, kind } = useViewer();
  if (!person) return null;
  if (kind === 'member') {
    return (
      <p className="quiet">
        <input type="hidden" name="whose" value="personal" />
        {ONLY_YOU}
      </p>
    );
  }
  return (
    <Select
      name="whose"
      label="For whom"
      hint={ONLY_YOU}
      options={[
        ['workspace', 'The whole workspace'],
        ['personal', 'Me alone'],
      ]}
      required
    />
  );
}
