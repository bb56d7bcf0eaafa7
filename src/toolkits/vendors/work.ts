import { AWESOME, CONNECTORS, CURSOR, DOCKER, NANGO, repository, SWEEP, ZOOM } from './sources.ts';
import { type ByCategory, NEEDS_OAUTH_APP, server } from './vendor-server.ts';

export const WORK: ByCategory = {
  email: [
    server('gmail_mcp', 'Gmail MCP', 'https://gmailmcp.googleapis.com/mcp/v1', CURSOR, {
      description: 'Search Gmail threads, write drafts and manage labels.',
      sameAppAs: ['gmail'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('resend_mcp', 'Resend MCP', 'https://mcp.resend.com/mcp', SWEEP, {
      description: 'Send email through Resend, and manage its domains, contacts and broadcasts.',
      sameAppAs: ['resend'],
    }),
    server('superhuman_mail', 'Superhuman Mail', 'https://mcp.mail.superhuman.com/mcp', CONNECTORS, {
      description: 'Search, draft and send email, and manage calendar events.',
      aliases: ['Superhuman'],
      everydayNames: ['superhuman'],
    }),
  ],
  'team chat': [
    server('slack_mcp', 'Slack MCP', 'https://mcp.slack.com/mcp', SWEEP, {
      description: 'Search Slack, read channels and threads, send messages and write canvases.',
      sameAppAs: ['slack'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('zoom_team_chat', 'Zoom Team Chat', 'https://mcp.zoom.us/mcp/chat/streamable', ZOOM, {
      description: 'Send and edit Zoom chat messages, and manage channels.',
      partOf: 'zoom',
      notes: [NEEDS_OAUTH_APP],
    }),
    server('carbon_voice', 'Carbon Voice', 'https://mcp.carbonvoice.app', DOCKER, {
      description: 'Send voice messages, and read their transcripts and summaries.',
    }),
  ],
  scheduling: [
    server('googlecalendar_mcp', 'Google Calendar MCP', 'https://calendarmcp.googleapis.com/mcp/v1', CURSOR, {
      description: 'List, create and change Google Calendar events, and find free times.',
      sameAppAs: ['googlecalendar'],
      notes: [NEEDS_OAUTH_APP],
    }),
  ],
  'scheduling & booking': [
    server(
      'cal_mcp',
      'Cal.com MCP',
      'https://mcp.cal.com/mcp',
      repository('calcom/companion', '2026-08-18'),
      {
        description: 'Manage Cal.com bookings, event types and availability.',
        aliases: ['Cal MCP'],
        sameAppAs: ['cal'],
      },
    ),
    server('calendly_mcp', 'Calendly MCP', 'https://mcp.calendly.com/', SWEEP, {
      description: 'Manage Calendly event types, availability, scheduling links and booked meetings.',
      sameAppAs: ['calendly'],
    }),
    server('chili_piper', 'Chili Piper', 'https://fire.chilipiper.com/api/fire-edge/v1/org/mcp', NANGO, {
      description: 'Route inbound leads to sales reps, and book their meetings.',
    }),
  ],
  productivity: [
    server('notion_mcp', 'Notion MCP', 'https://mcp.notion.com/mcp', SWEEP, {
      description: 'Search, read and edit Notion pages and databases.',
      sameAppAs: ['notion'],
    }),
    server('airtable_mcp', 'Airtable MCP', 'https://mcp.airtable.com/mcp', SWEEP, {
      description: 'Read and write the records of Airtable bases, and change their tables.',
      sameAppAs: ['airtable'],
    }),
    server('clickup_mcp', 'ClickUp MCP', 'https://mcp.clickup.com/mcp', SWEEP, {
      description: 'Manage ClickUp tasks, docs, comments and tracked time.',
      sameAppAs: ['clickup'],
    }),
    server('todoist_mcp', 'Todoist MCP', 'https://ai.todoist.net/mcp', SWEEP, {
      description: 'Add, find and complete Todoist tasks, and organize projects.',
      sameAppAs: ['todoist'],
    }),
    server('craft', 'Craft', 'https://mcp.craft.do/my/mcp', CONNECTORS, {
      description: 'Read and edit Craft documents, daily notes and collections.',
      everydayNames: ['craft'],
    }),
    server('mem', 'Mem', 'https://mcp.mem.ai/mcp', CONNECTORS, {
      description: 'Write and search notes, and sort them into collections.',
      everydayNames: ['mem'],
    }),
    server('process_street', 'Process Street', 'https://mcp.process.st', CONNECTORS, {
      description: 'Start workflow runs, assign their checklist tasks and edit data sets.',
      everydayNames: ['process street'],
    }),
    server('jotform', 'Jotform', 'https://mcp.jotform.com/mcp-app', CONNECTORS, {
      description: 'Build forms, and read and add their submissions.',
    }),
    server('survey_monkey', 'SurveyMonkey', 'https://mcp.surveymonkey.com/mcp', CONNECTORS, {
      description: 'Design surveys, collect responses and read the results.',
    }),
    server('zoom_tasks', 'Zoom Tasks', 'https://mcp.zoom.us/mcp/tasks/streamable', ZOOM, {
      description: 'Create, assign and update tasks in Zoom.',
      partOf: 'zoom',
      notes: [NEEDS_OAUTH_APP],
    }),
  ],
  'project management': [
    server('jira_mcp', 'Atlassian MCP', 'https://mcp.atlassian.com/v1/mcp/authv2', SWEEP, {
      description: 'Search, create and edit Jira issues and Confluence pages.',
      aliases: ['Jira MCP', 'Confluence MCP', 'Rovo'],
      sameAppAs: ['jira', 'confluence'],
      notes: ['One server serves both Jira and Confluence.'],
    }),
    server('linear_mcp', 'Linear MCP', 'https://mcp.linear.app/mcp', SWEEP, {
      description: 'Find, create and update Linear issues, projects and comments.',
      sameAppAs: ['linear'],
    }),
    server('asana_mcp', 'Asana MCP', 'https://mcp.asana.com/v2/mcp', SWEEP, {
      description: 'Find, create and update Asana tasks and projects.',
      sameAppAs: ['asana'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('monday_mcp', 'monday.com MCP', 'https://mcp.monday.com/mcp', SWEEP, {
      description: 'Read and change monday.com boards, items and updates.',
      aliases: ['Monday MCP'],
      sameAppAs: ['monday'],
    }),
    server(
      'shortcut_mcp',
      'Shortcut MCP',
      'https://mcp.shortcut.com/mcp',
      repository('useshortcut/mcp-server-shortcut', '2026-06-23'),
      {
        description: 'Find, create and update Shortcut stories, epics and iterations.',
        sameAppAs: ['shortcut'],
      },
    ),
    server('wrike_mcp', 'Wrike MCP', 'https://mcp.wrike.com/v2', SWEEP, {
      description: 'Find, create and update Wrike tasks, folders and projects.',
      sameAppAs: ['wrike'],
      notes: [NEEDS_OAUTH_APP],
    }),
  ],
  'team collaboration': [
    server('guru', 'Guru', 'https://mcp.api.getguru.com/mcp', CONNECTORS, {
      description: "Get answers from a company's knowledge base, and draft and update its cards.",
      everydayNames: ['guru'],
    }),
    server('dovetail', 'Dovetail', 'https://dovetail.com/api/mcp', CONNECTORS, {
      description: 'Search customer research: interviews, highlights and insights.',
      everydayNames: ['dovetail'],
    }),
    server('zine', 'Zine', 'https://www.zine.ai/mcp', AWESOME, {
      description: 'Search the chats, mail, meetings and documents that a team has gathered in Zine.',
      everydayNames: ['zine'],
    }),
  ],
  'file management & storage': [
    server('googledrive_mcp', 'Google Drive MCP', 'https://drivemcp.googleapis.com/mcp/v1', CURSOR, {
      description: 'Search Google Drive, and read and create files.',
      sameAppAs: ['googledrive'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('box_mcp', 'Box MCP', 'https://mcp.box.com/', SWEEP, {
      description: 'Search Box, read and upload files, and ask questions about them.',
      sameAppAs: ['box'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('egnyte', 'Egnyte', 'https://mcp-server.egnyte.com/mcp', SWEEP, {
      description: 'Search and read files, and ask questions about them.',
    }),
    server('datasite', 'Datasite', 'https://mcp.global.datasite.com/mcp', CONNECTORS, {
      description: 'Manage the folders, documents and members of an M&A data room.',
    }),
  ],
  documents: [
    server('gamma', 'Gamma', 'https://mcp.gamma.app/mcp', CONNECTORS, {
      description: 'Generate presentations, documents and web pages from a prompt.',
      everydayNames: ['gamma'],
    }),
    server('send', 'Send.co', 'https://www.send.co/mcp', CONNECTORS, {
      description: 'Make and edit one-pagers and decks that are shared by link.',
      everydayNames: ['send'],
    }),
    server('lumin', 'Lumin', 'https://mcp.luminpdf.com/mcp', CONNECTORS, {
      description: 'Manage PDFs, request signatures and turn Markdown into a PDF.',
    }),
    server('lilt', 'LILT', 'https://mcp.lilt.com/mcp', CONNECTORS, {
      description: "Translate text and files, and order a translator's review.",
      everydayNames: ['lilt'],
    }),
    server('zoom_docs', 'Zoom Docs', 'https://mcp.zoom.us/mcp/docs/streamable', ZOOM, {
      description: 'Create and read documents in Zoom Docs.',
      partOf: 'zoom',
      notes: [NEEDS_OAUTH_APP],
    }),
  ],
  signatures: [
    server('docusign_mcp', 'Docusign MCP', 'https://mcp.docusign.com/mcp', CONNECTORS, {
      description: 'Look up Docusign agreements and envelopes, and start their workflows.',
      sameAppAs: ['docusign'],
    }),
    server('docuseal', 'DocuSeal', 'https://docuseal.com/mcp', CONNECTORS, {
      description: 'Make templates, send documents for signature and see who has signed.',
    }),
    server('signnow', 'SignNow', 'https://mcp-server.signnow.com/mcp', CONNECTORS, {
      description: 'Send documents and templates for signature, and track the invites.',
    }),
  ],
  'video conferencing': [
    server('zoom_mcp', 'Zoom MCP', 'https://mcp.zoom.us/mcp/zoom/streamable', CURSOR, {
      description: 'Search Zoom meetings, chats and docs, and read recordings and summaries.',
      sameAppAs: ['zoom'],
      notes: [NEEDS_OAUTH_APP],
    }),
    server('zoom_meetings', 'Zoom Meetings MCP', 'https://mcp.zoom.us/mcp/meeting/streamable', ZOOM, {
      description: 'Find Zoom meetings, with their recordings, transcripts and summaries.',
      partOf: 'zoom',
      notes: [NEEDS_OAUTH_APP],
    }),
    server('circleback', 'Circleback', 'https://app.circleback.ai/api/mcp', CONNECTORS, {
      description: 'Search meeting notes, transcripts and action items.',
    }),
    server('fathom', 'Fathom', 'https://api.fathom.ai/mcp', CONNECTORS, {
      description: 'List recorded meetings, and read their summaries and transcripts.',
      everydayNames: ['fathom'],
    }),
    server('fellow', 'Fellow.ai', 'https://fellow.app/mcp', CONNECTORS, {
      description: 'Search meetings, and read their transcripts, summaries and action items.',
      everydayNames: ['fellow'],
    }),
    server('fireflies', 'Fireflies', 'https://api.fireflies.ai/mcp', SWEEP, {
      description: 'Search meeting transcripts, and read their summaries.',
      aliases: ['Fireflies.ai'],
      everydayNames: ['fireflies'],
    }),
    server('grain', 'Grain', 'https://api.grain.com/_/mcp', CONNECTORS, {
      description: 'Search recorded meetings, and read their notes and transcripts.',
      everydayNames: ['grain'],
    }),
    server('granola_mcp', 'Granola', 'https://mcp.granola.ai/mcp', SWEEP, {
      description: 'Search meeting notes and transcripts, and ask questions about them.',
      everydayNames: ['granola'],
    }),
    server('krisp', 'Krisp', 'https://mcp.krisp.ai/mcp', CONNECTORS, {
      description: 'Search meeting transcripts, notes and action items.',
    }),
    server('otter', 'Otter.ai', 'https://mcp.otter.ai/mcp', CONNECTORS, {
      description: 'Search and read meeting transcripts.',
      everydayNames: ['otter'],
    }),
  ],
  'human resources': [
    server('metaview', 'Metaview', 'https://mcp.metaview.ai/mcp', CONNECTORS, {
      description: 'Search and analyze recruiting interviews and their notes.',
    }),
    server('ashby', 'Ashby', 'https://mcp.ashbyhq.com/mcp/v1', CURSOR, {
      description: 'Look up candidates, applications, jobs and interviews.',
      everydayNames: ['ashby'],
    }),
    server('dice', 'Dice', 'https://mcp.dice.com/mcp', CONNECTORS, {
      description: 'Search openings for tech jobs.',
      everydayNames: ['dice'],
      takes: 'nothing',
    }),
    server('upwork', 'Upwork', 'https://mcp.upwork.com/mcp', SWEEP, {
      description: 'Find freelancers and freelance jobs, and manage contracts.',
    }),
  ],
  education: [
    server('udemy_business', 'Udemy Business', 'https://api.udemy.com/mcp', CONNECTORS, {
      description: 'Search courses, lectures, labs and learning paths.',
      aliases: ['Udemy'],
    }),
    server(
      'learning_commons_knowledge_graph',
      'Learning Commons',
      'https://kg.mcp.learningcommons.org/mcp',
      CONNECTORS,
      {
        description: 'Look up K-12 academic standards, their skills and their progressions.',
        takes: 'nothing',
      },
    ),
  ],
  legal: [
    server('harvey', 'Harvey', 'https://api.harvey.ai/hosted_mcp/mcp', CONNECTORS, {
      description: 'Ask legal questions, research the law and query the documents in a vault.',
      everydayNames: ['harvey'],
    }),
    server('midpage_legal_research', 'Midpage', 'https://app.midpage.ai/mcp', CONNECTORS, {
      description: 'Search case law, and analyze court opinions.',
      takes: 'nothing',
    }),
  ],
};
