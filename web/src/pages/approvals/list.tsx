import { type ReactNode, useState } from 'react';
import type { Approval } from '../../../../src/engine/approvals/wire.ts';
import { Choice, Page } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Paged } from '../../components/table.tsx';
import { LIVE, type Loading, useList, useWholeList } from '../../queries.ts';
import { ApprovalCard } from './card.tsx';

const VIEWS = { waiting: 'Waiting', all: 'All' };

const NONE = (
  <Empty icon="approval" title="No call waits for you">
    To hold an agent's calls until a person agrees, add this under <code>[tools.composio]</code> in its
    environment:
    <p>
      <code>{'require_approval = { tags = ["destructiveHint"] }'}</code>
    </p>
  </Empty>
);

/** Those that the viewer can decide, oldest first. */
export function usePendingApprovals(): Loading<Approval[]> {
  const { data, error, refetch } = useWholeList('GET /v1/approvals', { status: 'pending' }, LIVE);
  return { data: data?.filter(({ rights }) => rights.includes('deny')).toReversed(), error, refetch };
}

/**
 * A card for each of the first `limit` calls that wait. A card keeps its place once it is decided, until the page is
 * left, and new ones go at the end. So none slides under the pointer of someone who is deciding on another.
 */
export function useWaitingCards(waiting: Approval[] = [], limit = waiting.length): ReactNode[] {
  const [seen, setSeen] = useState<Approval[]>([]);
  const seenIds = new Set(seen.map(({ id }) => id));
  const fresh = waiting.slice(0, limit).filter(({ id }) => !seenIds.has(id));
  if (fresh.length > 0) setSeen([...seen, ...fresh]);
  const waitingIds = new Set(waiting.map(({ id }) => id));
  return seen.map((approval) => (
    <ApprovalCard key={approval.id} approval={approval} isCopy={!waitingIds.has(approval.id)} linksSession />
  ));
}

export function ApprovalsPage(): ReactNode {
  const [view, setView] = useState<keyof typeof VIEWS>('waiting');
  return (
    <Page
      title="Approvals"
      about="An approved call runs once, with exactly the arguments shown."
      actions={<Choice label="Show" options={VIEWS} value={view} onChange={setView} />}
    >
      {view === 'waiting' ? <Waiting /> : <All />}
    </Page>
  );
}

function Waiting(): ReactNode {
  const waiting = usePendingApprovals();
  const cards = useWaitingCards(waiting.data);
  return <Loaded query={waiting}>{() => (cards.length > 0 ? cards : NONE)}</Loaded>;
}

/** Newest first. Calls that come after it was opened are left out, since they would push every card down. */
function All(): ReactNode {
  const list = useList('GET /v1/approvals', {}, { ...LIVE, gcTime: 0 });
  const [newest, setNewest] = useState<string>();
  if (newest === undefined && list.data?.[0]) setNewest(list.data[0].id);
  return (
    <Paged list={list} empty={NONE}>
      {(approvals) =>
        approvals
          .filter(({ id }) => id <= (newest ?? id))
          .map((approval) => <ApprovalCard key={approval.id} approval={approval} linksSession />)
      }
    </Paged>
  );
}
