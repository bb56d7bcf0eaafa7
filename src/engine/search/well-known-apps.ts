/**
 * Apps that people ask for, by kind, so that search can say that one is missing. A toolkit of the same name comes first.
 * `subjects` tell the app from the company or the word: "a ticket with ServiceNow" from "a meeting with ServiceNow".
 */
export const WELL_KNOWN_APPS = [
  {
    names:
      'Workday, BambooHR, Rippling, Gusto, Deel, ADP, Personio, HiBob, SuccessFactors, Lattice, Greenhouse, Lever, ' +
      'Workable',
    subjects:
      'employee, worker, payroll, payslip, pto, time, leave, vacation, candidate, applicant, job, hire, expense',
  },
  {
    names:
      'ServiceNow, Freshservice, Help Scout, Gorgias, Kustomer, Zoho Desk, Front, Crisp, Drift, Opsgenie, ' +
      'Statuspage',
    subjects: 'ticket, incident, case, request, conversation, alert, article',
  },
  {
    names:
      'Zoho, Zoho CRM, Dynamics, Dynamics 365, Microsoft Dynamics, SugarCRM, Copper, Insightly, Freshsales, ' +
      'Clearbit, HighLevel, Marketo, Pardot, ActiveCampaign, Constant Contact, ConvertKit, Customer.io, Iterable',
    subjects: 'lead, contact, deal, opportunity, account, prospect, campaign, subscriber, record',
  },
  {
    names:
      'NetSuite, SAP, Odoo, Sage, FreshBooks, Zoho Books, Expensify, Concur, Coupa, Bill.com, ' +
      'Venmo, Braintree, Chargebee, Recurly, Coinbase',
    subjects:
      'invoice, bill, expense, payment, pay, money, transaction, refund, order, subscription, vendor, balance',
  },
  {
    names:
      'Smartsheet, Azure DevOps, YouTrack, Redmine, Pivotal Tracker, Teamwork, Productboard, Microsoft Planner, ' +
      'TickTick, Toggl, Harvest, Clockify, Gitea',
    subjects: 'task, issue, ticket, bug, story, item, project, board, row, sheet, timer, entry, repository',
  },
  {
    names:
      'Evernote, OneNote, Obsidian, Quip, GitBook, Contentful, Squarespace, Substack, Medium, Ghost, ' +
      'iCloud, Nextcloud',
    subjects: 'note, notebook, page, document, post, article, blog, publish, file, folder',
  },
  {
    names:
      'Facebook, Instagram, TikTok, Pinterest, Snapchat, Bluesky, Twitch, Hootsuite, Mattermost, Rocket.Chat, Zulip, ' +
      'Webex, Skype, WeChat, Viber, Signal, Messenger, iMessage, RingCentral, Loom',
    subjects:
      'post, message, dm, chat, channel, photo, video, reel, story, follower, comment, publish, share',
  },
  {
    names: 'Mailgun, Mailjet, Amazon SES, Fastmail, Proton Mail, Yahoo Mail, Zoho Mail',
    subjects: 'email, mail, message, inbox, send',
  },
  {
    names:
      'Azure, Fly.io, Jenkins, Travis CI, Terraform Cloud, ' +
      'Splunk, Dynatrace, Rollbar, Bugsnag, SonarQube, Okta, Auth0',
    subjects: 'bucket, instance, deploy, app, build, job, pipeline, log, alert, error, upload, user, group',
  },
  {
    names: 'Tableau, Looker, Power BI, Metabase, Databricks, Redshift, Pinecone, Algolia, Hotjar',
    subjects: 'dashboard, report, query, workbook, dataset, table, collection, index',
  },
  {
    names:
      'WooCommerce, Magento, BigCommerce, Etsy, Typeform, Eventbrite, PandaDoc, HelloSign, ' +
      'Adobe Sign, Zapier',
    subjects: 'order, product, listing, form, survey, response, attendee, contract, signature, zap',
  },
];
