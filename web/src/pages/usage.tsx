import { type ReactNode, useState } from 'react';
import { callsOfPeople } from '../../../src/client/usage-by-person.ts';
import type { DailyUsage } from '../../../src/platform/billing/daily-usage.ts';
import { BarChart } from '../components/bar-chart.tsx';
import { Choice, Page, Section, Stat } from '../components/page.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { Table } from '../components/table.tsx';
import { number, usd } from '../format.ts';
import { type Loading, STEADY, useGet } from '../queries.ts';

type Row = DailyUsage['data'][number];
type Totals = Pick<Row, 'tool_calls' | 'tool_calls_usd' | 'tokens'>;

const PERIODS = { '7': '7 days', '30': '30 days', '90': '90 days' };
const GROUPS = { toolkit: 'By toolkit', environment: 'By environment' };
const HEADINGS = { toolkit: 'Toolkit', environment: 'Environment', person: 'Person' };

export function useUsage(days: keyof typeof PERIODS): Loading<DailyUsage> {
  return useGet('GET /v1/usage/daily', { days: Number(days) }, STEADY);
}

export function UsagePage(): ReactNode {
  const [days, setDays] = useState<keyof typeof PERIODS>('30');
  return (
    <Page
      title="Usage"
      about="Tool calls and tokens, by day in UTC. The model's provider bills its tokens itself."
      actions={<Choice label="Period" options={PERIODS} value={days} onChange={setDays} />}
    >
      <Loaded query={useUsage(days)}>
        {(usage) =>
          usage.data.length === 0 ? (
            <Empty icon="usage" title={`Nothing was used in these ${PERIODS[days]}`}>
              Each app tool that is sent is counted here. Searching for tools is free.
            </Empty>
          ) : (
            <>
              <UsageTotals usage={usage} />
              <Breakdown usage={usage} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

export function UsageTotals({ usage }: { usage: DailyUsage }): ReactNode {
  const { tool_calls, tool_calls_usd, tokens } = totalsOf(usage.data);
  return (
    <div className="stats">
      <Stat label="Tool calls" value={number(tool_calls)} />
      <Stat label="Cost of tool calls" value={usd(tool_calls_usd)} />
      <Stat label="Model tokens" value={number(tokens)} />
    </div>
  );
}

function Breakdown({ usage }: { usage: DailyUsage }): ReactNode {
  const [by, setBy] = useState<keyof typeof HEADINGS>('toolkit');
  const options: Record<string, string> =
    usage.people.length > 0 ? { ...GROUPS, person: 'By person' } : GROUPS;
  const rows =
    by === 'person'
      ? callsOfPeople(usage).map((row) => ({ ...row, name: row.person, tool_calls_usd: 0, tokens: 0 }))
      : usage.data.flatMap((row) =>
          row[by] === null ? [] : { ...row, name: row[by] || '(no environment)' },
        );
  const groups = Array.from(
    Map.groupBy<string, Totals & { day: string; name: string }>(rows, ({ name }) => name),
    ([name, own]) => ({ name, own, ...totalsOf(own) }),
  ).sort((a, b) => b.tool_calls - a.tool_calls);
  const series = groups.map(({ name, own }) => {
    const byDay = Map.groupBy(own, ({ day }) => day);
    return { name, values: usage.days.map((day) => totalsOf(byDay.get(day) ?? []).tool_calls) };
  });
  return (
    <Section
      title="Tool calls a day"
      actions={
        <Choice label="Group" options={options} value={by} onChange={(key) => setBy(key as typeof by)} />
      }
    >
      <BarChart label="Tool calls a day" days={usage.days} series={series} />
      <Table
        label={`By ${by}`}
        items={groups}
        amounts={['Tool calls', 'Cost', 'Model tokens']}
        columns={{
          [HEADINGS[by]]: ({ name }) => <strong>{name}</strong>,
          'Tool calls': ({ tool_calls }) => number(tool_calls),
          ...(by !== 'person' && { Cost: ({ tool_calls_usd }: Totals) => usd(tool_calls_usd) }),
          ...(by === 'environment' && { 'Model tokens': ({ tokens }: Totals) => number(tokens) }),
        }}
      />
    </Section>
  );
}

function totalsOf(rows: Totals[]): Totals {
  const sum = (key: keyof Totals): number => rows.reduce((total, row) => total + row[key], 0);
  return { tool_calls: sum('tool_calls'), tool_calls_usd: sum('tool_calls_usd'), tokens: sum('tokens') };
}
