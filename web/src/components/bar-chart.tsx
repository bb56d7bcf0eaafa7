import type { ReactNode } from 'react';
import { number } from '../format.ts';

/** As many as the style sheet has colours for. */
const MAX_SERIES = 6;
const DAY_NAME = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

interface Series {
  name: string;
  /** One for each day. */
  values: number[];
}

/** Stacked bars, one a day. `series` comes largest first; the smallest share one colour. */
export function BarChart({
  label,
  days,
  series,
}: {
  label: string;
  days: string[];
  series: Series[];
}): ReactNode {
  const sumsOf = (some: Series[]): number[] =>
    days.map((_, at) => some.reduce((sum, { values }) => sum + (values[at] ?? 0), 0));
  const shown =
    series.length <= MAX_SERIES
      ? series
      : [
          ...series.slice(0, MAX_SERIES - 1),
          { name: 'all others', values: sumsOf(series.slice(MAX_SERIES - 1)) },
        ];
  const totals = sumsOf(series);
  const top = roundUp(Math.max(...totals));
  const names = days.map((day) => DAY_NAME.format(new Date(day)));
  const inWords = names.flatMap((name, at) => (totals[at] ? `${name}: ${totals[at]}` : [])).join(', ');

  return (
    <figure className="card padded chart">
      <div className="plot" role="img" aria-label={`${label}. ${inWords}`}>
        <div className="y-axis">
          {[top, top / 2, 0].map((tick) => (
            <small key={tick}>{number(tick)}</small>
          ))}
        </div>
        <div className="bars">
          {names.map((day, at) => (
            <div
              key={day}
              title={[day, ...shown.map(({ name, values }) => `${name}: ${number(values[at] ?? 0)}`)].join(
                '\n',
              )}
            >
              {shown.map(({ name, values }) => (
                <span key={name} style={{ height: `${(100 * (values[at] ?? 0)) / top}%` }} />
              ))}
            </div>
          ))}
        </div>
        <div className="x-axis">
          {[0, Math.floor(days.length / 2), -1].map((at) => (
            <small key={at}>{names.at(at)}</small>
          ))}
        </div>
      </div>
      <figcaption className="row legend">
        {shown.map(({ name }) => (
          <span key={name}>{name}</span>
        ))}
      </figcaption>
    </figure>
  );
}

/** To a round number whose half is whole. */
function roundUp(value: number): number {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(value / 4)));
  return Math.max(1, Math.ceil(value / step)) * step;
}
