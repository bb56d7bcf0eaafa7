import { figure, target } from '../../bench/support/report.ts';
import { claim, sum } from '../support/report.ts';

/** Checks the record of tool calls against what the app received, and against the meter. */
export async function checkRecord(api, app) {
  const calls = await api.all('/v1/tool_calls');
  // A read names its caller as the repository's owner, which the app counts by.
  const ownerOf = ({ arguments: args }) => args.owner ?? args.endpoint?.split('/')[2];
  const byOwner = Map.groupBy(
    calls.filter(({ outcome }) => outcome !== 'refused'),
    ownerOf,
  );
  const recorded = (owner, outcome) =>
    (byOwner.get(owner) ?? []).filter((call) => !outcome || call.outcome === outcome).length;
  const against = (owners, isWrong) =>
    owners
      .filter(isWrong)
      .map(
        (owner) =>
          `${owner}: sent ${app.hitsOf(owner)}, on record ${recorded(owner)}, succeeded ${recorded(owner, 'succeeded')}`,
      );

  const sessions = await api.all('/v1/sessions');
  const unmetered = app.owners().filter((owner) => !sessions.some(({ id }) => id === owner));
  // Or the claims below would hold for want of a trial.
  target('tools sent outside any session', sum(unmetered.map(app.hitsOf)), { atLeast: 1 });
  figure('calls on record', calls.length);
  figure('of these, with an unknown outcome', calls.filter(({ outcome }) => outcome === 'unknown').length);
  claim(
    'no tool was sent without its record',
    against(app.owners(), (owner) => app.hitsOf(owner) > recorded(owner)),
  );
  claim(
    'no call is on record as a success that the app never got',
    against([...byOwner.keys()].filter(Boolean), (owner) => recorded(owner, 'succeeded') > app.hitsOf(owner)),
  );
  claim(
    'each tool that was counted is on record',
    sessions.flatMap(({ id, tool_calls }) =>
      recorded(id) < tool_calls ? `${id}: counted ${tool_calls}, on record ${recorded(id)}` : [],
    ),
  );
}
