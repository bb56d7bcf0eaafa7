import { type ReactNode, useState } from 'react';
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

export function useUsage(days: keyof typeof PERIODS): Loading<DailyUsage> {
  return useGet('GET /v1/usage/daily', { days: Number(days) }, STEADY);
}

export function UsagePage(): ReactNode {
  const [days, setDays] = useState<keyof typeof PERIODS>('30');
  return (
    <Page
      title="Usage"
      about="What sessions used, by day in UTC. The model's provider bills its tokens itself."
      actions={<Choice label="Period" options={PERIODS} value={days} onChange={setDays} />}
    >
      <Loaded query={useUsage(days)}>
        {(usage) =>
          usage.data.length === 0 ? (
            <Empty icon="usage" title={`Nothing was used in these ${PERIODS[days]}`}>
              Each app tool that a session runs is counted here. Searching for tools is free.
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
  const [by, setBy] = useState<keyof typeof GROUPS>('toolkit');
  const rows = usage.data.filter((row) => row[by] !== null);
  const groups = Array.from(
    Map.groupBy(rows, (row) => String(row[by])),
    ([name, own]) => ({ name, own, ...totalsOf(own) }),
  ).sort((a, b) => b.tool_calls - a.tool_calls);
  const series = groups.map(({ name, own }) => {
    const byDay = Map.groupBy(own, ({ day }) => day);
    return { name, values: usage.days.map((day) => totalsOf(byDay.get(day) ?? []).tool_calls) };
  });
  return (
    <Section
      title="Tool calls a day"
      actions={<Choice label="Group" options={GROUPS} value={by} onChange={setBy} />}
    >
      <BarChart label="Tool calls a day" days={usage.days} series={series} />
      <Table
        label={GROUPS[by]}
        items={groups}
        amounts={['Tool calls', 'Cost', 'Model tokens']}
        columns={{
          [by === 'toolkit' ? 'Toolkit' : 'Environment']: ({ name }) => <strong>{name}</strong>,
          'Tool calls': ({ tool_calls }) => number(tool_calls),
          Cost: ({ tool_calls_usd }) => usd(tool_calls_usd),
          ...(by === 'environment' && { 'Model tokens': ({ tokens }: Totals) => number(tokens) }),
        }}
      />
    </Section>
  );
}

function totalsOf(rows: Row[]): Totals {
  const sum = (key: keyof Totals): number => rows.reduce((total, row) => total + row[key], 0);
  return { tool_calls: sum('tool_calls'), tool_calls_usd: sum('tool_calls_usd'), tokens: sum('tokens') };
}
