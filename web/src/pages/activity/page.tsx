import type { ReactNode } from 'react';
import { Page } from '../../components/page.tsx';
import { useViewer } from '../../viewer.ts';
import { Calls } from './calls.tsx';

export function ActivityPage(): ReactNode {
  const about =
    useViewer().kind === 'member'
      ? 'Your calls of app tools, and those that others made in your sessions.'
      : 'Every call of an app tool, by any route, with those that were refused.';
  return (
    <Page title="Activity" about={about}>
      <Calls />
    </Page>
  );
}
