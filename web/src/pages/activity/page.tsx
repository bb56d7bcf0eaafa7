import type { ReactNode } from 'react';
import { Page } from '../../components/page.tsx';
import { Calls } from './calls.tsx';

export function ActivityPage(): ReactNode {
  return (
    <Page title="Activity" about="Every call of an app tool, by any route, with those that were refused.">
      <Calls />
    </Page>
  );
}
