import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Allowance } from '../../../../src/platform/sessions/cost/allowance.ts';
import type { Session } from '../../../../src/platform/sessions/wire.ts';
import { api, url } from '../../api.ts';
import { FormButton } from '../../components/dialog.tsx';
import { Facts, Stat } from '../../components/page.tsx';
import { Time } from '../../components/values.tsx';
import { duration, number, usd, words } from '../../format.ts';
import { useViewer } from '../../viewer.ts';
import { AllowanceFields, allowanceOf } from './new-session.tsx';
import { Branches } from './pull-request.tsx';
import { Sharing } from './sharing.tsx';

/** Past this share of a limit, its bar warns. */
const NEARLY = 0.8;

export function Meters({ session, isOver }: { session: Session; isOver: boolean }): ReactNode {
  const { id, usage, tool_call_cap, budget_usd, admin_budget_usd, failure_code } = session;
  const { kind, person, may } = useViewer();
  const isMember = kind === 'member' && person !== null;
  const tokensIn = usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens;
  return (
    <div className="stack">
      <Stat label="Tool calls" value={number(usage.tool_calls)}>
        <Meter label="Tool calls against the cap" value={usage.tool_calls} max={tool_call_cap} />
        <small>of a cap of {number(tool_call_cap)}</small>
        {may('listToolCalls') && <Link href={url`/activity?session_id=${id}`}>See each call</Link>}
      </Stat>
      <Stat label="Sandbox time" value={usd(usage.sandbox_usd)}>
        {budget_usd !== null && (
          <Meter label="Cost against the budget" value={usage.sandbox_usd} max={budget_usd} />
        )}
        <small>
          {duration(usage.sandbox_seconds)},{' '}
          {budget_usd === null ? 'with no budget' : `of a budget of ${usd(budget_usd)}`}
        </small>
      </Stat>
      <div className="card padded">
        <Facts
          of={{
            Person: session.person_email,
            'Stopped by': failure_code && words(failure_code),
            'Total cost': usd(usage.total_usd),
            Tokens: tokensIn > 0 && `${number(tokensIn)} in, ${number(usage.output_tokens)} out`,
            Environment: session.environment_id ? (
              <Link href={url`/environments/${session.environment_id}`}>
                {session.environment_name}, v{session.environment_version}
              </Link>
            ) : (
              `${session.environment_name}, from a file`
            ),
            Harness: session.harness,
            Image: session.image && <span className="mono">{session.image}</span>,
            Sandbox:
              session.keep_alive_minutes &&
              (session.kept_since ? (
                <>
                  Started <Time at={session.kept_since} />, and kept until idle for{' '}
                  {session.keep_alive_minutes} min
                </>
              ) : (
                'None is running'
              )),
            Started: <Time at={session.created_at} />,
            ID: <span className="mono">{session.id}</span>,
          }}
        />
      </div>
      <Branches id={id} isOver={isOver} />
      <Sharing session={session} />
      {!isOver && session.rights.includes('manage') && (
        <FormButton
          label="Change limits"
          verb="Save"
          action={(values, form) =>
            api.call('PATCH /v1/sessions/{id}', { id }, editedIn(form, allowanceOf(values)))
          }
        >
          <AllowanceFields of={session} />
          {isMember && admin_budget_usd !== null && (
            <p>An admin has set a budget of {usd(admin_budget_usd)}. You can go no higher.</p>
          )}
        </FormButton>
      )}
    </div>
  );
}

/** A limit that was left alone is not sent, so that it cannot undo a colleague's change. */
function editedIn(form: HTMLFormElement, fields: Allowance): Allowance {
  const edited = Object.entries(fields).filter(([name]) => {
    const { value, defaultValue } = form.elements.namedItem(name) as HTMLInputElement;
    return value !== defaultValue;
  });
  return Object.fromEntries(edited);
}

function Meter({ label, value, max }: { label: string; value: number; max: number }): ReactNode {
  const tone = value >= max ? 'bad' : value >= max * NEARLY ? 'warn' : 'busy';
  return <progress className={tone} aria-label={label} value={max === 0 ? 1 : value / max} />;
}
