import type { ReactNode } from 'react';
import { Link, useParams } from 'wouter';
import { spellOutHidden } from '../../../../src/base/hidden-characters.ts';
import { gapsIn, WAYS } from '../../../../src/client/call-text.ts';
import type { ToolCallRecord } from '../../../../src/engine/calls/wire.ts';
import { url } from '../../api.ts';
import { Facts, Page, Section } from '../../components/page.tsx';
import { Loaded } from '../../components/states.tsx';
import { Status } from '../../components/values.tsx';
import { number } from '../../format.ts';
import { LIVE, useGet } from '../../queries.ts';
import { Arguments } from '../approvals/card.tsx';

export function CallPage(): ReactNode {
  const { id = '' } = useParams();
  return (
    <Loaded query={useGet('GET /v1/tool_calls/{id}', { id }, LIVE)}>{(call) => <Call call={call} />}</Loaded>
  );
}

/** A value, as a link to all the calls that have it. */
function callsWith(filter: string, value: string | null, text = value): ReactNode {
  return value && <Link href={url`/activity?${filter}=${value}`}>{spellOutHidden(text ?? value)}</Link>;
}

function Call({ call }: { call: ToolCallRecord }): ReactNode {
  const { targets, session_id, approval_id, duration_ms } = call;
  return (
    <Page title="Tool call" parent={['Activity', '/activity']} badge={<Status of={call.outcome} />}>
      <div className="card padded call">
        <Facts
          of={{
            Tool: callsWith('tool', call.tool),
            App: callsWith('toolkit', call.toolkit),
            Targets:
              targets.length > 0 &&
              targets.map(({ kind, name }) => <p key={`${kind} ${name}`}>{callsWith('target', name)}</p>),
            Code: call.code && <span className="mono">{call.code}</span>,
            Person: callsWith('person_email', call.person_email),
            Account: callsWith('account_id', call.account_id, call.account_name),
            User: call.user_id !== call.person_id && callsWith('user_id', call.user_id),
            Through: WAYS[call.via],
            Time: new Date(call.created_at).toLocaleString(),
            Took: duration_ms !== null && `${number(duration_ms)} ms`,
            Session: session_id && <Link href={url`/sessions/${session_id}`}>Open its session</Link>,
            Approval: approval_id && <Link href={url`/approvals/${approval_id}`}>Open its approval</Link>,
            ID: <span className="mono">{call.id}</span>,
          }}
        />
      </div>
      {gapsIn(call).map((gap) => (
        <p key={gap} className="quiet">
          {gap}
        </p>
      ))}
      {call.arguments !== null && (
        <Section title="Arguments">
          <Arguments value={call.arguments} />
        </Section>
      )}
    </Page>
  );
}
