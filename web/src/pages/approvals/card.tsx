import { useQuery } from '@tanstack/react-query';
import { memo, type ReactNode, type SyntheticEvent, useRef } from 'react';
import { Link } from 'wouter';
import { codePointOf, spellHidden, splitAtHidden } from '../../../../src/base/hidden-characters.ts';
import type { Approval } from '../../../../src/engine/approvals/wire.ts';
import type { ApprovalWithRights } from '../../../../src/platform/approvals/routes.ts';
import { api, url } from '../../api.ts';
import { ActionButton } from '../../components/action-button.tsx';
import { FormButton } from '../../components/dialog.tsx';
import { Field } from '../../components/form.tsx';
import { Problem } from '../../components/states.tsx';
import { Badge, Status, Time, type Tone } from '../../components/values.tsx';
import { count } from '../../format.ts';
import { LIVE } from '../../queries.ts';
import { useSteady } from './steady.ts';

/** From this many characters on, a card says how long its arguments are. */
const LONG = 2000;

const OUTCOMES: Record<NonNullable<Approval['outcome']>, [text: string, Tone]> = {
  waiting: ['not run yet', 'warn'],
  running: ['running', 'busy'],
  succeeded: ['succeeded', 'good'],
  failed: ['failed', 'bad'],
  not_run: ['never ran', 'bad'],
  unknown: ['result unknown', 'plain'],
};

interface CardProps {
  approval: Approval & Partial<ApprovalWithRights>;
  /** Whether `approval` may be cut or out of date, as an event's copy is. The card then reads it for itself. */
  isCopy?: boolean;
  linksSession?: boolean;
}

export function ApprovalCard({ approval: given, isCopy = false, linksSession }: CardProps): ReactNode {
  const { id } = given;
  const own = useQuery<ApprovalWithRights>({
    // A copy that has changed is a reason to read it again at once.
    queryKey: ['approval', id, given.status, given.outcome, given.error?.code],
    queryFn: ({ signal }) => api.call('GET /v1/approvals/{id}', { id }, undefined, { signal }),
    enabled: isCopy,
    placeholderData: (earlier) => earlier,
    refetchInterval: ({ state: { data } }) => (!data || mayChange(data)) && LIVE.refetchInterval,
  });
  const whole = isCopy ? own.data : given;
  const approval = whole ?? given;
  const rights = whole?.rights ?? [];
  const { status, tool_slug, account_name, session_id } = approval;
  return (
    <article className={`card padded stack approval ${status}`}>
      <div className="row">
        <strong className="mono">{tool_slug}</strong>
        <Progress approval={approval} />
        {account_name && <span className="quiet">as {spellHidden(account_name, codePointOf)}</span>}
        {approval.person_email && <span className="quiet">for {approval.person_email}</span>}
        <span className="grow" />
        {linksSession && session_id && <Link href={url`/sessions/${session_id}`}>Open its session</Link>}
        <Time at={approval.created_at} />
      </div>
      {approval.client_name && (
        <p className="quiet">
          {spellHidden(
            `From ${approval.client_name}, in the environment ${approval.environment_name}`,
            codePointOf,
          )}
        </p>
      )}
      <Arguments value={approval.arguments} />
      <footer className="row">
        {status !== 'pending' && <Decision approval={approval} mayResume={rights.includes('approve')} />}
        {status === 'pending' &&
          whole &&
          (rights.includes('deny') ? (
            <Choices id={id} tool={tool_slug} mayApprove={rights.includes('approve')} />
          ) : (
            <p className="quiet">It waits for someone who can work in its session.</p>
          ))}
        {status === 'pending' && rights.includes('deny') && !rights.includes('approve') && (
          <p className="quiet">
            You can only deny it: it uses personal accounts that you cannot, or an admin has stopped its
            session.
          </p>
        )}
        {!whole && <Problem error={own.error} retry={own.refetch} />}
      </footer>
    </article>
  );
}

function mayChange({ status, outcome }: Approval): boolean {
  return status === 'pending' || outcome === 'waiting' || outcome === 'running';
}

/** Only a call that has run, and succeeded, is green. */
function Progress({ approval: { status, outcome } }: { approval: Approval }): ReactNode {
  if (!outcome) return <Status of={status} />;
  const [text, tone] = OUTCOMES[outcome];
  return <Badge tone={tone}>approved, {text}</Badge>;
}

/** Every character, with those that would hide or reorder the rest spelled out. Nothing is folded or clipped. */
export const Arguments = memo(({ value }: { value: unknown }): ReactNode => {
  const json = JSON.stringify(value ?? {}, null, 2);
  const parts = splitAtHidden(json);
  const hidden = (parts.length - 1) / 2;
  return (
    <>
      <pre className="code">{spellHidden(json, codePointOf)}</pre>
      {hidden > 0 && (
        <p className="notice warn">
          The arguments hold {count(hidden, 'hidden character')}, written above like{' '}
          {codePointOf(parts[1] ?? '')}.
        </p>
      )}
      {json.length >= LONG && <small>All {count(json.length, 'character')} are shown above.</small>}
    </>
  );
});

/** They take no click or key until they have stood still: whoever is clicking just then was aiming at something else. */
function Choices({ id, tool, mayApprove }: { id: string; tool: string; mayApprove: boolean }): ReactNode {
  const row = useRef<HTMLDivElement>(null);
  const { isSteady, takesClick } = useSteady(row);
  const isInDialog = ({ target }: SyntheticEvent): boolean => (target as Element).closest('dialog') !== null;
  return (
    <div
      ref={row}
      className="row"
      onClickCapture={(event) => isInDialog(event) || takesClick() || event.stopPropagation()}
    >
      {mayApprove && (
        <ActionButton
          look="primary"
          isAsleep={!isSteady}
          action={() => api.call('POST /v1/approvals/{id}/approve', { id })}
        >
          Approve
        </ActionButton>
      )}
      <FormButton
        label="Deny"
        title={`Deny ${tool}?`}
        verb="Deny"
        look="danger"
        isAsleep={!isSteady}
        action={({ reason }) => api.call('POST /v1/approvals/{id}/deny', { id }, { reason })}
      >
        {mayApprove ? (
          <Field name="reason" label="Reason" hint="The agent is told it." />
        ) : (
          <p>The call will not run.</p>
        )}
      </FormButton>
    </div>
  );
}

function Decision({ approval, mayResume }: { approval: Approval; mayResume: boolean }): ReactNode {
  const { decided_by, reason, outcome, error, session_id } = approval;
  if (!decided_by) return <p className="quiet">Nobody decided on it in time.</p>;
  const isHeld = outcome === 'waiting' && error?.code === 'session_paused';
  return (
    <>
      <p className="quiet">
        Decided by {approval.decided_by_email ?? decided_by}
        {reason && `: ${reason}`}
      </p>
      {isHeld ? (
        <>
          <p className="grow">It waits, since the session was paused or stopped.</p>
          {mayResume && (
            <ActionButton action={() => api.call('POST /v1/sessions/{id}/resume', { id: session_id ?? '' })}>
              Resume the session
            </ActionButton>
          )}
        </>
      ) : (
        <p className="grow">
          {error?.message ?? (outcome === 'waiting' && 'It runs when the agent repeats the call.')}
        </p>
      )}
    </>
  );
}
