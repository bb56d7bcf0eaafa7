export const GMAIL = {
  FETCH_EMAILS:
    'search for mail; check my inbox; show my unread emails; find the email from someone; ' +
    'search my mail; any new emails; did someone email me; get the latest emails I received; ' +
    'summarize my recent mail; look for emails with attachments; has anyone written back to me; ' +
    'what did I send; find a receipt or confirmation in my inbox; list starred or important emails; ' +
    'read the last email from the sender; what is in my spam folder; search for invoices or orders; ' +
    'show messages from recipient; get emails with a label or subject; what did someone send me today; ' +
    'filter emails by sender or date; has the email arrived yet; what came in this morning; ' +
    'get the code or link that was emailed to me; have I heard back',
  LIST_MESSAGES: 'get the ids of matching emails; count matching emails; list message ids',
  FETCH_MESSAGE_BY_MESSAGE_ID:
    'open this email; read the full email; get the body of that email; show an email by id; ' +
    'what does the email say; get the headers of a message',
  GET_ATTACHMENT:
    'download the attachment; save the attached file; get the pdf from the email; ' +
    'open the attached document; read the file that was attached',
  LIST_HISTORY: 'what changed in the mailbox; sync mailbox changes',
  SEND_EMAIL:
    'send an email to recipient; email someone; write an email and send it; mail a file to someone; ' +
    'shoot someone a quick email; send a note to recipient; email the team an update; ' +
    'send recipient a message; send an email with an attachment; let recipient know by email; ' +
    'send mail and cc someone; contact recipient about a problem; introduce two people over email; ' +
    'thank someone by email; email the customer or client; send the report to recipient',
  REPLY_TO_THREAD:
    'reply to the email; respond to the last email from someone; answer that mail; reply all; ' +
    'write back to the sender; follow up in the same email thread; get back to someone on their email; ' +
    'acknowledge the email; tell the sender of the email yes; confirm in a reply; ' +
    'send a response to the email',
  FORWARD_MESSAGE:
    'forward the email to recipient; pass this mail on to someone; forward the receipt; ' +
    'send a copy of that email along; send the email on to someone else; ' +
    'share the email with a colleague',
  CREATE_EMAIL_DRAFT:
    'draft an email; write an email but do not send it; prepare a reply for me to review; ' +
    'save a message as a draft; compose an email for later; draft a response; ' +
    'create a draft to recipient; get a response ready; start an email to finish later',
  UPDATE_DRAFT:
    'edit my draft; change the subject of the draft; rewrite the draft email; ' +
    'add a recipient to the draft',
  LIST_DRAFTS: 'show my drafts; what unsent emails do I have; list draft emails; find my saved drafts',
  GET_DRAFT: 'open the draft; read that draft; what does my draft say',
  SEND_DRAFT: 'send the draft; send off the draft I wrote earlier; send my saved draft now',
  DELETE_DRAFT: 'discard the draft; delete my unsent email; throw away that draft',
  LIST_THREADS:
    'list my email threads; find email conversations with someone; ' +
    'show recent conversations in my inbox',
  FETCH_MESSAGE_BY_THREAD_ID:
    'read the whole email thread; show the full email conversation; get all messages in the email chain; ' +
    'summarize the email exchange; see the entire back and forth',
  ADD_LABEL_TO_EMAIL:
    'label this email; mark the email as read; mark it as unread; archive the email; star that email; ' +
    'move the email to a folder; remove a label from the email; flag the message as important; ' +
    'take it out of my inbox; file this mail under a label; ' +
    'get the email out of my inbox; tag the email',
  MODIFY_THREAD_LABELS:
    'archive the email thread; label the whole conversation; mark the email thread as read',
  BATCH_MODIFY_MESSAGES:
    'mark all emails as read; archive all these emails; label many emails at once; ' +
    'bulk archive newsletters; apply a label to every matching message; ' +
    'move multiple emails to a folder; sort these emails into a folder; clean up my inbox; ' +
    'mark as spam; the email is junk',
  MOVE_TO_TRASH:
    'delete this email; trash the email; get rid of that mail; put the message in the bin; ' +
    'remove the email from someone; throw away the email; delete the spam email; ' +
    'discard the message from the sender',
  UNTRASH_MESSAGE: 'recover a deleted email; get the email back out of the trash; undo deleting an email',
  MOVE_THREAD_TO_TRASH: 'delete the email thread; trash the whole conversation',
  UNTRASH_THREAD: 'recover a deleted email thread; bring back the conversation from the trash',
  DELETE_MESSAGE: 'permanently delete an email; erase the email forever',
  DELETE_THREAD: 'permanently delete an email thread; erase the conversation forever',
  BATCH_DELETE_MESSAGES:
    'delete all these emails; bulk delete old mail; purge many emails at once; empty the spam or trash',
  LIST_LABELS: 'what labels do I have in my mail; show my mail folders; list email labels',
  GET_LABEL: 'how many unread emails do I have; count the messages under a label',
  CREATE_LABEL: 'make a new email label; create a mail folder; add a new label to my mailbox',
  PATCH_LABEL: 'rename an email label; change the color of a mail folder',
  DELETE_LABEL: 'delete an email label; remove a mail folder',
  LIST_FILTERS: 'show my email filters; what inbox rules do I have',
  CREATE_FILTER:
    'set up an inbox rule; automatically label incoming emails from a sender; ' +
    'make future mail skip the inbox; block a sender; always archive emails from someone; filter emails',
  DELETE_FILTER: 'remove an inbox rule; delete the email filter',
  GET_PROFILE:
    'what is my email address; which mail account is connected; get my profile; ' +
    'how many emails are in my mailbox',
  LIST_SEND_AS: 'what is my email signature; which addresses can I send from; list my aliases',
  GET_VACATION_SETTINGS: 'is my out of office on; what does my auto reply say; check the vacation responder',
  UPDATE_VACATION_SETTINGS:
    'set my out of office; turn on the vacation responder; turn off my auto reply; ' +
    'enable an away message; tell anyone who emails me that I am on leave or holiday',
  SEARCH_PEOPLE:
    "what is someone's email address; look up a contact; find a phone number in my contacts; " +
    'list my contacts',
};
