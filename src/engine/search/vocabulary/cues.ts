/** A day or a time of day implies these. */
export const CALENDARS = 'googlecalendar outlook';

/** A message in one of these can be about any other app. */
export const MESSAGING = ['gmail', 'slack'];

/** Words that imply a kind of app without naming one, and the toolkits of that kind. */
export const CUES: { toolkits: string; words: string }[] = [
  {
    toolkits: 'gmail outlook',
    words:
      'email, e mail, mail, inbox, mailbox, newsletter, unread, spam, cc, bcc, subject, draft, forward, sender, recipient, ' +
      'attachment, email address, phishing, out of office, auto reply, autoreply, autoresponder',
  },
  {
    toolkits: CALENDARS,
    words:
      'calendar, meeting, event, appointment, agenda, attendee, guest, reschedule, rsvp, availability, busy, ' +
      'free, slot, one on one, recurring, book, lunch, standup, schedule, pencil in, meet, attend, organizer, ' +
      'invitation, all hands, town hall, kickoff, retro',
  },
  {
    toolkits: 'slack microsoft_teams discordbot',
    words: 'channel, dm, direct message, emoji, reaction, react, ping, chat, pin, announce, do not disturb',
  },
  { toolkits: 'slack gmail outlook microsoft_teams discordbot', words: 'message, thread' },
  {
    toolkits: 'github gitlab bitbucket',
    words:
      'pull request, pr, prs, merge request, repository, repo, commit, branch, fork, git, gist, readme, merge, ' +
      'ci, codebase, release, workflow, collaborator, reviewer',
  },
  { toolkits: 'github linear jira gitlab', words: 'issue, bug, bug report, feature request, assignee' },
  { toolkits: 'linear jira', words: 'ticket, sprint, cycle, backlog, priority, in progress, estimate' },
  { toolkits: 'notion confluence', words: 'page, subpage, wiki, doc, knowledge base, handbook' },
  { toolkits: 'notion airtable', words: 'database, row' },
  { toolkits: 'googlesheets', words: 'spreadsheet, sheet, cell' },
  { toolkits: 'composio_search', words: 'web, internet, website, webpage, web page, news' },
  { toolkits: 'hubspot salesforce pipedrive attio', words: 'crm, deal, prospect' },
  { toolkits: 'twilio', words: 'sms, text message' },
  { toolkits: 'twitter', words: 'tweet, retweet' },
];
