import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { call, url } from '../api.ts';
import { ActionButton } from '../components/action-button.tsx';
import { FormButton } from '../components/dialog.tsx';
import { Field } from '../components/form.tsx';
import { Choice, Page } from '../components/page.tsx';
import { Empty } from '../components/states.tsx';
import { Paged } from '../components/table.tsx';
import { Code, Status, Time } from '../components/values.tsx';
import { LIVE, type LoadingList, useList } from '../queries.ts';
import type { Approval } from '../types.ts';

const VIEWS = { waiting: 'Waiting', all: 'All' };

/** Oldest first: a new one must not slide under the pointer of someone who is about to approve another. */
export function usePendingApprovals(): LoadingList<Approval> {
  const list = useList<Approval>('/v1/approvals?status=pending&limit=1000', LIVE);
  return { ...list, data: list.data?.toReversed() };
}

export function ApprovalsPage(): ReactNode {
  const [view, setView] = useState<keyof typeof VIEWS>('waiting');
  const waiting = usePendingApprovals();
  const all = useList<Approval>('/v1/approvals', { enabled: view === 'all' });
  const empty = (
    <Empty icon="approval" title="No call waits for you">
      To hold an agent's calls until a person agrees, add this under <code>[tools.composio]</code> in its
      environment:
      <p>
        <code>{'require_approval = { tags = ["destructiveHint"] }'}</code>
      </p>
    </Empty>
  );
  return (
    <Page
      title="Approvals"
      about="An approved call runs once, with exactly the arguments shown."
      actions={<Choice label="Show" options={VIEWS} value={view} onChange={setView} />}
    >
      <Paged list={view === 'waiting' ? waiting : all} empty={empty}>
        {(approvals) =>
          approvals.map((approval) => <ApprovalCard key={approval.id} approval={approval} linksSession />)
        }
      </Paged>
    </Page>
  );
}

export function ApprovalCard({
  approval,
  linksSession,
}: {
  approval: Approval;
  linksSession?: boolean;
}): ReactNode {
  const { id, status, tool_slug, account_name, session_id, decided_by, reason } = approval;
  return (
    <article className={`card padded stack approval ${status}`}>
      <div className="row">
        <strong className="mono">{tool_slug}</strong>
        <Status of={status} />
        {account_name && <span className="quiet">as {account_name}</span>}
        <span className="grow" />
        {linksSession && session_id && <Link href={url`/sessions/${session_id}`}>Open its session</Link>}
        <Time at={approval.created_at} />
      </div>
      <Code value={visible(JSON.stringify(approval.arguments ?? {}, null, 2))} />
      {status === 'pending' && (
        <div className="row">
          <ActionButton look="primary" action={() => call('POST', url`/v1/approvals/${id}/approve`)}>
            Approve
          </ActionButton>
          <FormButton
            label="Deny"
            title={`Deny ${tool_slug}?`}
            verb="Deny"
            look="danger"
            action={(values) => call('POST', url`/v1/approvals/${id}/deny`, values)}
          >
            <Field name="reason" label="Reason" hint="The agent is told it." />
          </FormButton>
        </div>
      )}
      {decided_by && (
        <p className="quiet">
          Decided by {decided_by}
          {reason && `: ${reason}`}
        </p>
      )}
    </article>
  );
}

/** Spells out the characters that would hide or reorder what a person is asked to agree to. */
function visible(json: string): string {
  return json.replace(/\p{Cf}/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}
