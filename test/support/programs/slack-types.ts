import { fromNpm } from '../program-cache.ts';

/** Slack's own SDK, whose types are the only current description of its API. */
export default function slackTypes() {
  return fromNpm('@slack/web-api@8.8.0');
}
