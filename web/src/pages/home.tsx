import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Session } from '../../../src/platform/sessions/wire.ts';
import { Page, Section } from '../components/page.tsx';
import { Loaded } from '../components/states.tsx';
import { Table } from '../components/table.tsx';
import { LIVE, useList } from '../queries.ts';
import { useViewer } from '../viewer.ts';
import { usePendingApprovals, useWaitingCards } from './approvals/list.tsx';
import { FirstRun } from './first-run.tsx';
import { WaitingChanges } from './integrations/tool-changes.tsx';
import { SESSION_TABLE } from './sessions/list.tsx';
import { NewSession } from './sessions/new-session.tsx';
import { UsageTotals, useUsage } from './usage.tsx';
import { Welcome } from './welcome.tsx';

const APPROVALS_SHOWN = 3;

export function HomePage(): ReactNode {
  const { kind, person } = useViewer();
  const Start = person && kind === 'member' ? Welcome : FirstRun;
  return (
    <Loaded query={useList('GET /v1/sessions', { limit: 8 }, LIVE)}>
      {(sessions) =>
        sessions.length === 0 ? (
          <Start>
            <Waiting />
          </Start>
        ) : (
          <Overview sessions={sessions} />
        )
      }
    </Loaded>
  );
}

function Overview({ sessions }: { sessions: Session[] }): ReactNode {
  const { may } = useViewer();
  return (
    <Page title="Overview" actions={<NewSession />}>
      <Waiting />
      {may('getDailyUsage') && <LastWeek />}
      <Section title="Recent sessions" actions={<Link href="/sessions">All sessions</Link>}>
        <Table items={sessions} {...SESSION_TABLE} />
      </Section>
    </Page>
  );
}

/** An MCP client's calls can wait for approval before there is any session. */
function Waiting(): ReactNode {
  const cards = useWaitingCards(usePendingApprovals().data, APPROVALS_SHOWN);
  return (
    <>
      {cards.length > 0 && (
        <Section title="Waiting for you" actions={<Link href="/approvals">All approvals</Link>}>
          {cards}
        </Section>
      )}
      <WaitingChanges />
    </>
  );
}

function LastWeek(): ReactNode {
  return (
    <Section title="Last 7 days" actions={<Link href="/usage">All usage</Link>}>
      <Loaded query={useUsage('7')}>{(usage) => <UsageTotals usage={usage} />}</Loaded>
    </Section>
  );
}
