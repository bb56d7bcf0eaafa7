import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Transaction } from '../../../src/platform/billing/routes.ts';
import { api, url } from '../api.ts';
import { FormButton } from '../components/dialog.tsx';
import { Field } from '../components/form.tsx';
import { Page, Section, Stat } from '../components/page.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { PagedTable } from '../components/table.tsx';
import { Time } from '../components/values.tsx';
import { usd } from '../format.ts';
import { postOnce } from '../post-once.ts';
import { useGet, useList } from '../queries.ts';
import { useViewer } from '../viewer.ts';

const PAGE_OF = {
  sandbox: '/sessions',
  tool_calls: '/sessions',
  training_job: '/jobs',
  deployment: '/deployments',
};

export function BillingPage(): ReactNode {
  const { may } = useViewer();
  const addCredit = may('addCredit') && (
    <FormButton
      label="Add credit"
      verb="Add"
      look="primary"
      action={({ amount, description }) =>
        postOnce('POST /v1/billing/credits', { amount_usd: Number(amount), description })
      }
    >
      <Field name="amount" label="Dollars" type="number" min={0} step="any" required />
      <Field name="description" label="Note" />
    </FormButton>
  );
  return (
    <Page
      title="Billing"
      about="This server's own ledger, at the prices that its operator set. No money moves."
      actions={addCredit}
    >
      <Loaded query={useGet('GET /v1/billing/balance')}>
        {({ balance_usd, require_credit }) => (
          <Stat label="Balance" value={usd(balance_usd)}>
            <small>
              {require_credit
                ? 'New work needs a balance above zero.'
                : 'Work goes on when it is below zero.'}
            </small>
          </Stat>
        )}
      </Loaded>
      <Section title="Transactions">
        <PagedTable
          label="Transactions"
          list={useList('GET /v1/billing/transactions')}
          empty={
            <Empty icon="billing" title="Nothing has been charged">
              Sandbox time, tool calls, jobs and deployments appear here as they settle.
            </Empty>
          }
          amounts={['Amount', 'Balance', 'Time']}
          columns={{
            For: ({ kind, subject_id, description }) =>
              kind === 'credit' || kind === 'correction' || !subject_id || subject_id.startsWith('day_') ? (
                <strong>{description}</strong>
              ) : (
                <Link className="subject" href={PAGE_OF[kind] + url`/${subject_id}`}>
                  {description}{' '}
                  {!description.includes(subject_id) && <small className="mono">{subject_id}</small>}
                </Link>
              ),
            Amount: ({ amount_usd }) => usd(amount_usd),
            Balance: ({ balance_usd }) => usd(balance_usd),
            Time: ({ created_at }) => <Time at={created_at} />,
          }}
          actions={
            may('correctTransaction')
              ? (entry) => entry.kind !== 'correction' && <Correct entry={entry} />
              : undefined
          }
        />
      </Section>
    </Page>
  );
}

function Correct({ entry: { id, description, amount_usd } }: { entry: Transaction }): ReactNode {
  return (
    <FormButton
      label="Correct"
      title={`Correct "${description}"`}
      verb="Correct"
      action={({ amount, description }) =>
        api.call(
          'POST /v1/billing/transactions/{id}/corrections',
          { id },
          {
            amount_usd: Number(amount),
            description,
          },
        )
      }
    >
      <Field
        name="amount"
        label="Dollars that it should have been"
        hint={`It was ${usd(Math.abs(amount_usd))}, and 0 cancels it. The entry stays, and a new one makes up the difference.`}
        type="number"
        min={0}
        step="any"
        required
      />
      <Field name="description" label="Note" />
    </FormButton>
  );
}
